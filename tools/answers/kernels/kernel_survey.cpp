#include "answers/kernels/kernel_survey.hpp"

#include <algorithm>
#include <regbudget/runs_on.hpp>
#include <unordered_map>
#include <utility>

#include "answers/stored_advice.hpp"
#include "discovery/exclusion.hpp"
#include "formats/kernels/reported_counts.hpp"
#include "support/names.hpp"
#include "support/parallel.hpp"
#include "support/phrases.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// Kernels come in long runs on one target, and making a target builds its tables.
class TargetCache {
 public:
  // Generic code is judged on `device`, unless that is empty.
  TargetCache(const TargetChoice& choice, std::string_view device, std::vector<std::unique_ptr<const Target>>& store)
      : choice_(&choice), device_(device), store_(&store) {}

  const Target* find(const Kernel& kernel) {
    const Key key{processor_of(device_.empty() ? kernel.target : device_), kernel.rules, kernel.wave_size,
                  kernel.wgp_mode, kernel.driver};
    if (std::exchange(key_, key) != key) last_ = look_up(kernel);
    return last_;
  }

 private:
  using Key = std::tuple<std::string_view, Maybe<Rules>, MaybeNumber, Maybe<bool>, Driver>;

  const Target* look_up(const Kernel& kernel) {
    const Result<Target> plain = find_target(std::get<0>(key_));
    if (!plain) return nullptr;
    // Finished code runs only in the mode that its descriptor says.
    Mode mode = choice_->mode(
        {.rules = kernel.rules.value_or(Mode{}.rules), .trap_handler = kernel.driver == Driver::no_driver});
    mode.wave_size = kernel.wave_size.value_or(mode.wave_size);
    if (kernel.wgp_mode) mode = with_wgp_bit(plain->gpu(), mode, *kernel.wgp_mode);
    const Result<Target> target = make_target(plain->gpu(), mode);
    if (!target) return nullptr;
    for (const auto& known : *store_) {
      if (known->name() == target->name() && known->mode() == target->mode()) return known.get();
    }
    return store_->emplace_back(std::make_unique<Target>(*target)).get();
  }

  const TargetChoice* choice_;
  std::string_view device_;
  std::vector<std::unique_ptr<const Target>>* store_;
  Key key_;
  const Target* last_ = nullptr;
};

MaybeNumber footprint(const KernelRow& row) {
  const Kernel& kernel = *row.kernel;
  if (kernel.total_vgprs) return kernel.total_vgprs;
  if (!kernel.vgprs) return allocation_of(row) ? allocation_of(row)->total_vgprs.value() : MaybeNumber{};
  if (row.target != nullptr)
    return total_vgprs(*row.target, Vgprs{*kernel.vgprs}, Agprs{kernel.agprs.value_or(0)}).value();
  return kernel.agprs.value_or(0) == 0 ? kernel.vgprs : MaybeNumber{};
}

// A count that cannot limit the waves need not be known.
Maybe<Sgprs> sgprs_to_assess(const KernelRow& row) {
  // From gfx10 on every wave gets all SGPRs, and the hardware reads no count of them.
  if (const Gpu& gpu = row.target->gpu(); gpu.sgpr_file == Sgprs{})
    return std::min(Sgprs{row.kernel->sgprs.value_or(0)}, gpu.addressable_sgprs + gpu.reserved_sgprs);
  return row.kernel->sgprs ? Sgprs{*row.kernel->sgprs} : allocation_of(row).value_or({}).sgprs;
}

Maybe<FinishedKernel> to_assess(const KernelRow& row, const Legend* code = nullptr) {
  const Kernel& kernel = *row.kernel;
  const MaybeNumber stated = footprint(row);
  if (row.target == nullptr || !stated || !kernel.lds) return {};
  const Target& target = *row.target;
  const Maybe<Sgprs> sgprs = sgprs_to_assess(row);
  if (!sgprs) return {};
  const Usage others{.sgprs = *sgprs,
                     .lds = Bytes{*kernel.lds},
                     .dynamic_lds = Bytes{row.dynamic_lds.value_or(0)},
                     .workgroup = row.sizes};
  const Launch launch{with_total_vgprs(target, others, TotalVgprs{*stated}),
                      row.workgroup.has_value(),
                      {},
                      row.compute_units,
                      kernel.dispatches ? kernel.dispatches->grid : Maybe<Workgroups>{}};
  const Maybe<Waves> printed = count_of<Waves>(kernel.printed_waves);
  // A driver may have another wave size, or limits that are not modelled here.
  if (kernel.driver != Driver::no_driver && printed && printed != occupancy(target, launch.usage).waves.max) return {};
  const bool uses_lds = kernel.uses_undeclared_lds == 1U || (code != nullptr && code->uses_lds);
  return FinishedKernel{launch,
                        allocation_of(row),
                        printed,
                        count_of<Threads>(kernel.max_workgroup),
                        row.workgroup_assumed,
                        Vgprs{kernel.vgpr_spills.value_or(0)},
                        Sgprs{kernel.sgpr_spills.value_or(0)},
                        kernel.dialect,
                        code != nullptr ? code->named : Maybe<Pressure>{},
                        uses_lds && kernel.lds == 0U && !row.dynamic_lds && kernel.dialect != Dialect::triton};
}

void add_assessment(KernelRow& row) {
  const Maybe<FinishedKernel> finished = to_assess(row);
  if (!finished) return;
  const Assessment verdicts = assess(*row.target, *finished);
  const Launch& launch = finished->launch;
  if (row.compute_units && launch.has_size && row.kernel->dispatches)
    row.device = device_fill(*row.target, launch.usage, *row.compute_units, launch.grid);
  if (verdicts.advice.find(AdviceCode::metadata_disagrees))
    row.total_vgprs = allocated_vgprs(*row.target, *finished).value();
  row.waves = verdicts.waves;
  row.unpadded_waves = verdicts.unpadded_waves;
  row.limited_by = verdicts.limited_by;
  row.next = verdicts.next;
  row.resident = verdicts.resident;
  row.assured_waves = verdicts.assured_waves;
  row.advice = stored(verdicts.advice);
}

// What the compiler printed still stands.
void forget_residency(KernelRow& row) {
  row.remedy = "; Triton's record with its LDS is not beside it, so give --dynamic-lds";
  row.next = {};
  row.resident = {};
  row.assured_waves = {};
  std::erase_if(row.advice, [](const Advice& advice) { return advice.code != AdviceCode::spilled; });
}

void complete_row(const KernelRequest& request, KernelRow& row) {
  const Kernel& kernel = *row.kernel;
  row.total_vgprs = footprint(row);
  const KernelSettings launch = request.project.settings_for(kernel.name, {request.workgroup, request.dynamic_lds});
  row.dynamic_lds = launch.dynamic_lds && !kernel.has_launch_lds ? launch.dynamic_lds->value() : kernel.dynamic_lds;
  row.rules_assumed = !request.gpu.rules && !kernel.rules;
  const Maybe<Range<Threads>> sizes = launch.workgroup ? launch.workgroup : sizes_in_file(kernel);
  row.workgroup_assumed = sizes && !launch.workgroup && kernel.required_workgroup.value_or(0) == 0;
  if (sizes) row.workgroup = sizes->max.value();
  if (kernel.dispatches) {
    row.compute_units =
        kernel.dispatches->compute_units ? kernel.dispatches->compute_units : request.gpu.compute_units();
  }
  if (kernel.printed_waves) row.waves = exactly(Waves{*kernel.printed_waves});
  // A driver prints what its hardware holds.
  if (kernel.driver != Driver::no_driver) row.assured_waves = count_of<Waves>(kernel.printed_waves);
  row.sizes = sizes.value_or(any_workgroup);
  if (row.remedy.empty()) add_assessment(row);
  row.lacks_lds = kernel.dialect == Dialect::triton && !row.dynamic_lds;
  if (row.lacks_lds) forget_residency(row);
}

// Remarks name no GPU, so a log for another one shows only in its figures.
void require_possible(const Kernel& kernel, const Target& target) {
  if (kernel.printed_waves && kernel.driver == Driver::no_driver &&
      (validate(target, Waves{*kernel.printed_waves}) ||
       validate(target, Usage{.agprs = Agprs{kernel.agprs.value_or(0)}}))) {
    refuse("the remarks of {} cannot be for {}: they have more waves or AGPRs than it does", kernel_words(kernel.name),
           target.name());
  }
}

void add_notes(const KernelRequest& request, KernelSurvey& survey) {
  request.project.add_note(survey.notes);
  const TargetChoice& choice = request.gpu;
  const auto note = [&](std::string_view flag, std::string_view what, auto overridden) {
    const auto count = std::ranges::count_if(survey.rows, overridden);
    if (count == 0) return;
    survey.notes.push_back(fmt::format("{} does not apply to {}, for which the file gives {}", flag,
                                       counted(static_cast<std::uint64_t>(count), "kernel"), what));
  };
  note("--wave-size", "another wave size", [&](const KernelRow& row) {
    return choice.wave_size != 0 && row.kernel->wave_size.value_or(choice.wave_size) != choice.wave_size;
  });
  note("--cu-mode", "WGP mode",
       [&](const KernelRow& row) { return choice.cu_mode && row.target != nullptr && row.target->wgp_mode(); });
  note("--dynamic-lds", "the whole LDS of the launch",
       [&](const KernelRow& row) { return request.dynamic_lds && row.kernel->has_launch_lds; });
  note("--rules", "the occupancy that was printed",
       [&](const KernelRow& row) { return choice.rules && row.kernel->printed_waves; });
  if (std::ranges::any_of(survey.rows, [](const KernelRow& row) {
        return row.kernel->driver != Driver::no_driver && row.waves && row.target != nullptr && row.limited_by.empty();
      })) {
    survey.notes.emplace_back(
        "where the driver's waves differ from ours, no limiter is given; it may use another --wave-size");
  }
  for (const KernelRow& row : survey.rows) {
    if (!row.remedy.empty()) Findings::add_once(survey.notes, fmt::format("what is resident is unknown{}", row.remedy));
  }
  if (std::ranges::any_of(survey.rows, [](const KernelRow& row) { return row.kernel->target.empty(); }))
    survey.notes.emplace_back("the file names no GPU; give --target for the limiter and the next step");
}

std::vector<std::string_view> configuration_words(const Source& source) {
  std::vector<std::string_view> words;
  for (std::string_view rest : {std::string_view{source.specialization}, std::string_view{source.configuration}}) {
    while (!rest.empty()) words.push_back(take_until(rest, ' '));
  }
  return words;
}

}  // namespace

const Advice* KernelRow::find(AdviceCode code) const {
  const auto found = std::ranges::find(advice, code, &Advice::code);
  return found == advice.end() ? nullptr : &*found;
}

const Advice* KernelRow::next_step() const {
  const Advice* wave = find(AdviceCode::next_wave);
  return wave != nullptr ? wave : find(AdviceCode::next_workgroup);
}

MaybeNumber KernelRow::registers_to_next_wave() const {
  const Advice* step = next_step();
  if (step == nullptr || step->lds) return {};
  return step->saving->total_vgprs.value() + step->saving->sgprs.value();
}

KernelFilter::KernelFilter(const KernelRequest& request)
    : name_(request.name), target_id_(lowered(bare_target_id(request.gpu.id))) {
  const std::string_view processor = before_any(target_id_, ":");
  // A name that the table lacks can still pick kernels.
  if (!processor.empty() && (!processor.starts_with("gfx") || find_target(processor)))
    target_id_.replace(0, processor.size(), choose_target(request.gpu.id, {}).name());
}

bool KernelFilter::selects(std::string_view name, std::string_view target) const {
  return (target_id_.empty() || target.empty() || runs_on(target, target_id_)) && is_named(name, name_);
}

std::vector<std::string> KernelSurvey::origins() const {
  std::vector<std::string> words(rows.size());
  if (found.sources.size() < 2) return words;
  struct Spread {
    const Source* first;
    // The words of a configuration that all of them have.
    std::vector<std::string_view> shared;
    bool by_place = false;
  };
  std::unordered_map<std::string, Spread> namesakes;
  const auto spread_of = [&](const KernelRow& row) -> Spread& {
    return namesakes
        .try_emplace(row.kernel->name + '\0' + row.kernel->target,
                     Spread{&source(row), configuration_words(source(row))})
        .first->second;
  };
  for (const KernelRow& row : rows) {
    Spread& spread = spread_of(row);
    spread.by_place = spread.by_place || *spread.first != source(row);
    std::erase_if(spread.shared, [own = configuration_words(source(row))](std::string_view word) {
      return std::ranges::count(own, word) == 0;
    });
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Spread& spread = spread_of(rows[i]);
    if (!spread.by_place) continue;
    for (const std::string_view word : configuration_words(source(rows[i]))) {
      if (std::ranges::count(spread.shared, word) == 0) words[i].append(word) += ' ';
    }
    words[i] += (words[i].empty() ? "" : "in ") + source(rows[i]).label();
  }
  return words;
}

Maybe<Allocation> allocation_of(const KernelRow& row) {
  const Kernel& kernel = *row.kernel;
  return kernel.fields && row.target != nullptr ? decode_descriptor(*row.target, *kernel.fields) : kernel.allocation;
}

Maybe<FinishedKernel> finished_kernel(const KernelRow& row, const Legend* code) { return to_assess(row, code); }

void refuse_empty_choice(const KernelRequest& request, std::size_t found) {
  if (!request.gpu.id.empty()) choose_target(request.gpu.id, {});
  refuse("none of the {} found matches the filters", counted(found, "kernel"));
}

KernelSurvey survey_kernels(const KernelRequest& request, const std::function<bool(const Kernel&)>& wants_code) {
  // A bad flag is refused before any file is read.
  const KernelFilter filter{request};
  ReadOptions options = request.reading();
  if (wants_code) {
    options.wants_code = [&](const Kernel& kernel) {
      return wants_code(kernel) && filter.selects(kernel.name, kernel.target);
    };
  }
  KernelSurvey survey = survey_of(collect_kernels(request.paths, options), request);
  if (survey.rows.empty() && survey.found.errors.empty()) refuse_empty_choice(request, survey.found.kernels.size());
  return survey;
}

KernelSurvey survey_of(Collection found, const KernelRequest& request) {
  const KernelFilter filter{request};
  if (request.workgroup) require_valid(validate(gfx900, Usage{.workgroup = *request.workgroup}));
  KernelSurvey survey;
  survey.found = std::move(found);
  survey.notes = survey.found.notes;
  TargetCache targets{request.gpu, filter.target_id(), survey.targets};
  survey.rows.reserve(survey.found.kernels.size());
  for (Kernel& kernel : survey.found.kernels) {
    // A baseline still has the kernels of an excluded file.
    if (!filter.selects(kernel.name, kernel.target) ||
        is_excluded(survey.found.sources[kernel.source], request.exclude))
      continue;
    const bool takes_target = kernel.target.empty() && !request.gpu.id.empty();
    if (takes_target || kernel.dispatches || kernel.driver != Driver::no_driver)
      kernel.as_read = std::make_shared<const Kernel>(kernel);
    if (takes_target) {
      require_possible(kernel, request.gpu.target());
      kernel.target = filter.target_id();
    }
    KernelRow& row = survey.rows.emplace_back();
    row.kernel = &kernel;
    row.target = targets.find(kernel);
    const Gpu* gpu = row.target != nullptr ? &row.target->gpu() : nullptr;
    if (has_profiler_counts(kernel)) row.remedy = settle_profiler_counts(gpu, request.halved_vgprs, kernel);
    if (kernel.driver == Driver::no_driver) continue;
    row.remedy = settle_driver_waves(gpu, request.gpu.wave_size, kernel);
    // Its wave size may be known only now.
    row.target = targets.find(kernel);
  }
  parallel_for(survey.rows.size(), [&](std::size_t i) { complete_row(request, survey.rows[i]); });
  add_notes(request, survey);
  return survey;
}

}  // namespace regbudget::tool
