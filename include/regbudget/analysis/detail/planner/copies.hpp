// The copies of a trial by value and position. An estimate adds and removes them without rewriting the function.
#pragma once

#include <map>
#include <regbudget/analysis/detail/planner/trial.hpp>

namespace regbudget::detail {

// A remat, and the value of the trial that it defines.
struct Copy {
  Remat remat;
  TrialValue value;
};

constexpr Copy copy_of(const Move& move) { return {remat_of(move), {move.copy.index}}; }

class Copies {
 public:
  Copies(const RematAnalysis& remat_info, const Trial& trial) : remat_info_(&remat_info) {
    for (const Move& move : trial.moves()) add(copy_of(move));
  }

  [[nodiscard]] bool contains(const Remat& remat) const { return copies_.contains(key(remat)); }
  // Does nothing if the remat has a copy already.
  void add(const Copy& copy) { copies_.try_emplace(key(copy.remat), copy); }
  void remove(const Remat& remat) { copies_.erase(key(remat)); }

  // The last copy of `value` in the block of `position`, up to there; or null.
  [[nodiscard]] const Copy* latest(ValueId value, InstructionId position) const {
    const auto later = copies_.upper_bound(pair_key(value, position));
    if (later == copies_.begin()) return nullptr;
    const Copy& copy = std::prev(later)->second;
    const bool is_near =
        copy.remat.value == value && remat_info_->block_of(copy.remat.position) == remat_info_->block_of(position);
    return is_near ? &copy : nullptr;
  }

 private:
  using Key = PairKey<ValueId, InstructionId>;

  static Key key(const Remat& remat) { return pair_key(remat.value, remat.position); }

  const RematAnalysis* remat_info_;
  std::map<Key, Copy> copies_;
};

}  // namespace regbudget::detail
