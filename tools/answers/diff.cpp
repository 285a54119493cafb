#include "answers/diff.hpp"

#include <algorithm>

#include "answers/pairing.hpp"

namespace regbudget::tool {
namespace {

// Whether some figure was there to compare.
bool judge_change(const KernelRow& after, KernelChange& change) {
  bool any = false;
  for (const GuardedFigure& guarded : guarded_figures) {
    const Figure was = guarded.of(change.before);
    const Figure now = guarded.of(after);
    if (was && !now) change.lost.push_back(&guarded);
    if (!was || !now) continue;
    any = true;
    if (*was == *now) continue;
    if ((*now < *was) == guarded.more_is_better) {
      change.worse.push_back(&guarded);
    } else {
      change.improved = true;
    }
  }
  return any;
}

// Lower is worse: regressions by the share of waves that they lose and then by spills, and improvements last.
auto severity(const KernelChange& change, const KernelRow& after) {
  const auto growth = [&](auto of) {
    return static_cast<double>(of(after).value_or(0)) - of(change.before).value_or(0);
  };
  const double waves = growth(guarded_figures[0].of) / std::max(guarded_figures[0].of(change.before).value_or(1), 1U);
  return std::tuple{change.worse.empty(),
                    change.worse.empty() && change.improved,
                    waves,
                    -growth(guarded_figures[2].of),
                    -growth(guarded_figures[4].of),
                    -growth([](const KernelRow& row) { return row.total_vgprs; })};
}

}  // namespace

Comparison compare_surveys(const KernelSurvey& before, const KernelSurvey& after) {
  Pairing pairing = pair_kernels(before, after);
  Comparison result{{}, std::move(pairing.added), std::move(pairing.removed)};
  for (const auto& [old_index, new_index] : pairing.pairs) {
    const KernelRow& old = before.rows[old_index];
    const KernelRow& now = after.rows[new_index];
    const bool renamed = old.kernel->name != now.kernel->name;
    const auto is_same = [&](const KernelRow& was) {
      return !renamed && was.kernel->target == now.kernel->target && counts_of(was) == counts_of(now) &&
             std::ranges::all_of(guarded_figures,
                                 [&](const GuardedFigure& guarded) { return guarded.of(was) == guarded.of(now); });
    };
    if (is_same(old)) {
      ++result.unchanged;
      result.compared += std::ranges::any_of(guarded_figures,
                                             [&](const GuardedFigure& guarded) { return guarded.of(now).has_value(); })
                             ? 1U
                             : 0U;
      continue;
    }
    // A baseline holds what an earlier release worked out, and a rule may have been corrected since.
    const bool rejudge = old.kernel->stored && old.target != nullptr && now.target != nullptr &&
                         old.target->wave_size() == now.target->wave_size();
    KernelChange change{rejudge ? with_current_rules(old, *now.target) : old, old_index, new_index, renamed};
    result.compared += judge_change(now, change) ? 1U : 0U;
    if (is_same(change.before)) {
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
    return survey_of(collect_kernels({input.paths[i]}, {input.progress, {}, true}), input);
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
