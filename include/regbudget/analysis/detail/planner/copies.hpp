// The copies of a trial by value and position, as an estimate adds and removes them.
#pragma once

#include <map>
#include <regbudget/analysis/detail/planner/trial.hpp>

namespace regbudget::detail {

// A cut, and the value of the trial that it defines.
struct Copy {
  Cut cut;
  TrialValue value;
};

constexpr Copy copy_of(const Move& move) { return {cut_of(move), {move.copy.index}}; }

class Copies {
 public:
  Copies(const Recipes& recipes, const Trial& trial) : recipes_(&recipes) {
    for (const Move& move : trial.moves()) add(copy_of(move));
  }

  [[nodiscard]] bool contains(const Cut& cut) const { return copies_.contains(key(cut)); }
  // A cut that has a copy keeps it.
  void add(const Copy& copy) { copies_.try_emplace(key(copy.cut), copy); }
  void remove(const Cut& cut) { copies_.erase(key(cut)); }

  // The last copy of `value` in the block of `position`, up to there; or null.
  [[nodiscard]] const Copy* latest(ValueId value, InstructionId position) const {
    const auto later = copies_.upper_bound(pair_key(value, position));
    if (later == copies_.begin()) return nullptr;
    const Copy& copy = std::prev(later)->second;
    const bool is_near =
        copy.cut.value == value && recipes_->block_of(copy.cut.position) == recipes_->block_of(position);
    return is_near ? &copy : nullptr;
  }

 private:
  using Key = PairKey<ValueId, InstructionId>;

  static Key key(const Cut& cut) { return pair_key(cut.value, cut.position); }

  const Recipes* recipes_;
  std::map<Key, Copy> copies_;
};

}  // namespace regbudget::detail
