// One round of the planner: cuts for every step that is over, without analysing anything again.
//
// Idea: go down the function with the live values in a heap, by their cost for each register. Where the estimated
// pressure is over, take options from the top until it is not. An option's changes count for the steps after.
// Invariant: the heap holds each value's last known price. A price is worked out again only at the top of the heap,
// and a value that had no useful option sits out twice as many turns each time.
// Cost: the live sets and accesses of the blocks that are over, times a logarithm.
#pragma once

#include <array>
#include <optional>
#include <queue>
#include <regbudget/analysis/detail/planner/gauge.hpp>
#include <regbudget/analysis/detail/planner/options.hpp>
#include <utility>
#include <vector>

namespace regbudget::detail {

// How many registers of inputs an option may keep alive elsewhere: any number, as many as it frees, or none.
enum class Risk : u8 { any, even, zero };

class Sweep {
 public:
  Sweep(OptionFinder finder, const Trial& trial, const Gauge& gauge, bool scalar, Risk risk)
      : finder_(std::move(finder)),
        trial_(&trial),
        gauge_(gauge),
        scalar_(scalar),
        risk_(risk),
        candidates_(trial.values().size()),
        shift_changes_(u64{trial.steps().size()} + 1) {}

  // How far over `point` must stay, whatever is done elsewhere.
  u32 least_over(Step point) && {
    offer_live_values(point);
    return relieve(point, 0);
  }

  // Cuts that should leave no step more than `level` over.
  Cuts cuts_for(u32 level) && {
    for (const Step step : trial_->steps()) {
      for (std::size_t kind = 0; kind < shift_.size(); ++kind) shift_[kind] += shift_changes_[step][kind];
      if (gauge_.over(estimate(step), scalar_) <= level) continue;
      offer_live_values(step);
      relieve(step, level);
    }
    return std::move(cuts_);
  }

 private:
  using ByKind = std::array<int, 4>;
  using Priced = std::pair<double, TrialValue>;

  struct Candidate {
    double price = 0;
    u32 patience = 0;
    u32 turns_to_skip = 0;
    bool queued = false;
  };

  [[nodiscard]] Pressure estimate(Step step) const {
    const Pressure now = trial_->pressure(step);
    const auto shifted = [&](auto count, RegisterKind kind) {
      return decltype(count){greater<std::int64_t>(std::int64_t{count.value()} + shift_[static_cast<u8>(kind)], 0)};
    };
    using enum RegisterKind;
    return {shifted(now.sgprs, sgpr), shifted(now.vgprs, vgpr), shifted(now.agprs, agpr), shifted(now.avgprs, avgpr)};
  }

  void offer(TrialValue value) {
    Candidate& candidate = candidates_[value];
    if (candidate.queued || !finder_.may_move(value) || (trial_->value(value).kind == RegisterKind::sgpr) != scalar_)
      return;
    if (candidate.turns_to_skip > 0) {
      --candidate.turns_to_skip;
      return;
    }
    candidate.queued = true;
    heap_.emplace(candidate.price, value);
  }

  // Brings the heap from the last step that was over down to `point`. Values that have died drop out later.
  void offer_live_values(Step point) {
    const BlockId block = trial_->block_of(point);
    const Step top = trial_->steps(block).first;
    if (offered_ <= top) {
      offered_ = top;
      trial_->each_live_in(block, [&](TrialValue value) { offer(value); });
    } else {
      // Those of the last such step were needed there, and may not be here.
      offered_ = previous_of(offered_);
    }
    for (; offered_ <= point; offered_ = next_of(offered_)) {
      for (const Access& access : trial_->accesses(offered_)) offer(accessed(access));
    }
  }

  [[nodiscard]] bool is_touched(TrialValue value, Step point) const {
    const std::span<const Access> here = trial_->accesses(point);
    return std::any_of(here.begin(), here.end(), [&](const Access& access) { return accessed(access) == value; });
  }

  // The registers that `option` frees at `point`, or 0 if it would do harm elsewhere.
  u32 gain(const Option& option, Step point, const Pressure& here) {
    if (risk_ == Risk::zero && (!option.extends.empty() || is_touched(option.value, point))) return 0;
    int freed = 0;
    u32 scalar_inputs = 0;
    u32 other_inputs = 0;
    for (const TrialParts& input : option.extends) {
      (!scalar_ && trial_->value(input.value).kind == RegisterKind::sgpr ? scalar_inputs : other_inputs) +=
          input.parts.register_count();
    }
    if (risk_ == Risk::even && other_inputs > divide_up(trial_->value(option.value).bits, 32)) return 0;
    for (const Change& change : option.changes) {
      if (change.steps.empty()) continue;
      if (!scalar_ && change.kind == RegisterKind::sgpr) {
        if (!scalar_room_) scalar_room_.emplace(gauge_.scalar_room(*trial_));
        if (scalar_room_->least(change.steps) < static_cast<int>(scalar_inputs)) return 0;
      }
      if (change.steps.contains(point) && gauge_.saving_helps(here, change.kind, scalar_)) freed -= change.registers;
    }
    return static_cast<u32>(greater(freed, 0));
  }

  void take(const Option& option, Step point) {
    finder_.take(option);
    cuts_.insert(cuts_.end(), option.cuts.begin(), option.cuts.end());
    for (const Change& change : option.changes) {
      if (change.steps.empty()) continue;
      if (!scalar_ && change.kind == RegisterKind::sgpr) scalar_room_->add(change.steps, -change.registers);
      if (change.steps.last <= point) continue;
      const u8 kind = static_cast<u8>(change.kind);
      (change.steps.first <= point ? shift_ : shift_changes_[change.steps.first])[kind] += change.registers;
      shift_changes_[change.steps.last][kind] -= change.registers;
    }
  }

  // Takes the best option for `value`, unless its price has risen above that of the next in the heap.
  void consider(TrialValue value, Step point, u32 needed) {
    Candidate& candidate = candidates_[value];
    const std::vector<Option> options = finder_.find(value, point);
    const Pressure here = estimate(point);
    const Option* best = nullptr;
    for (const Option& option : options) {
      const u32 freed = gain(option, point, here);
      if (freed == 0 || (best != nullptr && option.cost / lesser(freed, needed) >= candidate.price)) continue;
      best = &option;
      candidate.price = option.cost / lesser(freed, needed);
    }
    if (best == nullptr) {
      if (options.front().hindrance != Hindrance::needed_here || !options.front().cuts.empty())
        candidate.turns_to_skip = std::exchange(candidate.patience, (2 * candidate.patience) + 1);
    } else if (!heap_.empty() && candidate.price > heap_.top().first) {
      candidate.queued = true;
      heap_.emplace(candidate.price, value);
    } else {
      take(*best, point);
      candidate = {};
    }
  }

  // Returns how far over `point` still is.
  u32 relieve(Step point, u32 level) {
    for (;;) {
      const u32 now = gauge_.over(estimate(point), scalar_);
      if (now <= level || heap_.empty()) return now;
      const TrialValue value = heap_.top().second;
      heap_.pop();
      candidates_[value].queued = false;
      if (finder_.lives_after(value, point) && finder_.may_move(value)) consider(value, point, now - level);
    }
  }

  OptionFinder finder_;
  const Trial* trial_;
  Gauge gauge_;
  bool scalar_;
  Risk risk_;
  Table<TrialValue, Candidate> candidates_;
  std::priority_queue<Priced, std::vector<Priced>, std::greater<>> heap_;
  Step offered_;
  // What the options taken change at the current step, and how that changes at each later one.
  ByKind shift_{};
  Table<Step, ByKind> shift_changes_;
  std::optional<RangeMin> scalar_room_;
  Cuts cuts_;
};

}  // namespace regbudget::detail
