// What the pressure over a region means against a budget.
#pragma once

#include <regbudget/advice/advice_list.hpp>
#include <regbudget/analysis/liveness.hpp>
#include <regbudget/detail/remedies.hpp>
#include <regbudget/rules/forecast.hpp>
#include <regbudget/rules/occupancy.hpp>

namespace regbudget {

/// The registers that a region needs under any allocator, from liveness alone. An allocator's own losses, to alignment
/// and fragments, come on top.
struct Demand {
  /// The peak of the SGPRs.
  Sgprs sgprs{};
  /// The peak of the ArchVGPRs, with the AVGPRs.
  Vgprs vgprs{};
  /// The peak of the AGPRs.
  Agprs agprs{};
  /// The most that one instruction needs. The kernel takes `footprint`.
  TotalVgprs total_vgprs{};
  /// The worst excess, of one instruction or of `footprint`. The VGPRs that hold the most spilled SGPRs are charged
  /// throughout.
  Excess excess{};
  /// The finished kernel that this suggests: with spill VGPRs and special SGPRs, and no vector register spilled.
  Usage usage{};
  /// The printed occupancy of `usage`, at most the budget's maximum.
  Waves waves{};
  /// What the allocator will do, at the worst instruction for each bank.
  Forecast forecast{};
  /// The vector registers that the region takes, without spill VGPRs. A kernel has one accum_offset, so on a shared
  /// file this is above `total_vgprs` if the banks peak at different instructions. AVGPRs fill the gaps in either bank.
  TotalVgprs footprint{};

  friend constexpr bool operator==(const Demand&, const Demand&) = default;
};

namespace detail {

// Of each kind's peak, those that have no choice of bank. They count together, wherever they lie.
constexpr Pressure bound_to_banks(const Pressure& peaks) { return {peaks.sgprs, peaks.vgprs, peaks.agprs}; }

}  // namespace detail

/// The demand of `region`, such as a block's or the function's instructions.
inline Demand demand(const Target& target, const Budget& budget, const Liveness& liveness, Region region) {
  Demand result;
  const Pressure bound = detail::bound_to_banks(liveness.max_pressure(region));
  result.sgprs = bound.sgprs;
  result.excess = excess(target, budget, bound);
  result.usage = {.vgprs = bound.vgprs + result.excess.spill_vgprs,
                  .agprs = bound.agprs,
                  .sgprs = detail::with_reserved_sgprs(target, result.sgprs - result.excess.sgprs),
                  .lds = budget.lds,
                  .workgroup = budget.workgroup};
  TotalVgprs largest = total_vgprs(target, result.usage.vgprs, result.usage.agprs);
  Margin used = detail::taken({}, result.excess.spill_vgprs);
  Maybe<Pressure> counted;
  for (const InstructionId id : region) {
    Pressure here = liveness.pressure(id);
    // Every figure below grows with each count, so less than what was counted already changes none.
    if (counted && here.vgprs <= counted->vgprs && here.agprs <= counted->agprs && here.avgprs <= counted->avgprs)
      continue;
    counted = here;
    here.sgprs = result.sgprs;
    const Excess over = excess(target, budget, here);
    result.vgprs = detail::greater(result.vgprs, arch_vgprs(here));
    result.agprs = detail::greater(result.agprs, here.agprs);
    result.total_vgprs = detail::greater(result.total_vgprs, total_vgprs(target, here));
    result.excess.vgprs = detail::greater(result.excess.vgprs, over.vgprs);
    result.excess.agprs = detail::greater(result.excess.agprs, over.agprs);
    result.excess.total_vgprs = detail::greater(result.excess.total_vgprs, over.total_vgprs);
    const Margin now = detail::taken(here, over.spill_vgprs);
    used = {detail::greater(used.vgprs, now.vgprs), detail::greater(used.agprs, now.agprs),
            detail::greater(used.total_vgprs, now.total_vgprs)};
    const Vgprs arch = arch_vgprs(here) + over.spill_vgprs;
    if (const TotalVgprs total = total_vgprs(target, arch, here.agprs); total > largest) {
      largest = total;
      result.usage.vgprs = arch;
      result.usage.agprs = here.agprs;
    }
  }
  result.waves = detail::lesser(occupancy(target, result.usage).waves.max, budget.waves_per_eu.max);
  result.forecast = detail::judge(target, budget, used, result.excess.spill_vgprs);
  result.footprint = detail::greater(result.total_vgprs, total_vgprs(target, bound));
  return result;
}

namespace detail {

constexpr Advice outcome_advice(const Demand& needed) {
  const Margin& lacking = needed.forecast.shortfall;
  switch (needed.forecast.outcome) {
    case SpillOutcome::fits: break;
    case SpillOutcome::lanes:
      return {.code = AdviceCode::spills_to_lanes, .saving = Saving{.sgprs = needed.excess.sgprs}};
    case SpillOutcome::copies:
      return {.code = AdviceCode::copies_between_banks,
              .saving = Saving{TotalVgprs{greater(lacking.vgprs.value(), lacking.agprs.value())}}};
    case SpillOutcome::memory:
      return {.code = AdviceCode::spills_to_memory, .saving = Saving{lacking.total_vgprs, needed.excess.sgprs}};
  }
  return {.code = AdviceCode::fits, .spare = needed.forecast.margin.total_vgprs};
}

constexpr AdviceList outcome_list(const Budget& budget, const Demand& needed, bool has_calls, bool budget_assumed) {
  AdviceList list;
  Advice outcome = outcome_advice(needed);
  outcome.assumed = budget_assumed;
  list.push_back(outcome);
  if (budget_assumed) {
    list.push_back(
        {.code = AdviceCode::budget_assumed, .threads = budget.workgroup.max, .total_vgprs = budget.total_vgprs});
  }
  if (needed.forecast.tight) list.push_back({.code = AdviceCode::tight, .spare = needed.forecast.margin.total_vgprs});
  if (has_calls) list.push_back({.code = AdviceCode::lower_bound});
  return list;
}

// The step starts from `finished`, which leaves out `spilled` vector registers.
constexpr void add_remedy(const Target& target, const Budget& budget, const Demand& needed, const Usage& finished,
                          TotalVgprs spilled, AdviceList& list) {
  if (needed.forecast.outcome == SpillOutcome::memory) {
    const TotalVgprs wanted = budget.total_vgprs + needed.forecast.shortfall.total_vgprs;
    const Advice remedy =
        with_more_registers(target, needed.usage, budget.total_vgprs, wanted, {AdviceCode::more_registers});
    if (remedy.total_vgprs) list.push_back(remedy);
    return;
  }
  Circumstances known{.live = total_vgprs(target, needed.usage.vgprs, needed.usage.agprs),
                      .spilled_sgprs = needed.excess.sgprs,
                      .spilled_vgprs = spilled};
  // A maximum that only follows from LDS rises with a saving of LDS.
  if (budget.waves_per_eu.max < occupancy(target, finished).by_workgroup.max)
    known.most_waves = budget.waves_per_eu.max;
  if (!add_step(AdviceCode::free_registers, target, launch_at_bound(finished), known, list))
    list.push_back({.code = AdviceCode::no_next_wave});
}

}  // namespace detail

/// What the allocator will do in this order of instructions. Then, what would end its spills, or else what must go for
/// more resident waves, within those that `budget` allows. `budget_assumed` says that the attributes are unknown.
/// This counts only the pressure; expected.hpp has the advice that counts the allocator's losses too.
constexpr AdviceList advise(const Target& target, const Budget& budget, const Demand& needed, bool has_calls = false,
                            bool budget_assumed = false) {
  AdviceList list = detail::outcome_list(budget, needed, has_calls, budget_assumed);
  detail::add_remedy(target, budget, needed, needed.usage, {}, list);
  return list;
}

}  // namespace regbudget
