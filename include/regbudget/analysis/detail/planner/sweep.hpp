// One round of the planner: cuts for every instruction that is over, without analysing anything again.
//
// Idea: go down the function with the live values in a heap, by their cost for each register. Where the estimated
// pressure is over, take options from the top until it is not. An option's changes count for the instructions after.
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
        liveness_(&trial.liveness),
        gauge_(gauge),
        scalar_(scalar),
        risk_(risk),
        candidates_(liveness_->function().values().size()),
        steps_(u64{liveness_->function().instructions().size()} + 1) {}

  // How far over `point` must stay, whatever is done elsewhere.
  u32 least_over(InstructionId point) && {
    offer_live_values(point);
    return relieve(point, 0);
  }

  // Cuts that should leave no instruction more than `level` over.
  Cuts cuts_for(u32 level) && {
    for (const InstructionId id : liveness_->function().instructions()) {
      for (std::size_t kind = 0; kind < shift_.size(); ++kind) shift_[kind] += steps_[id.index][kind];
      if (gauge_.over(estimate(id), scalar_) <= level) continue;
      offer_live_values(id);
      relieve(id, level);
    }
    return std::move(cuts_);
  }

 private:
  using ByKind = std::array<int, 4>;

  struct Candidate {
    double price = 0;
    u32 patience = 0;
    u32 turns_to_skip = 0;
    bool queued = false;
  };

  [[nodiscard]] Pressure estimate(InstructionId id) const {
    const Pressure now = liveness_->pressure(id);
    const auto shifted = [&](auto count, RegisterKind kind) {
      return decltype(count){greater<std::int64_t>(std::int64_t{count.value()} + shift_[static_cast<u8>(kind)], 0)};
    };
    using enum RegisterKind;
    return {shifted(now.sgprs, sgpr), shifted(now.vgprs, vgpr), shifted(now.agprs, agpr), shifted(now.avgprs, avgpr)};
  }

  void offer(u32 value) {
    Candidate& candidate = candidates_[value];
    if (candidate.queued || !finder_.may_move(value) ||
        (liveness_->function().value({value}).kind == RegisterKind::sgpr) != scalar_)
      return;
    if (candidate.turns_to_skip > 0) {
      --candidate.turns_to_skip;
      return;
    }
    candidate.queued = true;
    heap_.emplace(candidate.price, value);
  }

  // Brings the heap from the last instruction that was over down to `point`. Values that have died drop out later.
  void offer_live_values(InstructionId point) {
    const BlockId block = liveness_->function().instruction(point).block;
    const Region region = liveness_->function().instructions(block);
    if (offered_ <= region.first) {
      offered_ = region.first;
      for (const LiveParts& live : liveness_->live_in(block)) offer(live.value.index);
    } else {
      // Those of the last such instruction were needed there, and may not be here.
      --offered_.index;
    }
    for (; offered_ <= point; ++offered_.index) {
      for (const Access& access : accesses(*liveness_, offered_)) offer(access.value);
    }
  }

  [[nodiscard]] bool is_touched(u32 value, InstructionId point) const {
    const std::span<const Access> here = accesses(*liveness_, point);
    return std::any_of(here.begin(), here.end(), [&](const Access& access) { return access.value == value; });
  }

  // The registers that `option` frees at `point`, or 0 if it would do harm elsewhere.
  u32 gain(const Option& option, InstructionId point, const Pressure& here) {
    if (risk_ == Risk::zero && (!option.extends.empty() || is_touched(option.value, point))) return 0;
    const Function& function = liveness_->function();
    int freed = 0;
    u32 scalar_inputs = 0;
    u32 other_inputs = 0;
    for (const LiveParts& input : option.extends) {
      (!scalar_ && function.value(input.value).kind == RegisterKind::sgpr ? scalar_inputs : other_inputs) +=
          input.parts.register_count();
    }
    if (risk_ == Risk::even && other_inputs > divide_up(function.value({option.value}).bits, 32)) return 0;
    for (const Change& change : option.changes) {
      if (change.from >= change.to) continue;
      if (!scalar_ && change.kind == RegisterKind::sgpr) {
        if (!scalar_room_) scalar_room_.emplace(gauge_.scalar_room(*liveness_));
        if (scalar_room_->least(change.from, change.to) < static_cast<int>(scalar_inputs)) return 0;
      }
      if (change.from <= point.index && point.index < change.to && gauge_.saving_helps(here, change.kind, scalar_))
        freed -= change.registers;
    }
    return static_cast<u32>(greater(freed, 0));
  }

  void take(const Option& option, InstructionId point) {
    finder_.take(option);
    cuts_.insert(cuts_.end(), option.cuts.begin(), option.cuts.end());
    for (const Change& change : option.changes) {
      if (change.from >= change.to) continue;
      if (!scalar_ && change.kind == RegisterKind::sgpr) scalar_room_->add(change.from, change.to, -change.registers);
      if (change.to <= point.index) continue;
      const u8 kind = static_cast<u8>(change.kind);
      (change.from <= point.index ? shift_ : steps_[change.from])[kind] += change.registers;
      steps_[change.to][kind] -= change.registers;
    }
  }

  // Takes the best option for `value`, unless its price has risen above that of the next in the heap.
  void consider(u32 value, InstructionId point, u32 needed) {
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
  u32 relieve(InstructionId point, u32 level) {
    for (;;) {
      const u32 now = gauge_.over(estimate(point), scalar_);
      if (now <= level || heap_.empty()) return now;
      const u32 value = heap_.top().second;
      heap_.pop();
      candidates_[value].queued = false;
      if (finder_.lives_after(value, point) && finder_.may_move(value)) consider(value, point, now - level);
    }
  }

  OptionFinder finder_;
  const Liveness* liveness_;
  Gauge gauge_;
  bool scalar_;
  Risk risk_;
  std::vector<Candidate> candidates_;
  std::priority_queue<std::pair<double, u32>, std::vector<std::pair<double, u32>>, std::greater<>> heap_;
  InstructionId offered_;
  // What the options taken change at the current instruction, and how that changes at each later one.
  ByKind shift_{};
  std::vector<ByKind> steps_;
  std::optional<RangeMin> scalar_room_;
  Cuts cuts_;
};

}  // namespace regbudget::detail
