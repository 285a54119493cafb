// Where each value of a trial is live.
//
// Idea: list the steps that touch each value. What is live of it changes only at those, so a search of the list tells.
// Invariant: a list is in the order of the steps, and has its live parts from the first time that it is asked for.
// Cost: one pass over the accesses, and then a binary search for each question.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/planner/trial.hpp>
#include <utility>

namespace regbudget::detail {

// A step that reads or writes a value, and the parts that are live on each side of it.
struct Touch {
  Step step{};
  const Access* access = nullptr;
  u64 before = 0;
  u64 after = 0;
};

class Touches {
 public:
  explicit Touches(const Trial& trial) : trial_(&trial), complete_(trial.values().size()) {
    const Lists<Access>& accesses = access_lists(trial.liveness());
    Step step;
    const auto touch = [&](const Access& access) {
      while (accesses.start(step.index + 1) <= &access - accesses.all().data()) step = next_of(step);
      return Touch{step, &access};
    };
    lists_ = {trial.values().size(), accesses.all(), [](const Access& access) { return access.value; }, touch};
  }

  std::span<const Touch> in(TrialValue value, Steps steps) {
    const std::span<Touch> all = lists_[value.index];
    if (!complete_[value]) add_live_parts(value, all);
    const auto before = [](Step end) { return [end](const Touch& touch) { return touch.step < end; }; };
    const auto first = std::partition_point(all.begin(), all.end(), before(steps.first));
    return {first, std::partition_point(first, all.end(), before(steps.last))};
  }

  // What is live in `block` just before `step`, which may be the block's end.
  u64 live_before(TrialValue value, BlockId block, Step step) {
    const std::span<const Touch> later = in(value, {step, trial_->steps(block).last});
    return later.empty() ? trial_->live_out(value, block) : later.front().before;
  }

 private:
  void add_live_parts(TrialValue value, std::span<Touch> touches) {
    complete_[value] = true;
    Maybe<BlockId> block;
    u64 live = 0;
    for (std::size_t i = touches.size(); i-- > 0;) {
      const BlockId here = trial_->block_of(touches[i].step);
      if (std::exchange(block, here) != here) live = trial_->live_out(value, here);
      touches[i].after = live;
      touches[i].before = live = detail::live_before(*touches[i].access, live);
    }
  }

  const Trial* trial_;
  Lists<Touch> lists_;
  Table<TrialValue, bool> complete_;
};

}  // namespace regbudget::detail
