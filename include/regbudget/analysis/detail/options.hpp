// The ways to free registers at one instruction of a partly planned function.
//
// Idea: a value stops living through the instruction if every read that it reaches from there has a cut before it.
// The value's inputs must then live through in its place, unless they are recomputed too.
// Invariant: an option holds only cuts that Recipes has found safe. Its gain is an estimate, which the planner checks.
// Cost: one pass to index the reads, and for each value the blocks of its live range after the instruction.
#pragma once

#include <regbudget/analysis/detail/cuts.hpp>
#include <regbudget/analysis/liveness.hpp>
#include <vector>

namespace regbudget::detail {

// A set of cuts, applied and analysed.
struct Trial {
  Cuts cuts;
  double cost = 0;
  std::vector<Origin> origins;
  std::vector<Move> moves;
  Liveness liveness;

  // The value of the first function that `value` is, or copies.
  [[nodiscard]] u32 original(u32 value) const {
    const u32 first_copy = liveness.function().values().size() - size_of(moves);
    return value < first_copy ? value : moves[value - first_copy].value.index;
  }
};

// Cuts after which one value no longer lives through the instruction.
struct Option {
  u32 value = 0;
  Cuts cuts;
  double cost = 0;
  // Parts of inputs that would live through it in the value's place.
  std::vector<LiveParts> extended;
};

class OptionFinder {
 public:
  OptionFinder(Recipes& recipes, const CutApplier& applier, const Trial& trial, InstructionId point)
      : recipes_(&recipes),
        applier_(&applier),
        trial_(&trial),
        function_(&trial.liveness.function()),
        point_(point),
        live_(*function_),
        visited_(function_->blocks().size(), none) {
    move_to(live_, trial.liveness, function_->instruction(point).block, {point.index + 1});
    std::vector<std::pair<u32, u32>> reads;
    for (const InstructionId id : function_->instructions()) {
      for (const Operand& operand : function_->operands(id)) {
        if (!operand.is_def && !operand.undef && live_.parts(operand.value.index) != 0)
          reads.emplace_back(operand.value.index, id.index);
      }
    }
    readers_ = {function_->values().size(), reads, [](const auto& read) { return read.first; },
                [](const auto& read) { return read.second; }};
  }

  // What is live just after the instruction.
  [[nodiscard]] const LiveSet& live() const { return live_; }

  // Up to two for `value`: one that keeps its inputs alive, and one that recomputes those too.
  void add_options(u32 value, std::vector<Option>& options) {
    const u32 original = trial_->original(value);
    if ((*recipes_)[original].defs.empty()) return;
    for (const Access& access : accesses(trial_->liveness, point_)) {
      if (access.value == value && access.written != 0) return;
    }
    Option option;
    option.value = value;
    if (!cut_later_reads(option)) return;
    const std::size_t own_cuts = option.cuts.size();
    for (const bool chained : {false, true}) {
      Option variant = option;
      provide_inputs(variant, chained);
      for (const Cut& cut : variant.cuts) variant.cost += applier_->cost(cut);
      if (!chained || variant.cuts.size() > own_cuts) options.push_back(std::move(variant));
    }
  }

 private:
  static constexpr std::size_t longest_chain = 4;

  [[nodiscard]] u32 position(u32 instruction) const { return trial_->origins[instruction].position.index; }

  // Cuts before the first read in [from, to), and says whether that is possible.
  bool cut_first_read(Option& option, u32 from, u32 to) {
    const std::span<const u32> readers = readers_[option.value];
    const auto first = std::lower_bound(readers.begin(), readers.end(), from);
    if (first == readers.end() || *first >= to) return true;
    const u32 value = trial_->original(option.value);
    const u32 last = position(*(std::lower_bound(first, readers.end(), to) - 1));
    for (auto reader = first; reader != readers.end() && *reader < to; ++reader) {
      if (!trial_->origins[*reader].is_copy && recipes_->traits(position(*reader)).fixed_operands) return false;
    }
    const Cut cut{recipes_->position_for(value, position(*first)), value};
    if (cut.position == none || recipes_->first_spoiler(value, cut.position, last) != last) return false;
    if (from > point_.index && from <= point_.index + 1 && cut.position <= position(point_.index)) return false;
    option.cuts.push_back(cut);
    return true;
  }

  static bool holds(std::span<const LiveParts> list, u32 value) {
    return std::binary_search(list.begin(), list.end(), LiveParts{{value}},
                              [](const LiveParts& a, const LiveParts& b) { return a.value < b.value; });
  }

  // Follows the value from the instruction to every read that it reaches.
  bool cut_later_reads(Option& option) {
    const Liveness& liveness = trial_->liveness;
    for (const u32 reader : readers_[option.value]) {
      if (function_->instruction({reader}).is_phi) return false;
    }
    const BlockId home = function_->instruction(point_).block;
    if (!cut_first_read(option, point_.index + 1, function_->instructions(home).last.index)) return false;
    std::vector<BlockId> pending{home};
    while (!pending.empty()) {
      const BlockId block = pending.back();
      pending.pop_back();
      for (const Edge& edge : function_->control_flow().edges_from(block)) {
        if (!holds(liveness.live_in(edge.to), option.value) ||
            std::exchange(visited_[edge.to.index], option.value) == option.value)
          continue;
        const Region region = function_->instructions(edge.to);
        if (!cut_first_read(option, region.first.index, edge.to == home ? point_.index + 1 : region.last.index))
          return false;
        pending.push_back(edge.to);
      }
    }
    return !option.cuts.empty();
  }

  // The latest copy of `value` in the block of `cut` that would serve it.
  [[nodiscard]] const Move* provider(u32 value, const Cut& cut) const {
    const Function& first = recipes_->function();
    const u32 top = first.instructions(first.instruction({cut.position}).block).first.index;
    const Move* found = nullptr;
    for (const Move& move : trial_->moves) {
      if (move.value.index == value && move.before.index >= top && move.before.index <= cut.position) found = &move;
    }
    return found;
  }

  void provide_inputs(Option& option, bool chained) {
    const std::size_t most_cuts = option.cuts.size() * longest_chain;
    for (std::size_t i = 0; i < option.cuts.size(); ++i) {
      const Cut cut = option.cuts[i];
      for (LiveParts input : (*recipes_)[cut.value].inputs) {
        const Cut input_cut{cut.position, input.value.index};
        if (const Move* copy = provider(input.value.index, cut)) {
          if (copy->before.index > position(point_.index) || cut.position <= position(point_.index)) continue;
          input.value = copy->copy;
        }
        if ((input.parts.mask & ~live_.parts(input.value.index)) == 0) continue;
        if (std::find(option.cuts.begin(), option.cuts.end(), input_cut) != option.cuts.end()) continue;
        if (chained && option.cuts.size() < most_cuts &&
            recipes_->position_for(input_cut.value, cut.position) == cut.position) {
          option.cuts.push_back(input_cut);
        } else {
          option.extended.push_back(input);
        }
      }
    }
  }

  Recipes* recipes_;
  const CutApplier* applier_;
  const Trial* trial_;
  const Function* function_;
  InstructionId point_;
  LiveSet live_;
  Lists<u32> readers_;
  std::vector<u32> visited_;
};

}  // namespace regbudget::detail
