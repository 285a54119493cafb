// What the pressure of finished code means, where nothing is left to forecast.
#pragma once

#include <regbudget/advice/assessment.hpp>
#include <regbudget/analysis/demand.hpp>

namespace regbudget {

/// Advice on code that is allocated already. `live` is the demand of the whole function, with the `forecast.outcome`
/// that the code shows, and `kernel` is absent for code without a descriptor.
constexpr AdviceList advise_finished(const Target& target, const Demand& live, const Maybe<FinishedKernel>& kernel,
                                     bool has_calls = false) {
  const FinishedKernel known = kernel.value_or({.launch = {live.usage}, .dialect = Dialect::none});
  const bool spills = live.forecast.outcome == SpillOutcome::memory;
  AdviceList list;
  if (spills && !kernel) {
    list.push_back({.code = AdviceCode::spilled});
    return list;
  }
  // A callee may hold more than the kernel does.
  const Assessment verdicts = detail::assess(target, known, {has_calls ? Maybe<TotalVgprs>{} : live.footprint, spills});
  const AdviceList& remedies = verdicts.advice;
  const bool has_step = remedies.find(AdviceCode::next_wave) || remedies.find(AdviceCode::next_workgroup);
  const bool is_in_trouble = remedies.find(AdviceCode::spilled) || remedies.find(AdviceCode::cannot_launch);
  if (has_calls && !is_in_trouble) list.push_back({.code = AdviceCode::lower_bound});
  Launch launch = launch_to_advise(known);
  const TotalVgprs allocated = allocated_vgprs(target, known);
  launch.usage = with_total_vgprs(target, launch.usage, allocated);
  const Waves waves = per_simd(target, resident_waves(target, launch));
  launch.usage = with_total_vgprs(target, launch.usage, live.footprint);
  const Waves possible = per_simd(target, resident_waves(target, launch));
  if (kernel && has_step && !has_calls && !verdicts.unpadded_waves && possible > waves) {
    list.push_back(
        {.code = AdviceCode::allocation_costs, .waves = waves, .wanted = possible, .total_vgprs = allocated});
  }
  for (const Advice& advice : remedies) list.push_back(advice);
  if (has_calls && is_in_trouble) list.push_back({.code = AdviceCode::lower_bound});
  if (!has_step && !is_in_trouble && !remedies.find(AdviceCode::padded))
    list.push_back({.code = AdviceCode::no_next_wave});
  return list;
}

}  // namespace regbudget
