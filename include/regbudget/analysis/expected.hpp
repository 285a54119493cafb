// The registers that LLVM's allocator is likely to take. The pressure is only a lower bound on them, since a kernel
// pays for its highest register, and a tuple needs consecutive, aligned ones.
#pragma once

#include <regbudget/analysis/demand.hpp>
#include <regbudget/analysis/detail/assign/first_fit.hpp>
#include <regbudget/analysis/detail/assign/orders.hpp>
#include <regbudget/analysis/detail/assign/value_bundles.hpp>

namespace regbudget {

/// The registers that LLVM's allocator is expected to take. docs/reference/performance.md says how often it is right.
struct Expected {
  /// The finished kernel. Its vector registers are within the budget, since the allocator spills what is over.
  Usage usage{};
  /// The footprint of `usage`.
  TotalVgprs total_vgprs{};
  /// The printed occupancy of `usage`, at most the budget's maximum.
  Waves waves{};
  /// The footprint that it would take with nothing spilled.
  TotalVgprs unspilled{};

  friend constexpr bool operator==(const Expected&, const Expected&) = default;
};

/// One first fit of the vector registers in LLVM's order, for a function as it is after the scheduler. LLVM takes equal
/// values by the numbers of their virtual registers, so give those as `numbers`, by value, if the ids differ from them.
inline Expected expected(const Target& target, const Budget& budget, const Liveness& liveness,
                         std::span<const std::uint32_t> numbers = {}) {
  const Function& function = liveness.function();
  const detail::Banks banks{target, budget, detail::File::vector};
  const detail::ValueBundles values{target, liveness, banks.file};
  const detail::Problem problem{values.live.bundles, values.live.segments, values.hints(),
                                detail::point_count(function), banks.count()};
  detail::FirstFit first_fit{problem, banks, {}};
  const detail::RegMap& map =
      first_fit.fit(detail::llvm_order(problem, function, banks.sizes[0], values.live.of_value, numbers),
                    detail::BankChoice::first_until_full, detail::u32_max);

  const Sgprs sgprs = liveness.max_pressure(function.instructions()).sgprs;
  const Vgprs vgprs = Vgprs{map.used[0]} + spill_vgprs(target, sgprs - budget.sgprs);
  const Agprs agprs{map.used[1]};
  Expected result{.usage = {.vgprs = detail::lesser(vgprs, Vgprs{banks.sizes[0]}),
                            .sgprs = detail::with_reserved_sgprs(target, detail::lesser(sgprs, budget.sgprs)),
                            .lds = budget.lds,
                            .workgroup = budget.workgroup},
                  .unspilled = total_vgprs(target, vgprs, agprs)};
  // What the ArchVGPRs cannot hold goes to AGPRs before it goes to memory.
  const Agprs room{banks.most_at(banks.allowed, 1, {result.usage.vgprs.value(), 0})};
  result.usage.agprs = detail::lesser(agprs + Agprs{(vgprs - result.usage.vgprs).value()}, room);
  result.total_vgprs = total_vgprs(target, result.usage.vgprs, result.usage.agprs);
  result.waves = detail::lesser(occupancy(target, result.usage).waves.max, budget.waves_per_eu.max);
  return result;
}

/// The warning for a function whose pressure fits `budget` while its expected count does not.
constexpr Maybe<Advice> expected_overrun(const Budget& budget, const Demand& needed, const Expected& likely) {
  if (needed.forecast.outcome > SpillOutcome::lanes || likely.unspilled <= budget.total_vgprs) return {};
  return Advice{.code = AdviceCode::expected_overrun,
                .total_vgprs = likely.unspilled,
                .saving = Saving{likely.unspilled - budget.total_vgprs},
                .live = needed.footprint};
}

/// The advice of demand.hpp for a whole function, with its expected count, and with the step starting from that count.
constexpr AdviceList advise(const Target& target, const Budget& budget, const Demand& needed, const Expected& likely,
                            bool has_calls = false, bool budget_assumed = false) {
  AdviceList list = detail::outcome_list(budget, needed, has_calls, budget_assumed);
  list.push_back({.code = AdviceCode::expected_allocation,
                  .waves = likely.waves,
                  .total_vgprs = likely.total_vgprs,
                  .live = needed.footprint});
  if (const Maybe<Advice> overrun = expected_overrun(budget, needed, likely)) {
    Advice advice = *overrun;
    advice.assumed = budget_assumed;
    list.push_back(advice);
  }
  detail::add_remedy(target, budget, needed, likely.usage, likely.unspilled - likely.total_vgprs, list);
  return list;
}

}  // namespace regbudget
