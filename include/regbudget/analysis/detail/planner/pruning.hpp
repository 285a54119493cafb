// Finds the cuts that a trial can do without, without analysing anything again.
//
// Idea: without its copy, a read goes back to the copy before it, or else to the value itself. That one must then live
// from the read back to where it is live already. Keep the room of every step, and drop a cut if that stretch
// has room. The dearest cuts get the first pick.
// Invariant: the estimate gives no credit for inputs that could die earlier, so it errs toward keeping a cut.
// Cost: each stretch is walked once. A walk that finds no room marks its path as a dead end for later ones.
#pragma once

#include <algorithm>
#include <map>
#include <regbudget/analysis/detail/planner/copies.hpp>
#include <regbudget/analysis/detail/planner/rooms.hpp>
#include <regbudget/analysis/detail/planner/touches.hpp>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace regbudget::detail {

class Pruning {
 public:
  Pruning(const Recipes& recipes, const Trial& trial, const Gauge& gauge)
      : recipes_(&recipes), trial_(&trial), touches_(trial), rooms_(trial, gauge), copies_(recipes, trial) {}

  // In an order in which any number of the first can go.
  Cuts spare_cuts() && {
    Cuts spare;
    for (const Move* move : dearest_first()) {
      if (try_drop(copy_of(*move))) spare.push_back(cut_of(*move));
    }
    return spare;
  }

 private:
  using ValueInBlock = PairKey<TrialValue, BlockId>;
  using NeedId = Id<struct NeedKind>;

  // What is live of one value in one block: on entry, and after the steps from each key to the next.
  struct Timeline {
    u64 on_entry = 0;
    std::map<Step, u64> after;

    // Makes a stretch begin at `step`, with no change to what is live.
    auto split_at(Step step) { return after.try_emplace(step, std::prev(after.upper_bound(step))->second).first; }
  };

  static constexpr NeedId no_cause{none};
  // A timeline with fewer keys is quicker to build again than to keep.
  static constexpr std::size_t keys_worth_keeping = 8;

  // These parts of a value must be live in `block` before `end`. `cause` is the need in a successor that led to it.
  struct Need {
    TrialValue value;
    u64 parts;
    BlockId block;
    Step end;
    NeedId cause = no_cause;
  };

  // What one attempt to drop a cut has changed.
  struct UndoLog {
    std::vector<Charge> charges;
    std::vector<std::pair<u64*, u64>> old_parts;
    std::vector<ValueInBlock> new_timelines;

    void clear() {
      charges.clear();
      old_parts.clear();
      new_timelines.clear();
    }
  };

  // The moves of one value stay together, and the values go by what all their moves cost for each bit.
  [[nodiscard]] std::vector<const Move*> dearest_first() const {
    Table<ValueId, double> cost_per_bit{recipes_->function().values().size()};
    std::vector<const Move*> moves;
    for (const Move& move : trial_->moves()) {
      cost_per_bit[move.value] += move.cost / recipes_->function().value(move.value).bits;
      moves.push_back(&move);
    }
    const auto key = [&](const Move* move) {
      return std::tuple{-cost_per_bit[move->value], move->value, -move->cost, move->before};
    };
    std::sort(moves.begin(), moves.end(), [&](const Move* a, const Move* b) { return key(a) < key(b); });
    return moves;
  }

  // False if the steps have no room for it.
  bool charge(TrialValue value, Steps steps, int registers) {
    if (steps.empty() || registers == 0) return true;
    return rooms_.take(log_.charges.emplace_back(Charge{trial_->value(value).kind, steps, registers})) >= 0;
  }

  void make_live(u64& parts, u64 more) { log_.old_parts.emplace_back(&parts, std::exchange(parts, parts | more)); }

  Timeline& timeline(TrialValue value, BlockId block) {
    const auto [found, is_new] = timelines_.try_emplace(pair_key(value, block));
    Timeline& line = found->second;
    if (!is_new) return line;
    log_.new_timelines.push_back(found->first);
    const Steps steps = trial_->steps(block);
    line.after[steps.first] = line.on_entry = trial_->live_in(value, block);
    for (const Touch& touch : touches_.in(value, steps)) line.after[touch.step] = touch.after;
    line.after[steps.last] = 0;
    return line;
  }

  // What serves a read of `value` at `position`: the latest copy that is left, if unspoiled, or else the value itself.
  [[nodiscard]] TrialValue provider(ValueId value, InstructionId position) const {
    const Copy* copy = copies_.latest(value, position);
    const bool serves = copy != nullptr && recipes_->first_spoiler(value, copy->cut.position, position) == position;
    return serves ? copy->value : in_trial(value);
  }

  // Where `value` is defined, if in `block`. A definition that was dropped comes back, and needs its inputs.
  Maybe<Step> definition(TrialValue value, BlockId block) {
    const Steps steps = trial_->steps(block);
    const std::span<const Touch> touches = touches_.in(value, steps);
    if (!touches.empty() && touches.front().access->written != 0) return touches.front().step;
    if (trial_->is_copy(value)) return {};
    const InstructionId dropped = (*recipes_)[trial_->original(value)].defs.front();
    if (recipes_->block_of(dropped) != block) return {};
    const Step following = trial_->step_at(dropped);
    return following <= steps.first ? steps.first : lesser(previous_of(following), steps.last);
  }

  void need_inputs(TrialValue value, BlockId block) {
    if (trial_->is_copy(value)) return;
    const Recipe& recipe = (*recipes_)[trial_->original(value)];
    const InstructionId position = recipe.defs.back();
    for (const LiveParts& input : recipe.inputs) {
      // An input that cannot move has lived from its definition to the copies, and so through this place.
      if ((*recipes_)[input.value].defs.empty()) continue;
      needs_.add({provider(input.value, position), input.parts.mask, block, trial_->step_at(position)});
    }
  }

  // Extends a value up its block, and asks the predecessors for what is still missing at the top.
  bool meet(NeedId id) {
    const Need need = needs_[id];
    Timeline& line = timeline(need.value, need.block);
    const Maybe<Step> def = definition(need.value, need.block);
    const auto top = line.split_at(lesser(def.value_or(trial_->steps(need.block).first), need.end));
    u64 missing = need.parts;
    for (auto end = line.split_at(need.end); end != top && missing != 0; --end) {
      auto& [from, parts] = *std::prev(end);
      missing &= ~parts;
      const u32 added = registers_in(parts | missing) - registers_in(parts);
      if (!charge(need.value, {from, end->first}, static_cast<int>(added))) return false;
      make_live(parts, missing);
    }
    if (missing != 0 && def) need_inputs(need.value, need.block);
    missing &= ~line.on_entry;
    if (missing == 0 || def) return true;
    if (dead_ends_.contains(pair_key(need.value, need.block))) return false;
    make_live(line.on_entry, missing);
    for (const Edge& edge : trial_->control_flow().edges_to(need.block))
      needs_.add({need.value, missing, edge.from, trial_->steps(edge.from).last, id});
    return true;
  }

  // Meeting a need may add more. Returns the first that finds no room.
  Maybe<NeedId> meet_all() {
    for (NeedId id; id != needs_.ids().last; id = next_of(id)) {
      if (!meet(id)) return id;
    }
    return {};
  }

  // Frees the registers of `copy`, and needs its provider wherever it was live.
  void hand_over(const Copy& copy) {
    const BlockId block = recipes_->block_of(copy.cut.position);
    const TrialValue source = provider(copy.cut.value, copy.cut.position);
    const std::map<Step, u64>& live = timeline(copy.value, block).after;
    for (auto from = live.begin(), to = std::next(from); to != live.end(); from = to++) {
      charge(copy.value, {from->first, to->first}, -static_cast<int>(registers_in(from->second)));
      if (from->second != 0) needs_.add({source, from->second, block, to->first});
    }
  }

  void mark_dead_ends(NeedId failed) {
    for (NeedId id = needs_[failed].cause; id != no_cause; id = needs_[id].cause)
      dead_ends_.insert(pair_key(needs_[id].value, needs_[id].block));
  }

  void undo() {
    for (const Charge& undone : log_.charges) rooms_.give_back(undone);
    for (auto& old = log_.old_parts; !old.empty(); old.pop_back()) *old.back().first = old.back().second;
    // Most drops fail, so their timelines would pile up.
    for (const ValueInBlock key : log_.new_timelines) {
      if (timelines_.at(key).after.size() < keys_worth_keeping) timelines_.erase(key);
    }
  }

  bool try_drop(const Copy& copy) {
    needs_.reset();
    log_.clear();
    copies_.remove(copy.cut);
    hand_over(copy);
    const Maybe<NeedId> failed = meet_all();
    if (!failed) return true;
    mark_dead_ends(*failed);
    undo();
    copies_.add(copy);
    return false;
  }

  const Recipes* recipes_;
  const Trial* trial_;
  Touches touches_;
  Rooms rooms_;
  // Those that are left.
  Copies copies_;
  std::unordered_map<ValueInBlock, Timeline> timelines_;
  // A value found no room to be live on entry to the block.
  std::unordered_set<ValueInBlock> dead_ends_;
  Table<NeedId, Need> needs_;
  UndoLog log_;
};

}  // namespace regbudget::detail
