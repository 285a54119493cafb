#include "answers/kernels/comparison.hpp"

#include "answers/kernels/made_up_names.hpp"
#include "answers/kernels/pairing.hpp"

namespace regbudget::tool {
namespace {

// Lower is worse: regressions by the share of waves that they lose and then by spills, then improvements, the largest
// first, and then the rest.
auto severity(const KernelChange& change, const KernelRow& before, const KernelRow& after) {
  const auto growth = [](const Shift& one) { return static_cast<double>(one.now.value_or(0)) - one.was.value_or(0); };
  const bool is_worse = change.has(Trend::worse);
  const bool is_unjudged = !is_worse && change.has(Trend::unjudged);
  const bool is_better = !is_worse && !is_unjudged && change.has(Trend::better);
  const double sign = is_better ? -1 : 1;
  return std::tuple{!is_worse,
                    !is_unjudged,
                    !is_better,
                    sign * growth(change[Guarded::waves]) / std::max(change[Guarded::waves].was.value_or(1), 1U),
                    sign * -growth(change[Guarded::vgpr_spills]),
                    sign * -growth(change[Guarded::scratch]),
                    sign * -growth({before.total_vgprs, after.total_vgprs})};
}

}  // namespace

Standing standing_of(const KernelRow& row) {
  const Kernel& kernel = *row.kernel;
  const Kernel& stated = kernel.as_read ? *kernel.as_read : kernel;
  return {row.waves ? row.waves->max.value() : MaybeNumber{},
          maybe_number(row.assured_waves),
          row.resident ? comparable_waves(*row.target, *row.resident) : MaybeNumber{},
          kernel.vgpr_spills,
          kernel.sgpr_spills,
          kernel.scratch,
          kernel.dynamic_stack,
          {row.total_vgprs, stated.vgprs, stated.agprs, kernel.sgprs, kernel.lds, row.dynamic_lds}};
}

Comparison compare_surveys(const KernelSurvey& before, const KernelSurvey& after, const Tolerance& tolerance) {
  Pairing pairing = pair_kernels(before, after);
  Comparison result{{}, std::move(pairing.added), std::move(pairing.removed)};
  for (const auto& [old_index, new_index] : pairing.pairs) {
    const KernelRow& was = before.rows[old_index];
    const KernelRow& now = after.rows[new_index];
    KernelChange change{old_index, new_index};
    change.renamed = was.kernel->name != now.kernel->name &&
                     lasting_name(was.kernel->name).text != lasting_name(now.kernel->name).text;
    std::ranges::transform(guarded_figures, change.shifts.begin(),
                           [&, old = standing_of(was), fresh = standing_of(now)](Guarded figure) {
                             return shift(figure, old, fresh, tolerance);
                           });
    const bool has_moved = change.has(Trend::worse) || change.has(Trend::better);
    result.compared += has_moved || change.has(Trend::same) ? 1U : 0U;
    if (has_moved || change.has(Trend::unjudged) || change.renamed || was.kernel->target != now.kernel->target ||
        counts_of(was) != counts_of(now)) {
      result.changed.push_back(change);
    } else {
      ++result.unchanged;
    }
  }
  std::ranges::stable_sort(result.changed, {}, [&](const KernelChange& change) {
    return severity(change, before.rows[change.old_index], after.rows[change.new_index]);
  });
  result.pairs = std::move(pairing.pairs);
  return result;
}

}  // namespace regbudget::tool
