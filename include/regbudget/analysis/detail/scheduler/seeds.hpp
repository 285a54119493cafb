// Orders from which the local search can start. They make in one pass the long moves that it would be slow to find.
#pragma once

#include <regbudget/analysis/detail/scheduler/dag.hpp>
#include <utility>
#include <vector>

namespace regbudget::detail {

// The units for which `waits` is true come just before the first that needs them. The others keep their order.
template <class Waits>
Order lazy_order(const ScheduleDag& dag, Waits waits) {
  Order order;
  Table<SUnitId, bool> is_seen{dag.size()};
  std::vector<std::pair<SUnitId, std::span<const SDep>>> stack;
  const auto visit = [&](SUnitId unit) {
    if (is_seen[unit]) return;
    is_seen[unit] = true;
    stack.emplace_back(unit, dag.preds[unit.index]);
  };
  for (const bool is_last_pass : {false, true}) {
    for (const SUnitId root : dag.units.ids()) {
      if (is_last_pass || !waits(root)) visit(root);
      while (!stack.empty()) {
        auto& [unit, preds] = stack.back();
        if (preds.empty()) {
          order.push_back(unit);
          stack.pop_back();
        } else {
          visit(std::exchange(preds, preds.subspan(1)).front().unit);
        }
      }
    }
  }
  return order;
}

// True if `unit` defines at least `least` vector registers more than those of which it is the only reader.
inline bool raises_pressure(const ScheduleDag& dag, SUnitId unit, int least) {
  PressureSets growth = dag.units[unit].defined;
  for (const RangeId range : dag.uses[unit.index]) {
    if (dag.users[range.index].size() == 1) growth -= dag.ranges[range].size;
  }
  return growth.in[PressureSets::all_vectors] >= least;
}

// From the mildest, in which only loads and their like wait, to one that computes each result in turn.
inline std::vector<Order> seed_orders(const ScheduleDag& dag) {
  return {
      lazy_order(dag, [&](SUnitId unit) { return raises_pressure(dag, unit, 1); }),
      lazy_order(dag, [&](SUnitId unit) { return !dag.succs[unit.index].empty() && raises_pressure(dag, unit, 0); }),
      lazy_order(dag, [&](SUnitId unit) { return !dag.succs[unit.index].empty(); })};
}

}  // namespace regbudget::detail
