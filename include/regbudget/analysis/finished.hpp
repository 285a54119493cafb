// What the pressure of finished code means, where nothing is left to forecast.
#pragma once

#include <regbudget/analysis/demand.hpp>
#include <regbudget/assessment.hpp>

namespace regbudget {

/// Advice on code that is allocated already. `live` is the demand of the whole function, with the `forecast.outcome`
/// that the code shows, and `kernel` is absent for code without a descriptor.
constexpr AdviceList advise_finished(const Target& target, const Demand& live, const Maybe<FinishedKernel>& kernel,
                                     bool has_calls = false) {
  const Assessment verdicts = assess(target, kernel.value_or({.launch = {live.usage}}));
  const Waves waves = verdicts.waves.max;
  const Usage& counted = kernel ? kernel->launch.usage : live.usage;
  const TotalVgprs allocated = total_vgprs(target, counted.vgprs, counted.agprs);
  // A function that calls others saves registers in memory, however few it needs.
  const bool spills = live.forecast.outcome == SpillOutcome::memory && (kernel || !has_calls);
  // More waves would only make it spill more, or would not be resident.
  const bool wants_waves = !spills && verdicts.assured_waves == waves;
  AdviceList list;
  if (spills) {
    Advice advice{.code = AdviceCode::spilled};
    const TotalVgprs more = limits(target, detail::greater(waves - Waves{1}, Waves{1})).total_vgprs;
    if (kernel && more > limits(target, waves).total_vgprs) {
      advice.waves = waves_by_vgprs(target, more);
      advice.total_vgprs = more;
    }
    list.push_back(advice);
  }
  if (has_calls) list.push_back({.code = AdviceCode::lower_bound});
  const Waves possible = occupancy(target, with_total_vgprs(target, counted, live.total_vgprs)).waves.max;
  if (kernel && wants_waves && !has_calls && !verdicts.unpadded_waves && possible > waves) {
    list.push_back(
        {.code = AdviceCode::allocation_costs, .waves = waves, .wanted = possible, .total_vgprs = allocated});
  }
  for (const Advice& advice : verdicts.advice) {
    if (advice.code == AdviceCode::force_waves && !kernel) continue;
    if (wants_waves || (advice.code != AdviceCode::next_wave && advice.code != AdviceCode::force_waves))
      list.push_back(advice);
  }
  if (wants_waves && !verdicts.next && !verdicts.unpadded_waves) list.push_back({.code = AdviceCode::no_next_wave});
  return list;
}

}  // namespace regbudget
