#include "formats/kernels/tables.hpp"

#include <bitset>
#include <map>
#include <unordered_map>

#include "formats/csv.hpp"
#include "formats/kernels/reported_counts.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

MaybeNumber count_in(const CsvRow& row, CsvRow::Names names) {
  const Maybe<std::uint64_t> number = row.number(names);
  if (number.value_or(0) > UINT32_MAX) refuse("{} is too large for a count", *number);
  return number ? saturate(*number) : MaybeNumber{};
}

auto complaints_to(Findings& found) {
  return [&found](std::string why) {
    if (found.kernels.size() >= limit::kernels) refuse("{}", why);
    found.faults.push_back(std::move(why));
    if (found.faults.size() == limit::bad_rows)
      refuse("{} (and it stops after {} bad rows)", found.faults.front(), limit::bad_rows);
  };
}

bool is_dispatch_header(const CsvRow& header) {
  return header.has({"kernelname"}) && header.has({"workgroupsize", "workgroupsizex", "wgr"});
}

bool is_analyzer_header(const CsvRow& header) { return header.has({"device"}) && header.has({"usedvgprs"}); }

// The profilers were mended in May 2026, among the previews that followed ROCm 7.2.
Maybe<bool> release_halves(std::string_view version) {
  const MaybeNumber major = take_number(version);
  if (!major || (*major == 7 && leading_number(after(version, ".")).value_or(0) >= 2)) return {};
  return *major <= 7;
}

// rocprof-compute gives the mean over its passes.
Maybe<std::uint64_t> timestamp_in(const CsvRow& row, CsvRow::Names names) {
  std::string_view rest = row.text(names);
  const Maybe<std::uint64_t> whole = take_number<std::uint64_t>(rest);
  // Fewer digits could be a first group of thousands.
  const bool has_fraction = whole.value_or(0) >= 1000 && starts_with_any(rest, {".", ","}) &&
                            rest.find_first_not_of("0123456789", 1) == std::string_view::npos;
  return has_fraction ? whole : row.number(names);
}

struct LaunchShape {
  Threads threads{1};
  Maybe<Workgroups> grid;
};

// A grid is in threads, and a last workgroup may be partial.
LaunchShape shape_in(const CsvRow& row) {
  using Pair = std::pair<Maybe<std::uint64_t>, Maybe<std::uint64_t>>;
  std::array<Pair, 3> axes{Pair{row.number({"workgroupsizex"}), row.number({"gridsizex"})},
                           Pair{row.number({"workgroupsizey"}), row.number({"gridsizey"})},
                           Pair{row.number({"workgroupsizez"}), row.number({"gridsizez"})}};
  if (!axes[0].first) axes = {Pair{row.number({"workgroupsize", "wgr"}), row.number({"gridsize", "grd"})}};
  if (!axes[0].first) refuse("it has no workgroup size");
  LaunchShape shape{Threads{1}, axes[0].second ? Workgroups{1} : Maybe<Workgroups>{}};
  for (const auto& [size, threads] : axes) {
    const std::uint64_t width = std::max<std::uint64_t>(size.value_or(1), 1);
    shape.threads = shape.threads * width;
    if (shape.grid && threads) shape.grid = *shape.grid * ((*threads / width) + (*threads % width != 0 ? 1 : 0));
  }
  return shape;
}

auto is_like(const Agent& model) {
  return [&model](const Agent& other) {
    return other.target == model.target && other.compute_units == model.compute_units;
  };
}

class DispatchTable {
 public:
  explicit DispatchTable(const std::vector<Agent>& agents)
      : agents_(&agents), is_uniform_(agents.empty() || std::ranges::all_of(agents, is_like(agents.front()))) {}

  void add(const CsvRow& row) {
    const LaunchShape shape = shape_in(row);
    const Agent* agent = agent_of(row);
    const std::array<MaybeNumber, 8> counts{
        count_in(row, {"vgprcount", "archvgpr", "vgpr"}),
        count_in(row, {"accumvgprcount", "accumvgpr"}),
        count_in(row, {"sgprcount", "sgpr"}),
        count_in(row, {"ldsblocksize", "ldsperworkgroup", "lds", "groupsegmentsize"}),
        count_in(row, {"scratchsize", "scratchperworkitem", "scr", "privatesegmentsize"}),
        count_in(row, {"wavesize"}),
        shape.threads.value(),
        maybe_number(shape.grid)};
    const std::string_view name = without_descriptor_mark(row.text({"kernelname"}));
    if (name.empty()) refuse("it names no kernel");
    key_.assign(name).append(agent != nullptr ? agent->target + agent->card : "");
    for (const MaybeNumber& count : counts) key_.append(1, '\0').append(count ? std::to_string(*count) : "");
    const auto [group, is_new] = groups_.try_emplace(key_, found.kernels.size());
    if (is_new) add_kernel(name, counts, agent);
    if (!is_repeat(row)) add_dispatch(row, *totals_[group->second]);
    if (!is_new) return;
    // Only what `rocpd convert` writes has a Guid.
    found.kernels.back().has_launch_lds = row.has({"guid"});
    if (row.has({"ldsblocksize"}) && !found.kernels.back().has_launch_lds)
      Findings::add_once(found.notes, "rocprofv3 gives only the static LDS; add the rest with --dynamic-lds");
  }

  Findings found;

 private:
  static constexpr std::size_t page_size = 4096;

  // Most machines have one sort of GPU, and then the row need not say which.
  [[nodiscard]] const Agent* agent_of(const CsvRow& row) const {
    const std::vector<Agent>& all = *agents_;
    if (is_uniform_) return all.empty() ? nullptr : all.data();
    std::string_view id = row.text({"agentid", "gpuid"});
    const auto member = consume_folded(id, "Agent") ? &Agent::logical_id : &Agent::node_id;
    const auto own = std::ranges::find(all, trim(id), member);
    return own == all.end() ? nullptr : &*std::ranges::find_if(all, is_like(*own));
  }

  void add_kernel(std::string_view name, const std::array<MaybeNumber, 8>& counts, const Agent* agent) {
    Kernel& kernel = found.add_kernel();
    kernel.name = name;
    std::tie(kernel.vgprs, kernel.agprs, kernel.sgprs, kernel.lds, kernel.scratch, kernel.wave_size,
             kernel.required_workgroup, std::ignore) = std::tuple_cat(counts);
    Dispatches& total = *totals_.emplace_back(
        std::make_shared<Dispatches>(Dispatches{0, std::uint64_t{0}, count_of<Workgroups>(counts.back()), "", {}}));
    kernel.dispatches = totals_.back();
    if (agent == nullptr) return;
    kernel.target = agent->target;
    kernel.halved = agent->halves;
    total.card = agent->card;
    total.compute_units = agent->compute_units;
  }

  // With counters, a dispatch has a row for each. One bit remembers it.
  bool is_repeat(const CsvRow& row) {
    const Maybe<std::uint64_t> id =
        row.has({"countername"}) ? row.number({"dispatchid", "index"}) : Maybe<std::uint64_t>{};
    if (!id) return false;
    std::bitset<page_size>& page = seen_[{row.number({"processid", "pid"}).value_or(0), *id / page_size}];
    const bool was_seen = page[*id % page_size];
    page.set(*id % page_size);
    return was_seen;
  }

  void add_dispatch(const CsvRow& row, Dispatches& total) {
    ++total.count;
    const CsvRow::Names start_names{"starttimestamp", "beginns"};
    const CsvRow::Names end_names{"endtimestamp", "endns"};
    if (contains_any(row.text(start_names), {"E", "e"}) || contains_any(row.text(end_names), {"E", "e"})) {
      Findings::add_once(found.notes, "a spreadsheet has rounded the timestamps, so the times are unknown");
      total.time_ns = {};
      return;
    }
    const Maybe<std::uint64_t> start = timestamp_in(row, start_names);
    const Maybe<std::uint64_t> end = timestamp_in(row, end_names);
    total.time_ns =
        total.time_ns && start && end && *end >= *start ? *total.time_ns + (*end - *start) : Maybe<std::uint64_t>{};
  }

  const std::vector<Agent>* agents_;
  bool is_uniform_;
  std::string key_;
  std::unordered_map<std::string, std::size_t> groups_;
  std::vector<std::shared_ptr<Dispatches>> totals_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::bitset<page_size>> seen_;
};

}  // namespace

std::string_view without_descriptor_mark(std::string_view name) {
  for (const std::string_view mark : {"[clone .kd]", "(.kd)", ".kd"}) {
    if (name.ends_with(mark)) return trim(name.substr(0, name.size() - mark.size()));
  }
  return name;
}

std::vector<Agent> read_agents(const InputFile& file) {
  std::vector<Agent> agents;
  const auto add = [&](const CsvRow& row) {
    if (equal_folded(row.text({"agenttype"}), "CPU")) return;
    const MaybeNumber version = count_in(row, {"gfxtargetversion"});
    const std::string id = version ? std::to_string(*version)
                                   : lowered(row.text({"gpuarch", "gpusoc", "name"}).substr(0, limit::target_id));
    if (version == 0U) return;
    if (agents.size() == limit::bundle_entries) refuse("it lists more than {} GPUs", limit::bundle_entries);
    const Result<Target> target = find_target(id);
    agents.push_back({std::string{row.text({"logicalnodeid"})}, std::string{row.text({"nodeid"})},
                      target ? std::string{target->name()} : id, std::string{row.text({"productname", "gpumodel"})},
                      count_of<ComputeUnits>(count_in(row, {"cucount", "cupergpu", "numcu"})),
                      release_halves(row.text({"rocmversion"}))});
  };
  read_csv(
      file, [](const CsvRow& header) { return header.has({"gfxtargetversion", "agenttype", "gpuarch", "gpusoc"}); },
      add, [](const std::string& why) { refuse("{}", why); });
  return agents;
}

bool is_profiler_table(const InputFile& file) { return has_csv_header(file, is_dispatch_header); }

Findings read_profiler_table(const InputFile& file, const std::vector<Agent>& agents) {
  DispatchTable table{agents};
  read_csv(file, is_dispatch_header, [&](const CsvRow& row) { table.add(row); }, complaints_to(table.found));
  if (table.found.empty()) table.found.faults.emplace_back("the profiler's table has no rows");
  find_halving(table.found.kernels);
  return std::move(table.found);
}

void refuse_table_past_limits(InputFile& file) {
  refuse_late_csv_header(file, "kernel", is_dispatch_header);
  refuse_late_csv_header(file, "device", is_analyzer_header);
}

Findings read_analyzer_table(const InputFile& file, std::string_view name) {
  Findings found;
  const auto add = [&](const CsvRow& row) {
    const auto unless_zero = [&](CsvRow::Names names) {
      return count_in(row, names) == 0U ? MaybeNumber{} : count_in(row, names);
    };
    Kernel kernel;
    kernel.name = name;
    kernel.target = lowered(row.text({"device"}).substr(0, limit::target_id));
    kernel.total_vgprs = count_in(row, {"usedvgprs"});
    kernel.sgprs = count_in(row, {"usedsgprs"});
    kernel.lds = count_in(row, {"usedldsbytes"});
    kernel.scratch = count_in(row, {"scratchmem"});
    kernel.vgpr_spills = count_in(row, {"vgprspills"});
    kernel.sgpr_spills = count_in(row, {"sgprspills"});
    kernel.wave_size = unless_zero({"wavefrontsize"});
    kernel.max_workgroup = unless_zero({"threadsperworkgroup"});
    if (const MaybeNumber width = unless_zero({"clworkgroupxdimension"})) {
      kernel.required_workgroup = (Threads{*width} * unless_zero({"clworkgroupydimension"}).value_or(1) *
                                   unless_zero({"clworkgroupzdimension"}).value_or(1))
                                      .value();
    }
    found.add_kernel() = std::move(kernel);
  };
  read_csv(file, is_analyzer_header, add, complaints_to(found));
  return found;
}

}  // namespace regbudget::tool
