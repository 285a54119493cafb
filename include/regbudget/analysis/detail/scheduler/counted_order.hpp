// An order of a region, with the pressure and the excess at each of its slots.
//
// Idea: a new order of some consecutive slots changes nothing that is live at their ends, so only they are recounted.
// Invariant: the counts are those of `units_`. A change that is refused leaves no trace.
// Cost: linear in the operands of the slots that change.
#pragma once

#include <regbudget/analysis/detail/scheduler/dag.hpp>
#include <span>
#include <utility>
#include <vector>

namespace regbudget::detail {

class CountedOrder {
 public:
  CountedOrder(const ScheduleDag& dag, const PressureSets& limit, std::span<const SUnitId> order)
      : dag_(&dag), limit_(limit), slots_(dag.size()), slot_of_(dag.size()), ends_(dag.ranges.ids().size()) {
    slots_[{dag.size() - 1}].live_after = dag.live_out;
    slots_[{0}].excess = excess_ = ~u64{0};
    replace({0}, order);
  }

  [[nodiscard]] u64 excess() const { return excess_; }
  [[nodiscard]] u64 excess_at(Slot slot) const { return slots_[slot].excess; }
  [[nodiscard]] SUnitId at(Slot slot) const { return slots_[slot].unit; }
  [[nodiscard]] Slot slot_of(SUnitId unit) const { return slot_of_[unit]; }
  [[nodiscard]] IdRange<Slot> all_slots() const { return slots_.ids(); }
  // Of a range that ends in the region.
  [[nodiscard]] Slot last_use(RangeId range) const { return ends_[range].slot; }

  [[nodiscard]] PressureSets live_before(Slot slot) const {
    return slot.index == 0 ? live_in_ : slots_[previous_of(slot)].live_after;
  }
  [[nodiscard]] PressureSets pressure(Slot slot) const {
    return dag_->units[at(slot)].pressure(live_before(slot), slots_[slot].live_after);
  }

  [[nodiscard]] Order order() const {
    Order all;
    all.reserve(dag_->size());
    for (const Slot slot : all_slots()) all.push_back(at(slot));
    return all;
  }

  // Puts `units`, which are those of the slots from `first` on, in their place unless the excess would rise.
  void replace(Slot first, std::span<const SUnitId> units) {
    const Slot last{first.index + size_of(units) - 1};
    u64 old_excess = 0;
    for (const Slot slot : IdRange<Slot>{first, next_of(last)}) old_excess += slots_[slot].excess;
    ++tries_;
    new_ends_.clear();
    new_slots_.resize(greater(new_slots_.size(), units.size()));
    PressureSets live = slots_[last].live_after;
    u64 new_excess = 0;
    for (u32 i = size_of(units); i-- > 0;) {
      const SUnit& unit = dag_->units[units[i]];
      const PressureSets after = live;
      live -= unit.defined;
      for (const RangeId range : dag_->uses[units[i].index]) {
        End& end = ends_[range];
        if (end.slot > last || std::exchange(end.seen_in_try, tries_) == tries_) continue;
        live += dag_->ranges[range].size;
        new_ends_.emplace_back(range, Slot{first.index + i});
      }
      new_slots_[i] = {units[i], after, unit.pressure(live, after).excess_over(limit_)};
      new_excess += new_slots_[i].excess;
      if (new_excess > old_excess) return;
    }
    for (u32 i = 0; i < units.size(); ++i) slots_[slot_of_[units[i]] = {first.index + i}] = new_slots_[i];
    for (const auto& [range, slot] : new_ends_) ends_[range].slot = slot;
    if (first.index == 0) live_in_ = live;
    excess_ = excess_ - old_excess + new_excess;
  }

 private:
  struct Counted {
    SUnitId unit;
    PressureSets live_after;
    u64 excess = 0;
  };

  struct End {
    Slot slot;
    u32 seen_in_try = 0;
  };

  const ScheduleDag* dag_;
  PressureSets limit_;
  Table<Slot, Counted> slots_;
  Table<SUnitId, Slot> slot_of_;
  Table<RangeId, End> ends_;
  PressureSets live_in_;
  u64 excess_ = 0;

  u32 tries_ = 0;
  std::vector<Counted> new_slots_;
  std::vector<std::pair<RangeId, Slot>> new_ends_;
};

}  // namespace regbudget::detail
