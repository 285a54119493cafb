// One round of the planner: chooses remats for every instruction with excess pressure, with no new liveness analysis.
//
// Idea: walk down the function with the live values in a heap, ordered by price, which is the cost for each register
// freed. Where the estimated pressure has an excess, take the cheapest candidates until it has none.
// Invariant: the heap holds each value's last known price, which is updated only at the top. A value that had no useful
// candidate backs off exponentially.
// Cost: the live sets and operands of the blocks with an excess, times a logarithm.
#pragma once

#include <array>
#include <optional>
#include <queue>
#include <regbudget/analysis/detail/planner/candidates.hpp>
#include <regbudget/analysis/detail/planner/groups.hpp>
#include <regbudget/analysis/detail/planner/pressure_limit.hpp>
#include <utility>
#include <vector>

namespace regbudget::detail {

// How many registers of inputs a candidate may extend: `any` number, as many as it frees (`even`), or `zero`. `shared`
// is `any`, and also takes candidates that gain only as a group.
enum class InputGrowth : u8 { shared, any, even, zero };

class Sweep {
 public:
  Sweep(CandidateFinder finder, const Trial& trial, const PressureLimit& limit, File file, InputGrowth growth)
      : finder_(std::move(finder)),
        trial_(&trial),
        limit_(limit),
        file_(file),
        growth_(growth),
        entries_(trial.values().size()),
        shift_changes_(u64{trial.insts().size()} + 1) {}

  // The least excess that remats can reach at `point`.
  u32 least_excess(TrialInst point) && {
    enqueue_live_values(point);
    return reduce(point, 0);
  }

  // Remats that should leave no instruction an excess above `level`.
  Remats remats_for(u32 level) && {
    for (const TrialInst inst : trial_->insts()) {
      for (std::size_t kind = 0; kind < shift_.size(); ++kind) shift_[kind] += shift_changes_[inst][kind];
      if (limit_.excess_of(estimate(inst), file_) <= level) continue;
      enqueue_live_values(inst);
      reduce(inst, level);
    }
    return std::move(remats_);
  }

 private:
  using ByKind = std::array<int, 4>;
  using Priced = std::pair<double, TrialValue>;

  struct QueueEntry {
    double price = 0;
    u32 backoff = 0;
    u32 turns_to_skip = 0;
    bool queued = false;
  };

  [[nodiscard]] Pressure estimate(TrialInst inst) const {
    const Pressure now = trial_->pressure(inst);
    const auto shifted = [&](auto count, RegisterKind kind) {
      return decltype(count){greater<std::int64_t>(std::int64_t{count.value()} + shift_[static_cast<u8>(kind)], 0)};
    };
    using enum RegisterKind;
    return {shifted(now.sgprs, sgpr), shifted(now.vgprs, vgpr), shifted(now.agprs, agpr), shifted(now.avgprs, avgpr)};
  }

  void enqueue(TrialValue value) {
    QueueEntry& entry = entries_[value];
    if (entry.queued || !finder_.may_move(value) || file_of(trial_->value(value).kind) != file_) return;
    if (entry.turns_to_skip > 0) {
      --entry.turns_to_skip;
      return;
    }
    entry.queued = true;
    heap_.emplace(entry.price, value);
  }

  // Adds the values that have become live since the last call. Those that have died drop out at the top of the heap.
  void enqueue_live_values(TrialInst point) {
    const BlockId block = trial_->block_of(point);
    const TrialInst top = trial_->insts(block).first;
    if (enqueued_ <= top) {
      enqueued_ = top;
      trial_->each_live_in(block, [&](TrialValue value) { enqueue(value); });
    } else {
      // The operands of the last point could not move there, but may here.
      enqueued_ = previous_of(enqueued_);
    }
    for (; enqueued_ <= point; enqueued_ = next_of(enqueued_)) {
      for (const Access& access : trial_->accesses(enqueued_)) enqueue(accessed(access));
    }
  }

  [[nodiscard]] bool is_accessed(TrialValue value, TrialInst point) const {
    const std::span<const Access> here = trial_->accesses(point);
    return std::any_of(here.begin(), here.end(), [&](const Access& access) { return accessed(access) == value; });
  }

  bool does_harm(const Candidate& candidate, TrialInst point) {
    if (growth_ == InputGrowth::zero && (!candidate.extends.empty() || is_accessed(candidate.value, point)))
      return true;
    u32 scalar_inputs = 0;
    u32 other_inputs = 0;
    for (const TrialParts& input : candidate.extends) {
      (file_ == File::vector && trial_->value(input.value).kind == RegisterKind::sgpr ? scalar_inputs : other_inputs) +=
          input.parts.register_count();
    }
    if (growth_ == InputGrowth::even && other_inputs > divide_up(trial_->value(candidate.value).bits, 32)) return true;
    return std::any_of(candidate.changes.begin(), candidate.changes.end(), [&](const PressureChange& change) {
      if (file_ == File::scalar || change.kind != RegisterKind::sgpr) return false;
      if (!scalar_slack_) scalar_slack_.emplace(limit_.scalar_slack(*trial_));
      return scalar_slack_->least(change.insts) < static_cast<int>(scalar_inputs);
    });
  }

  [[nodiscard]] bool counts(RegisterKind kind, TrialRange insts, TrialInst point, const Pressure& here) const {
    return insts.contains(point) && limit_.saving_helps(here, kind, file_);
  }

  // The registers that `candidate` frees at `point`, or 0 if it would do harm elsewhere.
  u32 gain(const Candidate& candidate, TrialInst point, const Pressure& here) {
    if (does_harm(candidate, point)) return 0;
    int freed = 0;
    for (const PressureChange& change : candidate.changes) {
      if (counts(change.kind, change.insts, point, here)) freed -= change.registers;
    }
    return static_cast<u32>(greater(freed, 0));
  }

  void take(const Candidate& candidate, TrialInst point) {
    finder_.take(candidate);
    entries_[candidate.value] = {};
    remats_.insert(remats_.end(), candidate.remats.begin(), candidate.remats.end());
    for (const PressureChange& change : candidate.changes) {
      if (change.insts.empty()) continue;
      if (file_ == File::vector && change.kind == RegisterKind::sgpr)
        scalar_slack_->add(change.insts, -change.registers);
      if (change.insts.last <= point) continue;
      const u8 kind = static_cast<u8>(change.kind);
      (change.insts.first <= point ? shift_ : shift_changes_[change.insts.first])[kind] += change.registers;
      shift_changes_[change.insts.last][kind] -= change.registers;
    }
  }

  // Takes the best candidate for `value`, unless its price has risen above that of the next in the heap.
  void consider(TrialValue value, TrialInst point, u32 needed) {
    QueueEntry& entry = entries_[value];
    const std::vector<Candidate> candidates = finder_.find(value, point);
    const Pressure here = estimate(point);
    const Candidate* best = nullptr;
    for (const Candidate& candidate : candidates) {
      const u32 freed = gain(candidate, point, here);
      if (freed == 0 || (best != nullptr && candidate.cost / lesser(freed, needed) >= entry.price)) continue;
      best = &candidate;
      entry.price = candidate.cost / lesser(freed, needed);
    }
    if (best == nullptr) {
      if (growth_ == InputGrowth::shared && !candidates.front().extensions.empty()) waiting_.push_back(value);
      if (candidates.front().hindrance != Hindrance::needed_here || !candidates.front().remats.empty())
        entry.turns_to_skip = std::exchange(entry.backoff, (2 * entry.backoff) + 1);
    } else if (!heap_.empty() && entry.price > heap_.top().first) {
      entry.queued = true;
      heap_.emplace(entry.price, value);
    } else {
      take(*best, point);
    }
  }

  // The candidate that rematerializes no input, if it is still possible and harmless.
  std::optional<Candidate> plain_candidate(TrialValue value, TrialInst point) {
    if (!finder_.lives_after(value, point)) return {};
    Candidate candidate = std::move(finder_.find(value, point).front());
    if (candidate.remats.empty() || does_harm(candidate, point)) return {};
    return candidate;
  }

  [[nodiscard]] GroupMember as_member(const Candidate& candidate, TrialInst point, const Pressure& here) const {
    GroupMember member{candidate.value, candidate.cost};
    for (const PressureChange& change : candidate.changes) {
      if (change.registers < 0 && counts(change.kind, change.insts, point, here))
        member.freed += static_cast<u32>(-change.registers);
    }
    for (const Extension& more : candidate.extensions) {
      if (counts(trial_->value(more.input.value).kind, more.insts, point, here)) member.inputs.push_back(more.input);
    }
    return member;
  }

  // Takes candidates that gain nothing alone, until the excess at `point` is `level`. The others return to the heap.
  void take_groups(TrialInst point, u32 level) {
    std::sort(waiting_.begin(), waiting_.end());
    waiting_.erase(std::unique(waiting_.begin(), waiting_.end()), waiting_.end());
    const Pressure here = estimate(point);
    std::vector<GroupMember> members;
    for (const TrialValue value : std::exchange(waiting_, {})) {
      const std::optional<Candidate> candidate = plain_candidate(value, point);
      if (!candidate) continue;
      GroupMember member = as_member(*candidate, point, here);
      if (member.freed == 0) continue;
      if (!member.inputs.empty()) {
        members.push_back(std::move(member));
      } else if (limit_.excess_of(estimate(point), file_) > level) {
        // A candidate that was taken since has extended its inputs already.
        take(*candidate, point);
      } else {
        enqueue_afresh(value);
      }
    }
    for (const GroupMember& member : profitable_groups(std::move(members))) {
      if (limit_.excess_of(estimate(point), file_) <= level) {
        enqueue_afresh(member.value);
      } else if (const std::optional<Candidate> candidate = plain_candidate(member.value, point)) {
        take(*candidate, point);
      }
    }
  }

  void enqueue_afresh(TrialValue value) {
    entries_[value] = {};
    enqueue(value);
  }

  // Takes candidates until the excess at `point` is `level`, or none is left. Returns the excess.
  u32 reduce(TrialInst point, u32 level) {
    for (;;) {
      const u32 now = limit_.excess_of(estimate(point), file_);
      if (now <= level || (heap_.empty() && waiting_.empty())) return now;
      if (heap_.empty()) {
        take_groups(point, level);
        continue;
      }
      const TrialValue value = heap_.top().second;
      heap_.pop();
      entries_[value].queued = false;
      if (finder_.lives_after(value, point) && finder_.may_move(value)) consider(value, point, now - level);
    }
  }

  CandidateFinder finder_;
  const Trial* trial_;
  PressureLimit limit_;
  File file_;
  InputGrowth growth_;
  Table<TrialValue, QueueEntry> entries_;
  std::priority_queue<Priced, std::vector<Priced>, std::greater<>> heap_;
  TrialInst enqueued_;
  // Values whose inputs would take as many registers as they free. They may still gain as a group.
  std::vector<TrialValue> waiting_;
  // The pressure change from the taken candidates at the current instruction, and its difference at each later one.
  ByKind shift_{};
  Table<TrialInst, ByKind> shift_changes_;
  std::optional<RangeMin> scalar_slack_;
  Remats remats_;
};

}  // namespace regbudget::detail
