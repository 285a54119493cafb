// Finds the cuts that a trial can do without, without analysing anything again.
//
// Idea: without its copy, a read goes back to the copy before it, or else to the value itself. That one must then live
// from the read back to where it is live already. Keep the room of every instruction, and drop a cut if that stretch
// has room. The dearest cuts get the first pick.
// Invariant: the estimate gives no credit for inputs that could die earlier, so it errs toward keeping a cut.
// Cost: each stretch is walked once. A walk that finds no room marks its path, so that later ones stop there.
#pragma once

#include <map>
#include <regbudget/analysis/detail/planner/gauge.hpp>
#include <regbudget/analysis/detail/planner/trial.hpp>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace regbudget::detail {

class Pruning {
 public:
  Pruning(const Recipes& recipes, const Trial& trial, const Gauge& gauge)
      : recipes_(&recipes),
        trial_(&trial),
        function_(&trial.liveness.function()),
        touches_(trial.liveness),
        banks_share_(gauge.goal == Goal::no_scratch || gauge.target->gpu().agpr_file == AgprFile::shared),
        rooms_{gauge.scalar_room(trial.liveness), vector_room(gauge, false), vector_room(gauge, true)} {
    for (const Move& move : trial.moves) copies_[{move.value.index, move.before.index}] = move.copy.index;
  }

  // In an order in which any number of the first can go.
  Cuts spare_cuts() && {
    std::unordered_map<u32, double> worth;
    std::vector<const Move*> moves;
    for (const Move& move : trial_->moves) {
      worth[move.value.index] += move.cost / function_->value(move.value).bits;
      moves.push_back(&move);
    }
    const auto key = [&](const Move* move) {
      return std::tuple{-worth[move->value.index], move->value, -move->cost, move->before};
    };
    std::sort(moves.begin(), moves.end(), [&](const Move* a, const Move* b) { return key(a) < key(b); });
    Cuts spare;
    for (const Move* move : moves) {
      if (drop(*move)) spare.push_back({move->before.index, move->value.index});
    }
    return spare;
  }

 private:
  // What is live of one value in one block: on entry, and after the instructions from each key to the next.
  struct Timeline {
    u64 on_entry = 0;
    std::map<u32, u64> after;
  };

  // These parts of a value must be live in `block` before `end`. The need `cause` led to it.
  struct Need {
    u32 value;
    u64 parts;
    BlockId block;
    u32 end;
    u32 cause = none;
  };

  struct Charge {
    RegisterKind kind;
    u32 from;
    u32 to;
    int registers;
  };

  // What each instruction could still take in one bank, with the other as it is.
  [[nodiscard]] RangeMin vector_room(const Gauge& gauge, bool agprs) const {
    std::unordered_map<u32, int> limits;
    std::vector<int> room;
    for (const InstructionId id : function_->instructions()) {
      const Pressure here = trial_->liveness.pressure(id);
      const u32 other = agprs ? arch_vgprs(here).value() : here.agprs.value();
      const auto [limit, is_new] = limits.try_emplace(other, 0);
      for (int step = 1 << 28; is_new && step > 0; step /= 2) {
        const u32 tried = static_cast<u32>(limit->second + step);
        if (gauge.over({.vgprs = Vgprs{agprs ? other : tried}, .agprs = Agprs{agprs ? tried : other}}, false) == 0)
          limit->second += step;
      }
      room.push_back(
          greater(limit->second - static_cast<int>(agprs ? here.agprs.value() : arch_vgprs(here).value()), 0));
    }
    return RangeMin{room};
  }

  // Returns the room that is left.
  int apply(const Charge& charge) {
    const u32 own = std::array{0U, 1U, 2U, 1U}[static_cast<u8>(charge.kind)];
    if (own != 0 && banks_share_) rooms_[3 - own].add(charge.from, charge.to, -charge.registers);
    rooms_[own].add(charge.from, charge.to, -charge.registers);
    return rooms_[own].least(charge.from, charge.to);
  }

  bool charge(u32 value, u32 from, u32 to, int registers) {
    if (from >= to || registers == 0) return true;
    return apply(charges_.emplace_back(Charge{function_->value({value}).kind, from, to, registers})) >= 0;
  }

  void set(u64& parts, u64 to) { old_parts_.emplace_back(&parts, std::exchange(parts, to)); }

  Timeline& timeline(u32 value, BlockId block) {
    const auto [found, is_new] = timelines_.try_emplace(pair_key(value, block.index));
    Timeline& line = found->second;
    if (!is_new) return line;
    built_.push_back(found->first);
    const Region region = function_->instructions(block);
    line.after[region.first.index] = line.on_entry = parts_in(trial_->liveness.live_in(block), value);
    for (const Touch& touch : touches_.in(value, region.first.index, region.last.index))
      line.after[touch.instruction] = touch.after;
    line.after[region.last.index] = 0;
    return line;
  }

  static auto split(Timeline& line, u32 at) {
    return line.after.try_emplace(at, std::prev(line.after.upper_bound(at))->second).first;
  }

  // The latest copy of `value` that is left in the block of `place`, up to there; or else the value itself.
  [[nodiscard]] u32 provider(u32 value, u32 place) const {
    auto copy = copies_.upper_bound({value, place});
    if (copy == copies_.begin() || std::prev(copy)->first.first != value) return value;
    --copy;
    const u32 block_start =
        recipes_->function().instructions(recipes_->function().instruction({place}).block).first.index;
    const u32 from = copy->first.second;
    return from >= block_start && recipes_->first_spoiler(value, from, place) == place ? copy->second : value;
  }

  // Where `value` is defined, if in `block`. A definition that was dropped comes back, and needs its inputs.
  Maybe<u32> definition(u32 value, BlockId block) {
    const Region region = function_->instructions(block);
    const std::span<const Touch> touches = touches_.in(value, region.first.index, region.last.index);
    if (!touches.empty() && touches.front().access->written != 0) return touches.front().instruction;
    const Recipe& recipe = (*recipes_)[trial_->original(value)];
    if (value != trial_->original(value) || recipes_->function().instruction(recipe.defs.front()).block != block)
      return {};
    return within(over(trial_->instruction_at(recipe.defs.front().index), 1U), region.first.index, region.last.index);
  }

  void need_inputs(u32 value, BlockId block) {
    const Recipe& recipe = (*recipes_)[trial_->original(value)];
    const u32 place = recipe.defs.back().index;
    if (value != trial_->original(value)) return;
    for (const LiveParts& input : recipe.inputs) {
      // An input that cannot move has lived from its definition to the copies, and so through this place.
      if ((*recipes_)[input.value.index].defs.empty()) continue;
      needs_.push_back({provider(input.value.index, place), input.parts.mask, block, trial_->instruction_at(place)});
    }
  }

  // Extends a value up its block, and asks the predecessors for what is still missing at the top.
  bool meet(u32 index) {
    const Need need = needs_[index];
    Timeline& line = timeline(need.value, need.block);
    const Maybe<u32> def = definition(need.value, need.block);
    const u32 top = lesser(def.value_or(function_->instructions(need.block).first.index), need.end);
    u64 missing = need.parts;
    const auto first = split(line, top);
    for (auto end = split(line, need.end); end != first && missing != 0; --end) {
      auto& [from, parts] = *std::prev(end);
      missing &= ~parts;
      if (!charge(need.value, from, end->first, static_cast<int>(registers_in(parts | missing) - registers_in(parts))))
        return false;
      set(parts, parts | missing);
    }
    if (missing != 0 && def) need_inputs(need.value, need.block);
    missing &= ~line.on_entry;
    if (missing == 0 || def) return true;
    if (blocked_.contains(pair_key(need.value, need.block.index))) return false;
    set(line.on_entry, line.on_entry | missing);
    for (const Edge& edge : function_->control_flow().edges_to(need.block))
      needs_.push_back({need.value, missing, edge.from, function_->instructions(edge.from).last.index, index});
    return true;
  }

  bool drop(const Move& move) {
    const BlockId block = recipes_->function().instruction(move.before).block;
    copies_.erase({move.value.index, move.before.index});
    const u32 source = provider(move.value.index, move.before.index);
    needs_.clear();
    charges_.clear();
    old_parts_.clear();
    built_.clear();
    const std::map<u32, u64>& copy = timeline(move.copy.index, block).after;
    for (auto from = copy.begin(), to = std::next(from); to != copy.end(); from = to++) {
      charge(move.copy.index, from->first, to->first, -static_cast<int>(registers_in(from->second)));
      if (from->second != 0) needs_.push_back({source, from->second, block, to->first});
    }
    u32 next = 0;
    while (next < needs_.size() && meet(next)) ++next;
    if (next == needs_.size()) return true;

    for (u32 i = needs_[next].cause; i != none; i = needs_[i].cause)
      blocked_.insert(pair_key(needs_[i].value, needs_[i].block.index));
    for (Charge& undone : charges_) apply({undone.kind, undone.from, undone.to, -undone.registers});
    for (; !old_parts_.empty(); old_parts_.pop_back()) *old_parts_.back().first = old_parts_.back().second;
    copies_[{move.value.index, move.before.index}] = move.copy.index;
    // Most drops fail, and a short timeline is quicker to build again than to keep.
    for (const u64 key : built_) {
      if (timelines_.at(key).after.size() < 8) timelines_.erase(key);
    }
    return false;
  }

  const Recipes* recipes_;
  const Trial* trial_;
  const Function* function_;
  Touches touches_;
  bool banks_share_;
  // For SGPRs, ArchVGPRs and AGPRs.
  std::array<RangeMin, 3> rooms_;
  // The copies that are left, by value and position.
  std::map<std::pair<u32, u32>, u32> copies_;
  // By value and block.
  std::unordered_map<u64, Timeline> timelines_;
  std::unordered_set<u64> blocked_;
  // The work and the undo log of one drop.
  std::vector<Need> needs_;
  std::vector<Charge> charges_;
  std::vector<u64> built_;
  std::vector<std::pair<u64*, u64>> old_parts_;
};

}  // namespace regbudget::detail
