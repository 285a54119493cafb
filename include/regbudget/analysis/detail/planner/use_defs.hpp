// The uses and definitions of each value of a trial, and from them its liveness at any instruction.
//
// Idea: the live parts of a value change only at its uses and definitions, so a search of their list finds them.
// Invariant: a list is in program order. Its live parts are filled in when it is first asked for.
// Cost: one pass over the operands, and then a binary search for each query.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/planner/trial.hpp>
#include <utility>

namespace regbudget::detail {

// An instruction that reads or writes a value, and the parts that are live on each side of it.
struct UseDef {
  TrialInst inst{};
  const Access* access = nullptr;
  u64 before = 0;
  u64 after = 0;
};

class UseDefLists {
 public:
  explicit UseDefLists(const Trial& trial) : trial_(&trial), complete_(trial.values().size()) {
    const Lists<Access>& accesses = access_lists(trial.liveness());
    TrialInst inst;
    const auto use_def = [&](const Access& access) {
      while (accesses.start(inst.index + 1) <= &access - accesses.all().data()) inst = next_of(inst);
      return UseDef{inst, &access};
    };
    lists_ = {trial.values().size(), accesses.all(), [](const Access& access) { return access.value; }, use_def};
  }

  std::span<const UseDef> in(TrialValue value, TrialRange insts) {
    const std::span<UseDef> all = lists_[value.index];
    if (!complete_[value]) add_live_parts(value, all);
    const auto before = [](TrialInst end) { return [end](const UseDef& use_def) { return use_def.inst < end; }; };
    const auto first = std::partition_point(all.begin(), all.end(), before(insts.first));
    return {first, std::partition_point(first, all.end(), before(insts.last))};
  }

  // What is live in `block` just before `inst`, which may be the block's end.
  u64 live_before(TrialValue value, BlockId block, TrialInst inst) {
    const std::span<const UseDef> later = in(value, {inst, trial_->insts(block).last});
    return later.empty() ? trial_->live_out(value, block) : later.front().before;
  }

 private:
  void add_live_parts(TrialValue value, std::span<UseDef> use_defs) {
    complete_[value] = true;
    Maybe<BlockId> block;
    u64 live = 0;
    for (std::size_t i = use_defs.size(); i-- > 0;) {
      const BlockId here = trial_->block_of(use_defs[i].inst);
      if (std::exchange(block, here) != here) live = trial_->live_out(value, here);
      use_defs[i].after = live;
      use_defs[i].before = live = detail::live_before(*use_defs[i].access, live);
    }
  }

  const Trial* trial_;
  Lists<UseDef> lists_;
  Table<TrialValue, bool> complete_;
};

}  // namespace regbudget::detail
