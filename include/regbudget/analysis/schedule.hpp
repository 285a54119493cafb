// Reorders instructions until their pressure fits a budget. docs/how-to/optimize.md explains it.
#pragma once

#include <optional>
#include <regbudget/analysis/demand.hpp>
#include <regbudget/analysis/detail/scheduler/dag_builder.hpp>
#include <regbudget/analysis/detail/scheduler/list_scheduler.hpp>
#include <regbudget/analysis/detail/scheduler/local_search.hpp>
#include <regbudget/analysis/detail/scheduler/seeds.hpp>
#include <regbudget/analysis/ir/editor.hpp>
#include <unordered_set>
#include <vector>

namespace regbudget {

/// The default effort of `schedule` and `optimize`. The most time that they take is proportional to it.
inline constexpr std::uint32_t default_effort = 100;

namespace detail {

// As `best`, with instructions taken early wherever that adds no excess. If the given order `is_tuned`, its cycles are
// enough.
inline Order fastest_order(const ScheduleDag& dag, const PressureSets& limit, const CountedOrder& best, bool is_tuned) {
  Order fastest = best.order();
  u64 cycles = dag.cycles(fastest);
  for (const Priority priority :
       {Priority::given_order, Priority::given_order_without_stalls, Priority::critical_path}) {
    Order order = ListScheduler{dag, limit, best, priority}.run();
    const u64 taken = dag.cycles(order);
    // Of equals, the one that follows the given order wins.
    if (taken < cycles || (taken == cycles && priority == Priority::given_order)) {
      cycles = taken;
      fastest = std::move(order);
    }
    if (is_tuned && priority == Priority::given_order && cycles <= dag.cycles(dag.given_order())) break;
  }
  return fastest;
}

// Nothing if no order with less excess was found.
inline Maybe<Order> order_within(const ScheduleDag& dag, const PressureSets& limit, u32 effort) {
  CountedOrder best{dag, limit, dag.given_order()};
  const u64 given = best.excess();
  if (given == 0) return {};
  for (const Order& seed : seed_orders(dag)) {
    if (CountedOrder other{dag, limit, seed}; other.excess() < best.excess()) best = std::move(other);
  }
  constexpr u64 slots_for_a_unit = 40;
  LocalSearch{dag, best}.run(slots_for_a_unit * effort * dag.size());
  if (best.excess() >= given) return {};
  return fastest_order(dag, limit, best, /*is_tuned=*/true);
}

inline void hand_on_undef(ProgramEditor& editor, std::span<const InstructionId> order, std::span<const FirstDef> defs) {
  const auto set_undef = [&](InstructionId id, auto is_chosen, bool is_undef) {
    for (u32 number = 0; number < editor.operands(id).size(); ++number) {
      const Operand& operand = editor.operands(id)[number];
      if (operand.is_def && is_chosen(operand.value)) editor.set_undef(id, number, is_undef);
    }
  };
  std::unordered_set<u32> open;
  for (const FirstDef& first : defs) {
    set_undef(first.instruction, [&](ValueId value) { return value == first.value; }, false);
    open.insert(first.value.index);
  }
  for (const InstructionId id : order) set_undef(id, [&](ValueId value) { return open.erase(value.index) != 0; }, true);
}

// `order_for` may give a new order for the graph of each region that `is_wanted`.
inline Program reorder_regions(const Program& program, auto is_wanted, auto order_for) {
  std::optional<ProgramEditor> editor;
  const auto reorder = [&](Region region, const ScheduleDag& dag, std::span<const FirstDef> first_defs) {
    const Maybe<Order> order = order_for(dag);
    if (!order) return;
    std::vector<InstructionId> ids;
    ids.reserve(order->size());
    for (const SUnitId unit : *order) ids.push_back({region.first.index + unit.index});
    if (!editor) editor.emplace(program);
    editor->reorder(ids);
    hand_on_undef(*editor, ids, first_defs);
  };
  DagBuilder builder{program};
  for (const BlockId block : program.function().blocks()) builder.each_region(block, is_wanted, reorder);
  return editor ? *editor->finish() : program;
}

inline Program schedule_within(const PressureSets& limit, const Program& program, u32 effort) {
  const auto has_excess = [&](Region region) {
    return region.size() > 1 && std::any_of(region.begin(), region.end(), [&](InstructionId id) {
             return PressureSets::of(program.liveness().pressure(id)).excess_over(limit) != 0;
           });
  };
  return reorder_regions(program, has_excess, [&](const ScheduleDag& dag) { return order_within(dag, limit, effort); });
}

}  // namespace detail

/// The cycles of one wave that has its SIMD alone, summed over the blocks by their frequencies. One instruction issues
/// in each cycle, once the latencies of those that it depends on have passed.
inline double estimate_cycles(const Program& program) {
  double cycles = 0;
  detail::DagBuilder builder{program};
  for (const BlockId block : program.function().blocks()) {
    detail::u64 own = 0;
    builder.each_region(
        block, [](Region) { return true; },
        [&](Region, const detail::ScheduleDag& dag, auto) { own += dag.cycles(dag.given_order()); });
    cycles += program.frequencies()[block.index] * static_cast<double>(own);
  }
  return cycles;
}

/// The pass that reorders each region whose pressure is over `budget`, until it fits or is as near as the search gets.
/// It keeps the estimated cycles low. The result is the same on every run and platform.
inline Program schedule(const Target& target, const Budget& budget, const Program& program,
                        std::uint32_t effort = default_effort) {
  const auto peaks_of = [](const Program& code) {
    return code.liveness().max_pressure(code.function().instructions());
  };
  const auto limits_for = [&](const Program& code, RegisterKind keeps_peak) {
    return detail::pressure_limits(target, budget, peaks_of(code), keeps_peak);
  };
  Program ordered = program;
  // SGPRs come first, because fewer spilled SGPRs also free the VGPRs whose lanes hold them.
  if (peaks_of(program).sgprs > budget.sgprs) {
    detail::PressureSets for_sgprs = limits_for(program, RegisterKind::agpr);
    for_sgprs.raise_to(detail::PressureSets::of(peaks_of(program)));
    for_sgprs.in[detail::PressureSets::scalars] = static_cast<int>(budget.sgprs.value());
    ordered = detail::schedule_within(for_sgprs, ordered, effort);
  }
  // Accumulators mostly fill the AGPRs, and no order frees them. So the ArchVGPRs give way first.
  const detail::PressureSets first = limits_for(ordered, RegisterKind::agpr);
  ordered = detail::schedule_within(first, ordered, effort);
  const Demand needed = demand(target, budget, ordered.liveness(), ordered.function().instructions());
  const detail::PressureSets second = limits_for(ordered, RegisterKind::vgpr);
  if (needed.forecast.outcome <= SpillOutcome::lanes || second.in == first.in) return ordered;
  return detail::schedule_within(second, ordered, effort);
}

/// The pass for code that no scheduler has seen. It reorders every region for the fewest estimated cycles, as far as
/// that takes the pressure no further over `budget`.
inline Program hide_latency(const Target& target, const Budget& budget, const Program& program) {
  const Pressure peaks = program.liveness().max_pressure(program.function().instructions());
  const detail::PressureSets limit = detail::pressure_limits(target, budget, peaks, RegisterKind::agpr);
  const auto order_for = [&](const detail::ScheduleDag& dag) -> Maybe<detail::Order> {
    return detail::fastest_order(dag, limit, {dag, limit, dag.given_order()}, /*is_tuned=*/false);
  };
  return detail::reorder_regions(program, [](Region region) { return region.size() > 1; }, order_for);
}

}  // namespace regbudget
