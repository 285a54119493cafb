// Estimates which remats a trial can do without, with no new liveness analysis.
//
// Idea: without its copy, a use reads the copy before it, or else the original value, whose live range must then extend
// to that use. Track the slack of every instruction, and drop a remat if the extension fits. The costliest go first.
// Invariant: the estimate gives no credit for inputs that could die earlier, so it errs toward keeping a remat.
// Cost: each extension is walked once. A walk that finds no slack marks its path as a dead end for later ones.
#pragma once

#include <algorithm>
#include <map>
#include <regbudget/analysis/detail/planner/copies.hpp>
#include <regbudget/analysis/detail/planner/slack.hpp>
#include <regbudget/analysis/detail/planner/use_defs.hpp>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace regbudget::detail {

class Pruning {
 public:
  Pruning(const RematAnalysis& remat_info, const Trial& trial, const PressureLimit& limit)
      : remat_info_(&remat_info), trial_(&trial), use_defs_(trial), slack_(trial, limit), copies_(remat_info, trial) {}

  // The remats that can go. Any prefix of the list can go without the rest.
  Remats spare_remats() && {
    Remats spare;
    for (const Move* move : costliest_first()) {
      if (try_drop(copy_of(*move))) spare.push_back(remat_of(*move));
    }
    return spare;
  }

 private:
  using ValueInBlock = PairKey<TrialValue, BlockId>;
  using PendingUseId = Id<struct PendingUseKind>;

  // What is live of one value in one block: on entry, and after the instructions from each key to the next.
  struct BlockLiveRange {
    u64 on_entry = 0;
    std::map<TrialInst, u64> after;

    // Makes a segment begin at `inst`, with no change to what is live.
    auto split_at(TrialInst inst) { return after.try_emplace(inst, std::prev(after.upper_bound(inst))->second).first; }
  };

  static constexpr PendingUseId no_cause{none};
  // A live range with fewer segments is quicker to build again than to keep.
  static constexpr std::size_t keys_worth_keeping = 8;

  // These parts of a value must be live in `block` before `end`. `cause` is the use in a successor that led to it.
  struct PendingUse {
    TrialValue value;
    u64 parts;
    BlockId block;
    TrialInst end;
    PendingUseId cause = no_cause;
  };

  // What one attempt to drop a remat has changed.
  struct UndoLog {
    std::vector<PressureDiff> diffs;
    std::vector<std::pair<u64*, u64>> old_parts;
    std::vector<ValueInBlock> new_ranges;

    void clear() {
      diffs.clear();
      old_parts.clear();
      new_ranges.clear();
    }
  };

  // The moves of one value stay together, and the values go by what all their moves cost for each bit.
  [[nodiscard]] std::vector<const Move*> costliest_first() const {
    Table<ValueId, double> cost_per_bit{remat_info_->function().values().size()};
    std::vector<const Move*> moves;
    for (const Move& move : trial_->moves()) {
      cost_per_bit[move.value] += move.cost / remat_info_->function().value(move.value).bits;
      moves.push_back(&move);
    }
    const auto key = [&](const Move* move) {
      return std::tuple{-cost_per_bit[move->value], move->value, -move->cost, move->before};
    };
    std::sort(moves.begin(), moves.end(), [&](const Move* a, const Move* b) { return key(a) < key(b); });
    return moves;
  }

  // False if that exceeds the limit.
  bool add_pressure(TrialValue value, TrialRange insts, int registers) {
    if (insts.empty() || registers == 0) return true;
    return slack_.take(log_.diffs.emplace_back(PressureDiff{trial_->value(value).kind, insts, registers})) >= 0;
  }

  void make_live(u64& parts, u64 more) { log_.old_parts.emplace_back(&parts, std::exchange(parts, parts | more)); }

  BlockLiveRange& live_range(TrialValue value, BlockId block) {
    const auto [found, is_new] = live_ranges_.try_emplace(pair_key(value, block));
    BlockLiveRange& range = found->second;
    if (!is_new) return range;
    log_.new_ranges.push_back(found->first);
    const TrialRange insts = trial_->insts(block);
    range.after[insts.first] = range.on_entry = trial_->live_in(value, block);
    for (const UseDef& use_def : use_defs_.in(value, insts)) range.after[use_def.inst] = use_def.after;
    range.after[insts.last] = 0;
    return range;
  }

  // What a use of `value` at `position` reads: the latest remaining copy if it is still valid, or else the original.
  [[nodiscard]] TrialValue reaching_value(ValueId value, InstructionId position) const {
    const Copy* copy = copies_.latest(value, position);
    const bool serves =
        copy != nullptr && remat_info_->first_clobber(value, copy->remat.position, position) == position;
    return serves ? copy->value : in_trial(value);
  }

  // Where `value` is defined, if in `block`. If the trial erased that definition, it is where it would be restored.
  Maybe<TrialInst> definition(TrialValue value, BlockId block) {
    const TrialRange insts = trial_->insts(block);
    const std::span<const UseDef> use_defs = use_defs_.in(value, insts);
    if (!use_defs.empty() && use_defs.front().access->written != 0) return use_defs.front().inst;
    if (trial_->is_copy(value)) return {};
    const InstructionId dropped = (*remat_info_)[trial_->original(value)].defs.front();
    if (remat_info_->block_of(dropped) != block) return {};
    const TrialInst following = trial_->inst_at(dropped);
    return following <= insts.first ? insts.first : lesser(previous_of(following), insts.last);
  }

  void use_inputs(TrialValue value, BlockId block) {
    if (trial_->is_copy(value)) return;
    const RematInfo& info = (*remat_info_)[trial_->original(value)];
    const InstructionId position = info.defs.back();
    for (const LiveParts& input : info.inputs) {
      // An input that cannot be rematerialized is live from its definition to the copies, and so here already.
      if ((*remat_info_)[input.value].defs.empty()) continue;
      pending_.add({reaching_value(input.value, position), input.parts.mask, block, trial_->inst_at(position)});
    }
  }

  // Extends a live range backward from a use, and queues the predecessors for the parts that are not live-in yet.
  bool extend_to_use(PendingUseId id) {
    const PendingUse pending = pending_[id];
    BlockLiveRange& range = live_range(pending.value, pending.block);
    const Maybe<TrialInst> def = definition(pending.value, pending.block);
    const auto top = range.split_at(lesser(def.value_or(trial_->insts(pending.block).first), pending.end));
    u64 missing = pending.parts;
    for (auto end = range.split_at(pending.end); end != top && missing != 0; --end) {
      auto& [from, parts] = *std::prev(end);
      missing &= ~parts;
      const u32 added = registers_in(parts | missing) - registers_in(parts);
      if (!add_pressure(pending.value, {from, end->first}, static_cast<int>(added))) return false;
      make_live(parts, missing);
    }
    if (missing != 0 && def) use_inputs(pending.value, pending.block);
    missing &= ~range.on_entry;
    if (missing == 0 || def) return true;
    if (dead_ends_.contains(pair_key(pending.value, pending.block))) return false;
    make_live(range.on_entry, missing);
    for (const Edge& edge : trial_->control_flow().edges_to(pending.block))
      pending_.add({pending.value, missing, edge.from, trial_->insts(edge.from).last, id});
    return true;
  }

  // Works through the queue, which may grow. Returns the first use whose extension exceeds the limit.
  Maybe<PendingUseId> extend_to_uses() {
    for (PendingUseId id; id != pending_.ids().last; id = next_of(id)) {
      if (!extend_to_use(id)) return id;
    }
    return {};
  }

  // Frees the registers of `copy`, and queues a use of the value that replaces it wherever it was live.
  void replace_uses(const Copy& copy) {
    const BlockId block = remat_info_->block_of(copy.remat.position);
    const TrialValue source = reaching_value(copy.remat.value, copy.remat.position);
    const std::map<TrialInst, u64>& live = live_range(copy.value, block).after;
    for (auto from = live.begin(), to = std::next(from); to != live.end(); from = to++) {
      add_pressure(copy.value, {from->first, to->first}, -static_cast<int>(registers_in(from->second)));
      if (from->second != 0) pending_.add({source, from->second, block, to->first});
    }
  }

  void mark_dead_ends(PendingUseId failed) {
    for (PendingUseId id = pending_[failed].cause; id != no_cause; id = pending_[id].cause)
      dead_ends_.insert(pair_key(pending_[id].value, pending_[id].block));
  }

  void undo() {
    for (const PressureDiff& undone : log_.diffs) slack_.give_back(undone);
    for (auto& old = log_.old_parts; !old.empty(); old.pop_back()) *old.back().first = old.back().second;
    // Most attempts fail, so their live ranges would pile up.
    for (const ValueInBlock key : log_.new_ranges) {
      if (live_ranges_.at(key).after.size() < keys_worth_keeping) live_ranges_.erase(key);
    }
  }

  bool try_drop(const Copy& copy) {
    pending_.reset();
    log_.clear();
    copies_.remove(copy.remat);
    replace_uses(copy);
    const Maybe<PendingUseId> failed = extend_to_uses();
    if (!failed) return true;
    mark_dead_ends(*failed);
    undo();
    copies_.add(copy);
    return false;
  }

  const RematAnalysis* remat_info_;
  const Trial* trial_;
  UseDefLists use_defs_;
  Slack slack_;
  // The copies that have not been dropped.
  Copies copies_;
  std::unordered_map<ValueInBlock, BlockLiveRange> live_ranges_;
  // Making the value live-in at the block has exceeded the limit before.
  std::unordered_set<ValueInBlock> dead_ends_;
  Table<PendingUseId, PendingUse> pending_;
  UndoLog log_;
};

}  // namespace regbudget::detail
