#include <algorithm>
#include <set>

#include "formats/kernels/reported_counts.hpp"
#include "render/kernels/kernels.hpp"

namespace regbudget::tool {
namespace {

std::string cell(const MaybeNumber& figure) { return figure ? std::to_string(*figure) : "?"; }

// Where the hardware holds other than the printed waves, the limiters of residency are the ones that count.
bool is_held_by_residency(const KernelRow& row) {
  if (!row.resident || row.target == nullptr) return false;
  const bool by_dynamic_lds = row.dynamic_lds.value_or(0) != 0 && row.resident->limited_by.contains(Resource::lds);
  return by_dynamic_lds || row.resident->workgroups == Workgroups{} || row.find(AdviceCode::next_workgroup) != nullptr;
}

std::string limit_words(const KernelRow& row) {
  if (const Advice* bound = row.find(AdviceCode::above_launch_bound))
    return fmt::format("its bound of {} threads", *bound->threads);
  const ResourceSet limiters = is_held_by_residency(row) ? row.resident->limited_by : row.limited_by;
  std::vector<std::string> words;
  for (const Resource resource : resources) {
    if (!limiters.contains(resource)) continue;
    words.push_back(limiter_words({resource}));
    if (resource == Resource::vgprs && row.find(AdviceCode::padded) != nullptr) words.back() = "padding";
    if (resource == Resource::vgprs && row.find(AdviceCode::metadata_disagrees) != nullptr)
      words.back() = fmt::format("{} VGPRs in the descriptor", *row.find(AdviceCode::metadata_disagrees)->total_vgprs);
    if (resource == Resource::lds && row.dynamic_lds.value_or(0) != 0) words.back() = "dynamic LDS";
  }
  return listed(words);
}

std::string next_words(const KernelRow& row) {
  if (const Advice* smaller = row.find(AdviceCode::largest_launch))
    return fmt::format("launches with {}", *smaller->threads);
  if (const Advice* spilled = row.find(AdviceCode::spilled)) {
    return spilled->total_vgprs ? fmt::format("{} VGPRs at {}", *spilled->total_vgprs, counted(*spilled->waves, "wave"))
                                : "";
  }
  if (row.find(AdviceCode::padded) != nullptr) return fmt::format("{} unpadded", *row.unpadded_waves);
  const Advice* launches = row.find(AdviceCode::to_launch);
  const Advice* step = launches != nullptr ? launches : row.next_step();
  if (step == nullptr) return "";
  std::vector<std::string> limits;
  if (step->total_vgprs) limits.push_back(fmt::format("{} VGPRs", *step->total_vgprs));
  if (step->sgprs) limits.push_back(fmt::format("{} SGPRs", *step->sgprs));
  if (step->lds) limits.push_back(fmt::format("{} LDS", *step->lds));
  if (step == launches) return "launches at " + listed(limits);
  if (step->code == AdviceCode::next_workgroup) return "a workgroup at " + listed(limits);
  return fmt::format("{} at {}", *step->waves, listed(limits));
}

std::string waves_cell(const KernelRow& row) {
  if (row.assured_waves == Waves{}) return "-";
  return row.waves ? fmt::format("{}", row.waves->max) : "?";
}

std::string summary_lines(const InspectAnswer& answer, Style style) {
  Table table{{"GPU", ">Kernels", ">All slots filled", ">1 or 2 waves", ">Spill", ">Use scratch",
               ">Within 4 registers of a wave"}};
  for (const TargetSummary& of : answer.summary)
    table.add(printable(of.target), of.kernels, of.all_slots, of.few_waves, of.spill, of.scratch, of.near_a_wave);
  return fmt::format(
      "{}\n{}\n{} (--all lists every kernel):\n",
      style.headline(counted(answer.total, "kernel") + " for " + counted(answer.summary.size(), "target")),
      table.text(), style.headline(fmt::format("The top {}", answer.survey.rows.size())));
}

std::string footnotes(const std::vector<KernelRow>& rows, Style style) {
  std::string text =
      "\nVGPRs include AGPRs, and SGPRs the special ones. Spills are VGPR/SGPR. Resident is workgroups x threads per "
      "CU or WGP.\n";
  const auto note = [&](auto applies, const std::string& words) {
    if (std::ranges::any_of(rows, applies)) text += words + "\n";
  };
  note([](const KernelRow& row) { return row.resident && row.workgroup_assumed; },
       "* The launch size is an assumption: the largest that the kernel allows. --workgroup sets it.");
  note([](const KernelRow& row) { return row.find(AdviceCode::padded) != nullptr; },
       "Unpadded: padding in the descriptor costs waves. A maximum in amdgpu-waves-per-eu puts it there.");
  note([](const KernelRow& row) { return row.find(AdviceCode::spilled) != nullptr; },
       "For a kernel that spills VGPRs, Next is the larger budget that may end the spills.");
  note([](const KernelRow& row) { return row.kernel->dynamic_stack == 1U; },
       "Scratch with + has a stack that grows at run time.");
  note([](const KernelRow& row) { return row.dynamic_lds.value_or(0) != 0; },
       "LDS after + is dynamic. It counts for Resident, but not for Waves.");
  note([](const KernelRow& row) { return row.find(AdviceCode::dynamic_lds_unknown) != nullptr; },
       "A kernel uses LDS and declares none. Its Resident and Next hold only once --dynamic-lds gives the size.");
  note([](const KernelRow& row) { return row.resident && row.resident->workgroups == Workgroups{}; },
       style.alert("A kernel with 0 resident workgroups cannot launch at that size."));
  note([](const KernelRow& row) { return row.find(AdviceCode::metadata_disagrees) != nullptr; },
       style.alert(
           "A descriptor and its metadata disagree. The hardware reads the descriptor, and so does this table."));
  note([](const KernelRow& row) { return row.kernel->as_read && has_profiler_counts(*row.kernel->as_read); },
       "A profiler's counts are rounded up.");
  note([](const KernelRow& row) { return row.kernel->dispatches != nullptr; },
       "Grid is in workgroups, and Rounds says how often they fill the card.");
  note([](const KernelRow& row) { return row.find(AdviceCode::small_grid) != nullptr; },
       style.alert("Under 1 round, the grid is too small to fill the card."));
  note([](const KernelRow& row) { return !row.workgroup; },
       "The file gives no launch size; give --workgroup for Resident.");
  note([](const KernelRow& row) { return !row.kernel->target.empty() && !row.waves; },
       "Waves are unknown where the GPU or a count is.");
  std::set<std::string> sentences;
  for (const KernelRow& row : rows) {
    const Kernel& kernel = *row.kernel;
    if (kernel.dispatches && row.compute_units) {
      sentences.insert(fmt::format("The card is {} with {}.\n",
                                   printable(kernel.dispatches->card.empty() ? kernel.target : kernel.dispatches->card),
                                   counted(*row.compute_units, "CU")));
    }
    if (row.target == nullptr || !row.waves || kernel.printed_waves) continue;
    sentences.insert(
        fmt::format("Waves follow the {} rules{}.\n", row.target->mode().rules,
                    row.rules_assumed ? ", a guess where the file names no compiler; --rules sets them" : ""));
  }
  return fmt::format("{}{}", text, fmt::join(sentences, ""));
}

// Launches, total time, grid and rounds.
std::array<std::string, 4> dispatch_cells(const KernelRow& row) {
  if (!row.kernel->dispatches) return {};
  const Dispatches& seen = *row.kernel->dispatches;
  const bool has_rounds = row.device && row.device->rounds;
  return {std::to_string(seen.count),
          seen.time_ns ? fmt::format("{:.3f}", static_cast<double>(*seen.time_ns) / 1e6) : "?",
          cell(maybe_number(seen.grid)),
          has_rounds ? fmt::format("{:.2f}", static_cast<double>(seen.grid->value()) / row.device->workgroups.value())
                     : "?"};
}

}  // namespace

std::string scratch_cell(const Kernel& kernel) {
  return cell(kernel.scratch) + (kernel.dynamic_stack == 1U ? "+" : "");
}

std::string text_report(const InspectAnswer& answer, Style style) {
  if (answer.total == 0) return "";
  Table table{{"GPU", ">VGPRs", ">AGPRs", ">SGPRs", ">LDS", ">Scratch", ">Spills", ">Waves", "Resident", ">Limited by",
               "Next", ">Launches", ">Total ms", ">Grid", ">Rounds", "Kernel", "From"}};
  const std::vector<std::string> origins = answer.survey.origins();
  for (std::size_t i = 0; i < origins.size(); ++i) {
    const KernelRow& row = answer.survey.rows[i];
    const auto [launches, time, grid, rounds] = dispatch_cells(row);
    const Kernel& kernel = *row.kernel;
    const std::string dynamic = row.dynamic_lds.value_or(0) != 0 ? "+" + cell(row.dynamic_lds) : "";
    const std::string resident = row.resident ? fmt::format("{} x {}{}", row.resident->workgroups, *row.workgroup,
                                                            row.workgroup_assumed ? "*" : "")
                                              : "?";
    table.add(kernel.target.empty() ? "?" : printable(kernel.target), cell(row.total_vgprs),
              kernel.agprs ? cell(kernel.agprs) : "-", cell(kernel.sgprs), cell(row.lds()) + dynamic,
              scratch_cell(kernel), cell(kernel.vgpr_spills) + "/" + cell(kernel.sgpr_spills), waves_cell(row),
              resident, limit_words(row), next_words(row), launches, time, grid, rounds, kernel_words(kernel.name),
              printable(origins[i]));
  }
  return (answer.summary.empty() ? "" : summary_lines(answer, style)) + table.without_empty_columns().text() +
         footnotes(answer.survey.rows, style);
}

}  // namespace regbudget::tool
