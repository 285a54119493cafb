// What the pressure over a region means against a budget.
#pragma once

#include <regbudget/advice_list.hpp>
#include <regbudget/analysis/liveness.hpp>
#include <regbudget/excess.hpp>
#include <regbudget/occupancy.hpp>

namespace regbudget {

/// The registers that a region needs. The allocator's own losses, to alignment and fragments, come on top.
struct Demand {
  /// Each bank's peak, with AVGPRs counted as VGPRs.
  Sgprs sgprs{};
  Vgprs vgprs{};
  Agprs agprs{};
  /// The peak footprint, taken instruction by instruction, since the banks can peak apart.
  TotalVgprs total_vgprs{};
  /// The worst excess. The VGPRs that hold the most spilled SGPRs are charged throughout.
  Excess excess{};
  /// The finished kernel that this suggests: with spill VGPRs and special SGPRs, and no vector register spilled.
  Usage usage{};
  /// The printed occupancy of `usage`, at most the budget's maximum.
  Waves waves{};
};

/// The demand of `region`, such as a block's or the function's instructions.
inline Demand demand(const Target& target, const Budget& budget, const Liveness& liveness, Region region) {
  Demand result;
  result.sgprs = liveness.max_pressure(region).sgprs;
  result.excess = excess(target, budget, {.sgprs = result.sgprs});
  result.usage = {.vgprs = result.excess.spill_vgprs,
                  .sgprs = result.sgprs - result.excess.sgprs + target.gpu().reserved_sgprs,
                  .lds = budget.lds,
                  .workgroup = budget.workgroup};
  TotalVgprs largest;
  for (const InstructionId id : region) {
    Pressure here = liveness.pressure(id);
    here.sgprs = result.sgprs;
    const Excess over = excess(target, budget, here);
    result.vgprs = detail::greater(result.vgprs, arch_vgprs(here));
    result.agprs = detail::greater(result.agprs, here.agprs);
    result.total_vgprs = detail::greater(result.total_vgprs, total_vgprs(target, here));
    result.excess.vgprs = detail::greater(result.excess.vgprs, over.vgprs);
    result.excess.agprs = detail::greater(result.excess.agprs, over.agprs);
    result.excess.total_vgprs = detail::greater(result.excess.total_vgprs, over.total_vgprs);
    const Vgprs arch = arch_vgprs(here) + over.spill_vgprs;
    if (const TotalVgprs total = total_vgprs(target, arch, here.agprs); total > largest) {
      largest = total;
      result.usage.vgprs = arch;
      result.usage.agprs = here.agprs;
    }
  }
  result.waves = detail::lesser(occupancy(target, result.usage).waves.max, budget.waves_per_eu.max);
  return result;
}

/// What must go for another wave, within the waves that `budget` allows.
constexpr AdviceList advise(const Target& target, const Budget& budget, const Demand& needed) {
  AdviceList list;
  const Maybe<NextStep> step = next_wave(target, needed.usage);
  if (!step || needed.waves == budget.waves_per_eu.max) {
    list.push_back({.code = AdviceCode::no_next_wave});
    return list;
  }
  // SGPRs that spill are live too, and must go before the count falls.
  Usage live = needed.usage;
  live.sgprs += needed.excess.sgprs;
  Advice advice = detail::advice_for_step(AdviceCode::free_registers, target, live, *step);
  advice.waves = detail::lesser(step->waves, budget.waves_per_eu.max);
  list.push_back(advice);
  return list;
}

}  // namespace regbudget
