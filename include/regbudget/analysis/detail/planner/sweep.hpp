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
#include <regbudget/analysis/detail/planner/groups.hpp>
#include <regbudget/analysis/detail/planner/options.hpp>
#include <utility>
#include <vector>

namespace regbudget::detail {

// How many registers of inputs an option may keep alive elsewhere: any number, as many as it frees, or none. With
// `shared` it may also gain nothing at the step itself, if other options that need the same inputs make up for that.
enum class Risk : u8 { shared, any, even, zero };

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

  bool does_harm(const Option& option, Step point) {
    if (risk_ == Risk::zero && (!option.extends.empty() || is_touched(option.value, point))) return true;
    u32 scalar_inputs = 0;
    u32 other_inputs = 0;
    for (const TrialParts& input : option.extends) {
      (!scalar_ && trial_->value(input.value).kind == RegisterKind::sgpr ? scalar_inputs : other_inputs) +=
          input.parts.register_count();
    }
    if (risk_ == Risk::even && other_inputs > divide_up(trial_->value(option.value).bits, 32)) return true;
    return std::any_of(option.changes.begin(), option.changes.end(), [&](const Change& change) {
      if (scalar_ || change.kind != RegisterKind::sgpr) return false;
      if (!scalar_room_) scalar_room_.emplace(gauge_.scalar_room(*trial_));
      return scalar_room_->least(change.steps) < static_cast<int>(scalar_inputs);
    });
  }

  [[nodiscard]] bool counts(RegisterKind kind, Steps steps, Step point, const Pressure& here) const {
    return steps.contains(point) && gauge_.saving_helps(here, kind, scalar_);
  }

  // The registers that `option` frees at `point`, or 0 if it would do harm elsewhere.
  u32 gain(const Option& option, Step point, const Pressure& here) {
    if (does_harm(option, point)) return 0;
    int freed = 0;
    for (const Change& change : option.changes) {
      if (counts(change.kind, change.steps, point, here)) freed -= change.registers;
    }
    return static_cast<u32>(greater(freed, 0));
  }

  void take(const Option& option, Step point) {
    finder_.take(option);
    candidates_[option.value] = {};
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
      if (risk_ == Risk::shared && !options.front().extensions.empty()) waiting_.push_back(value);
      if (options.front().hindrance != Hindrance::needed_here || !options.front().cuts.empty())
        candidate.turns_to_skip = std::exchange(candidate.patience, (2 * candidate.patience) + 1);
    } else if (!heap_.empty() && candidate.price > heap_.top().first) {
      candidate.queued = true;
      heap_.emplace(candidate.price, value);
    } else {
      take(*best, point);
    }
  }

  // The option that recomputes no input, if it is still open.
  std::optional<Option> plain_option(TrialValue value, Step point) {
    if (!finder_.lives_after(value, point)) return {};
    Option option = std::move(finder_.find(value, point).front());
    if (option.cuts.empty() || does_harm(option, point)) return {};
    return option;
  }

  [[nodiscard]] Member as_member(const Option& option, Step point, const Pressure& here) const {
    Member member{option.value, option.cost};
    for (const Change& change : option.changes) {
      if (change.registers < 0 && counts(change.kind, change.steps, point, here))
        member.freed += static_cast<u32>(-change.registers);
    }
    for (const Extension& more : option.extensions) {
      if (counts(trial_->value(more.input.value).kind, more.steps, point, here)) member.inputs.push_back(more.input);
    }
    return member;
  }

  // Takes options that gain nothing alone, as long as `point` is over. The rest of their groups return to the heap.
  void take_groups(Step point, u32 level) {
    std::sort(waiting_.begin(), waiting_.end());
    waiting_.erase(std::unique(waiting_.begin(), waiting_.end()), waiting_.end());
    const Pressure here = estimate(point);
    std::vector<Member> members;
    for (const TrialValue value : std::exchange(waiting_, {})) {
      const std::optional<Option> option = plain_option(value, point);
      if (!option) continue;
      Member member = as_member(*option, point, here);
      if (member.freed == 0) continue;
      if (!member.inputs.empty()) {
        members.push_back(std::move(member));
      } else if (gauge_.over(estimate(point), scalar_) > level) {
        // An option that was taken since has paid for its inputs.
        take(*option, point);
      } else {
        offer_afresh(value);
      }
    }
    for (const Member& member : paying_groups(std::move(members))) {
      if (gauge_.over(estimate(point), scalar_) <= level) {
        offer_afresh(member.value);
      } else if (const std::optional<Option> option = plain_option(member.value, point)) {
        take(*option, point);
      }
    }
  }

  void offer_afresh(TrialValue value) {
    candidates_[value] = {};
    offer(value);
  }

  // Returns how far over `point` still is.
  u32 relieve(Step point, u32 level) {
    for (;;) {
      const u32 now = gauge_.over(estimate(point), scalar_);
      if (now <= level || (heap_.empty() && waiting_.empty())) return now;
      if (heap_.empty()) {
        take_groups(point, level);
        continue;
      }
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
  // Values whose inputs took all that they freed.
  std::vector<TrialValue> waiting_;
  // What the options taken change at the current step, and how that changes at each later one.
  ByKind shift_{};
  Table<Step, ByKind> shift_changes_;
  std::optional<RangeMin> scalar_room_;
  Cuts cuts_;
};

}  // namespace regbudget::detail
