// Wins back the latency hiding that an order of low pressure has lost.
//
// Idea: schedule top-down by priority, with that order as the way to finish. A unit may go ahead of its slot only if
// the rest of that order would still keep its limits. So the scheduler never runs into a corner: the first unit of the
// rest can always go. Invariant: `slack_` has, for each slot of the rest, the registers that it could take beside those
// scheduled so far. Cost: a bounded number of candidates for each unit, each with a logarithmic query for each of its
// operands.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/range_min.hpp>
#include <regbudget/analysis/detail/scheduler/counted_order.hpp>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

namespace regbudget::detail {

enum class Priority : u8 {
  given_order,
  given_order_without_stalls,
  critical_path,
};

class ListScheduler {
 public:
  ListScheduler(const ScheduleDag& dag, const PressureSets& limit, const CountedOrder& rest, Priority priority)
      : dag_(&dag),
        rest_(&rest),
        heeds_stalls_(priority != Priority::given_order),
        units_(dag.size()),
        open_uses_(dag.ranges.ids().size()),
        live_(rest.live_before({0})),
        limit_(limit) {
    std::array<std::vector<int>, PressureSets::count> slack;
    for (const Slot slot : rest.all_slots()) {
      const PressureSets here = rest.pressure(slot);
      for (u32 set = 0; set < PressureSets::count; ++set)
        slack[set].push_back(greater(limit.in[set] - here.in[set], 0));
      for (const RangeId range : dag.uses[rest.at(slot).index]) open_uses_[range].push_back(slot);
    }
    for (u32 set = 0; set < PressureSets::count; ++set) slack_[set] = RangeMin{slack[set]};
    for (u32 index = dag.size(); index-- > 0;) {
      State& unit = units_[{index}];
      unit.waits_for = size_of(dag.preds[index]);
      if (priority != Priority::critical_path) continue;
      unit.height = dag.units[{index}].exit_latency;
      for (const SDep& succ : dag.succs[index])
        unit.height = greater(unit.height, units_[succ.unit].height + succ.latency);
    }
  }

  Order run() && {
    for (const SUnitId unit : dag_->units.ids()) {
      if (units_[unit].waits_for == 0) pending_.emplace(0, unit);
    }
    while (order_.size() < dag_->size()) issue(choose());
    return std::move(order_);
  }

 private:
  struct State {
    u32 waits_for = 0;
    u64 ready_at = 0;
    u64 height = 0;
    bool is_scheduled = false;
  };

  // A range that a unit ends: it is no longer live from `slot` on.
  struct Freed {
    Slot slot;
    RangeId range;

    friend auto operator<=>(const Freed&, const Freed&) = default;
  };

  static constexpr u32 most_candidates = 32;

  using Queue = std::set<std::pair<u64, SUnitId>>;

  [[nodiscard]] std::pair<u64, SUnitId> by_priority(SUnitId unit) const { return {~units_[unit].height, unit}; }
  [[nodiscard]] bool is_scheduled(Slot slot) const { return units_[rest_->at(slot)].is_scheduled; }

  // A unit's results can take the registers of its inputs, unless it writes them early.
  [[nodiscard]] Slot free_after_use_at(Slot slot) const {
    return dag_->units[rest_->at(slot)].clobbered.in == PressureSets{}.in ? slot : next_of(slot);
  }

  // Leaves in `freed_` the ranges whose last open use is `unit`, by the slot of the use before it.
  void find_freed(SUnitId unit) {
    freed_.clear();
    for (const RangeId range : dag_->uses[unit.index]) {
      std::vector<Slot>& uses = open_uses_[range];
      while (is_scheduled(uses.back())) uses.pop_back();
      if (uses.back() != rest_->slot_of(unit)) continue;
      while (uses.size() > 1 && is_scheduled(uses[uses.size() - 2])) uses.erase(uses.end() - 2);
      freed_.push_back({uses.size() > 1 ? free_after_use_at(uses[uses.size() - 2]) : next_, range});
    }
    std::sort(freed_.begin(), freed_.end());
  }

  // Calls `visit(slots, growth)` for the runs of slots that `unit` would pass, until it returns false.
  template <class Visit>
  [[nodiscard]] bool each_run(SUnitId unit, Visit visit) const {
    PressureSets growth = dag_->units[unit].defined;
    Slot from = next_;
    for (const Freed& freed : freed_) {
      if (from < freed.slot && !visit(IdRange<Slot>{std::exchange(from, freed.slot), freed.slot}, growth)) return false;
      growth -= dag_->ranges[freed.range].size;
    }
    return from >= rest_->slot_of(unit) || visit(IdRange<Slot>{from, rest_->slot_of(unit)}, growth);
  }

  [[nodiscard]] PressureSets live_after(SUnitId unit) const {
    PressureSets after = live_ + dag_->units[unit].defined;
    for (const Freed& freed : freed_) {
      if (open_uses_[freed.range].size() == 1) after -= dag_->ranges[freed.range].size;
    }
    return after;
  }

  bool may_go(SUnitId unit) {
    if (unit == rest_->at(next_)) return true;
    find_freed(unit);
    PressureSets allowed = limit_;
    allowed.raise_to(live_);
    if (dag_->units[unit].pressure(live_, live_after(unit)).excess_over(allowed) != 0) return false;
    return each_run(unit, [&](IdRange<Slot> passed, const PressureSets& growth) {
      for (u32 set = 0; set < PressureSets::count; ++set) {
        if (growth.in[set] > 0 && slack_[set].least(passed) < growth.in[set]) return false;
      }
      return true;
    });
  }

  SUnitId release() {
    const SUnitId unit = pending_.extract(pending_.begin()).value().second;
    available_.insert(by_priority(unit));
    return unit;
  }

  SUnitId choose() {
    while (!pending_.empty() && (!heeds_stalls_ || pending_.begin()->first <= now_)) release();
    u32 tries = most_candidates;
    for (auto entry = available_.begin(); entry != available_.end() && tries-- > 0; ++entry) {
      if (may_go(entry->second)) return entry->second;
    }
    // Every choice stalls, so take the one that stalls least.
    const SUnitId safe = rest_->at(next_);
    while (!available_.contains(by_priority(safe))) {
      if (const SUnitId unit = release(); may_go(unit)) return unit;
    }
    return safe;
  }

  void issue(SUnitId unit) {
    find_freed(unit);
    std::ignore = each_run(unit, [&](IdRange<Slot> passed, const PressureSets& growth) {
      for (u32 set = 0; set < PressureSets::count; ++set) {
        if (growth.in[set] != 0) slack_[set].add(passed, -growth.in[set]);
      }
      return true;
    });
    live_ = live_after(unit);
    available_.erase(by_priority(unit));
    order_.push_back(unit);
    units_[unit].is_scheduled = true;
    while (next_.index < dag_->size() && is_scheduled(next_)) next_ = next_of(next_);
    now_ = greater(now_, units_[unit].ready_at);
    for (const SDep& succ : dag_->succs[unit.index]) {
      State& next = units_[succ.unit];
      next.ready_at = greater(next.ready_at, now_ + succ.latency);
      if (--next.waits_for == 0) pending_.emplace(next.ready_at, succ.unit);
    }
    ++now_;
  }

  const ScheduleDag* dag_;
  const CountedOrder* rest_;
  bool heeds_stalls_;
  Table<SUnitId, State> units_;
  // The slots of each range's uses. Those that are scheduled go once they are near the end.
  Table<RangeId, std::vector<Slot>> open_uses_;
  std::array<RangeMin, PressureSets::count> slack_;
  PressureSets live_;
  PressureSets limit_;
  // Units whose predecessors are scheduled: by the cycle at which they are ready, and from then on by priority.
  Queue pending_;
  Queue available_;
  // The first slot of the rest.
  Slot next_;
  u64 now_ = 0;
  Order order_;
  std::vector<Freed> freed_;
};

}  // namespace regbudget::detail
