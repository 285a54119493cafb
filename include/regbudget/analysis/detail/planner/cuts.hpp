// A plan as a set of cuts, and the function that results from one.
//
// Idea: a cut puts a copy of a value's definitions at one place, and the reads below it in that block use the copy.
// A definition that no longer has a reader is dropped.
// Invariant: a cut is valid whatever other cuts exist, because a read that no copy serves keeps the original. So any
// subset of a plan is a plan, and the planner may add and drop cuts freely.
// Cost: one pass over the function, after sorting the cuts.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/planner/recipes.hpp>
#include <regbudget/analysis/function_builder.hpp>
#include <vector>

namespace regbudget::detail {

// A copy of `value` before instruction `position`. It serves the reads from there, other copies' too, up to the value's
// next cut, a change of its inputs, or the block's end.
struct Cut {
  InstructionId position;
  ValueId value;

  friend constexpr auto operator<=>(const Cut&, const Cut&) = default;
};

using Cuts = std::vector<Cut>;

constexpr Cut cut_of(const Move& move) { return {move.before, move.value}; }

class CutApplier {
 public:
  CutApplier(const Recipes& recipes, std::span<const double> frequencies)
      : recipes_(&recipes), function_(&recipes.function()), frequencies_(frequencies) {}

  [[nodiscard]] double cost(const Cut& cut) const {
    return (*recipes_)[cut.value].cost * frequencies_[recipes_->block_of(cut.position).index];
  }

  Rewrite apply(Cuts cuts) {
    std::sort(cuts.begin(), cuts.end());
    cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
    lines_.reset();
    operands_.clear();
    moves_.clear();
    serving_.reset(function_->values().size());
    auto next = cuts.begin();
    for (const InstructionId id : function_->instructions()) {
      const auto end = std::find_if(next, cuts.end(), [&](const Cut& cut) { return cut.position != id; });
      add_copies({next, end});
      next = end;
      add_line({id, id, false}, no_value);
    }
    return build(find_dead_lines());
  }

 private:
  // An instruction or a copy, before those that nothing reads are left out and the rest become steps.
  using Line = Id<struct LineKind>;

  static constexpr ValueId no_value{none};
  static constexpr TrialValue no_copy{none};

  struct Serving {
    TrialValue copy = no_copy;
    // The last position that it serves.
    InstructionId until{};
  };

  // The operands of a line are renamed already.
  [[nodiscard]] std::span<const Operand> operands(Line line) const { return operands_[line.index]; }
  static TrialValue renamed(const Operand& operand) { return {operand.value.index}; }

  void add_copies(std::span<Cut> cuts) {
    // A copy that reads another comes after it.
    std::sort(cuts.begin(), cuts.end(),
              [&](const Cut& a, const Cut& b) { return recipes_->order(a.value) < recipes_->order(b.value); });
    for (const Cut& cut : cuts) {
      const InstructionId block_end = function_->instructions(recipes_->block_of(cut.position)).last;
      const TrialValue copy{function_->values().size() + size_of(moves_)};
      serving_[cut.value] = {copy, recipes_->first_spoiler(cut.value, cut.position, previous_of(block_end))};
      moves_.push_back({cut.value, {copy.index}, (*recipes_)[cut.value].defs, cut.position, cost(cut)});
      for (const InstructionId def : moves_.back().defs) add_line({def, cut.position, true}, cut.value);
    }
  }

  void add_line(const Origin& origin, ValueId copied_value) {
    const bool renames = origin.is_copy || !recipes_->traits(origin.instruction).fixed_operands;
    for (Operand operand : function_->operands(origin.instruction)) {
      const Serving& serving = serving_[operand.value];
      const bool served =
          renames && !operand.is_def && !operand.from && serving.copy != no_copy && origin.position <= serving.until;
      if (served || operand.value == copied_value) operand.value.index = serving.copy.index;
      operands_.add(operand);
    }
    operands_.close();
    lines_.add(origin);
  }

  // Definitions of moved values, and copies, that nothing reads.
  [[nodiscard]] Table<Line, bool> find_dead_lines() const {
    const u32 values = function_->values().size() + size_of(moves_);
    Table<TrialValue, bool> moved{values};
    for (const Move& move : moves_) moved[in_trial(move.value)] = moved[{move.copy.index}] = true;
    Table<TrialValue, u32> readers{values};
    std::vector<std::pair<TrialValue, Line>> defs;
    for (const Line line : lines_.ids()) {
      TrialValue result = no_copy;
      for (const Operand& operand : operands(line)) {
        if (operand.is_def && moved[renamed(operand)]) defs.emplace_back(result = renamed(operand), line);
      }
      for (const Operand& operand : operands(line)) readers[renamed(operand)] += renamed(operand) != result ? 1U : 0U;
    }
    const Lists<Line> def_lines{values, defs, [](const auto& def) { return def.first.index; },
                                [](const auto& def) { return def.second; }};
    std::vector<TrialValue> pending;
    pending.reserve(defs.size());
    for (const auto& [value, line] : defs) pending.push_back(value);
    Table<Line, bool> dead{lines_.ids().size()};
    while (!pending.empty()) {
      const TrialValue value = pending.back();
      pending.pop_back();
      if (readers[value] != 0 || !moved[value]) continue;
      moved[value] = false;
      for (const Line line : def_lines[value.index]) {
        dead[line] = true;
        for (const Operand& operand : operands(line)) {
          if (renamed(operand) != value && --readers[renamed(operand)] == 0) pending.push_back(renamed(operand));
        }
      }
    }
    return dead;
  }

  Rewrite build(const Table<Line, bool>& dead) {
    FunctionBuilder builder;
    Rewrite rewrite;
    for (const ValueId value : function_->values()) builder.add_value(function_->value(value));
    for (const Move& move : moves_) builder.add_value(function_->value(move.value));
    for (const Edge& edge : function_->control_flow().edges()) builder.add_edge(edge);
    Line line;
    const Line end = lines_.ids().last;
    for (const BlockId block : function_->blocks()) {
      builder.add_block();
      for (; line != end && function_->instructions(block).contains(lines_[line].position); line = next_of(line)) {
        if (dead[line]) continue;
        builder.add_like(function_->instruction(lines_[line].instruction), operands(line));
        rewrite.origins.push_back(lines_[line]);
      }
    }
    rewrite.function = *builder.build();
    rewrite.moves = moves_;
    return rewrite;
  }

  const Recipes* recipes_;
  const Function* function_;
  std::span<const double> frequencies_;
  Table<Line, Origin> lines_;
  Lists<Operand> operands_;
  std::vector<Move> moves_;
  Table<ValueId, Serving> serving_;
};

}  // namespace regbudget::detail
