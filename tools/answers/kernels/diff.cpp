#include "answers/kernels/diff.hpp"

#include <algorithm>

#include "answers/kernels/pairing.hpp"
#include "formats/baseline.hpp"

namespace regbudget::tool {
namespace {

// Whether some figure was there to compare.
bool judge_change(const KernelRow& after, KernelChange& change) {
  bool any = false;
  for (const Guarded figure : guarded_figures) {
    const Trend became = trend(figure, guarded_figure(change.before, figure), guarded_figure(after, figure));
    if (became == Trend::lost) change.lost.push_back(figure);
    if (became == Trend::worse) change.worse.push_back(figure);
    if (became == Trend::better) change.improved = true;
    any = any || (became != Trend::unknown && became != Trend::lost);
  }
  return any;
}

// Lower is worse: regressions by the share of waves that they lose and then by spills, and improvements last.
auto severity(const KernelChange& change, const KernelRow& after) {
  const auto growth = [](MaybeNumber was, MaybeNumber now) {
    return static_cast<double>(now.value_or(0)) - was.value_or(0);
  };
  const KernelRow& before = change.before;
  const MaybeNumber waves = guarded_figure(before, Guarded::waves);
  return std::tuple{change.worse.empty(),
                    change.worse.empty() && change.improved,
                    growth(waves, guarded_figure(after, Guarded::waves)) / std::max(waves.value_or(1), 1U),
                    -growth(before.kernel->vgpr_spills, after.kernel->vgpr_spills),
                    -growth(before.kernel->scratch, after.kernel->scratch),
                    -growth(before.total_vgprs, after.total_vgprs)};
}

bool is_same_kernel(const KernelRow& was, const KernelRow& now) {
  return was.kernel->name == now.kernel->name && was.kernel->target == now.kernel->target &&
         counts_of(was) == counts_of(now) && std::ranges::all_of(guarded_figures, [&](Guarded figure) {
           return guarded_figure(was, figure) == guarded_figure(now, figure);
         });
}

}  // namespace

MaybeNumber guarded_figure(const KernelRow& row, Guarded figure) {
  switch (figure) {
    case Guarded::waves: return row.waves ? row.waves->max.value() : MaybeNumber{};
    case Guarded::workgroups: return row.resident ? row.resident->workgroups.value() : MaybeNumber{};
    case Guarded::vgpr_spills: return row.kernel->vgpr_spills;
    case Guarded::sgpr_spills: return row.kernel->sgpr_spills;
    case Guarded::scratch: return row.kernel->scratch;
  }
  return {};
}

Comparison compare_surveys(const KernelSurvey& before, const KernelSurvey& after) {
  Pairing pairing = pair_kernels(before, after);
  Comparison result{{}, std::move(pairing.added), std::move(pairing.removed)};
  for (const auto& [old_index, new_index] : pairing.pairs) {
    const KernelRow& now = after.rows[new_index];
    KernelChange change{before.rows[old_index], old_index, new_index};
    KernelRow& old = change.before;
    change.renamed = old.kernel->name != now.kernel->name;
    if (old.kernel->stored && now.target != nullptr && !is_same_kernel(old, now)) {
      const StoredVerdicts today = current_verdicts(*old.kernel, *now.target);
      old.waves = today.waves;
      old.resident = today.resident;
    }
    result.compared += judge_change(now, change) ? 1U : 0U;
    if (is_same_kernel(old, now)) {
      ++result.unchanged;
    } else {
      result.changed.push_back(std::move(change));
    }
  }
  std::ranges::stable_sort(result.changed, {},
                           [&](const KernelChange& change) { return severity(change, after.rows[change.new_index]); });
  return result;
}

DiffAnswer answer(const DiffRequest& request) {
  constexpr std::size_t brief_rows = 50;
  const KernelRequest& input = request.input;
  if (input.paths.size() != 2) refuse("give two paths: the old build and the new one");
  const auto side = [&](std::size_t i) {
    return survey_of(
        collect_kernels({input.paths[i]}, {input.progress, {}, true, {input.gpu.id, input.gpu.wave_size == 64}}),
        input);
  };
  DiffAnswer result{side(0), side(1), {}, request.brief ? brief_rows : SIZE_MAX};
  for (const KernelSurvey* survey : {&result.before, &result.after}) {
    std::ranges::copy(survey->found.errors, std::back_inserter(result.errors));
    std::ranges::copy(survey->found.skipped, std::back_inserter(result.skipped));
    for (const std::string& note : survey->notes) Findings::add_once(result.notes, note);
  }
  if (result.before.rows.empty() && result.after.rows.empty() && result.errors.empty())
    refuse_empty_choice(input, result.before.found.kernels.size() + result.after.found.kernels.size());
  result.comparison = compare_surveys(result.before, result.after);
  return result;
}

}  // namespace regbudget::tool
