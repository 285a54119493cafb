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
  u32 position;
  u32 value;

  friend constexpr auto operator<=>(const Cut&, const Cut&) = default;
};

using Cuts = std::vector<Cut>;

class CutApplier {
 public:
  CutApplier(const Recipes& recipes, std::span<const double> frequencies)
      : recipes_(&recipes), function_(&recipes.function()), frequencies_(frequencies) {}

  [[nodiscard]] double cost(const Cut& cut) const {
    return (*recipes_)[cut.value].cost * frequencies_[function_->instruction({cut.position}).block.index];
  }

  Rewrite apply(Cuts cuts) {
    std::sort(cuts.begin(), cuts.end());
    cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
    lines_.clear();
    operands_.clear();
    moves_.clear();
    serving_.assign(function_->values().size(), {});
    auto next = cuts.begin();
    for (const InstructionId id : function_->instructions()) {
      const auto end = std::find_if(next, cuts.end(), [&](const Cut& cut) { return cut.position != id.index; });
      add_copies({next, end});
      next = end;
      add_line({id, id, false}, none);
    }
    return build(find_dead_lines());
  }

 private:
  struct Serving {
    u32 copy = none;
    // The last position that it serves.
    u32 until = 0;
  };

  void add_copies(std::span<Cut> cuts) {
    // A copy that reads another comes after it.
    std::sort(cuts.begin(), cuts.end(),
              [&](const Cut& a, const Cut& b) { return recipes_->order(a.value) < recipes_->order(b.value); });
    for (const Cut& cut : cuts) {
      const u32 block_end = function_->instructions(function_->instruction({cut.position}).block).last.index;
      const ValueId copy{function_->values().size() + size_of(moves_)};
      serving_[cut.value] = {copy.index, recipes_->first_spoiler(cut.value, cut.position, block_end - 1)};
      moves_.push_back({{cut.value}, copy, (*recipes_)[cut.value].defs, {cut.position}, cost(cut)});
      for (const InstructionId def : moves_.back().defs) add_line({def, {cut.position}, true}, cut.value);
    }
  }

  void add_line(const Origin& origin, u32 copied_value) {
    const bool renames = origin.is_copy || !recipes_->traits(origin.instruction.index).fixed_operands;
    for (Operand operand : function_->operands(origin.instruction)) {
      const Serving& serving = serving_[operand.value.index];
      const bool served =
          renames && !operand.is_def && !operand.from && serving.copy != none && origin.position.index <= serving.until;
      if (served || operand.value.index == copied_value) operand.value.index = serving.copy;
      operands_.add(operand);
    }
    operands_.close();
    lines_.push_back(origin);
  }

  // Definitions of moved values, and copies, that nothing reads.
  [[nodiscard]] std::vector<bool> find_dead_lines() const {
    const u32 values = function_->values().size() + size_of(moves_);
    std::vector<bool> moved(values);
    for (const Move& move : moves_) moved[move.value.index] = moved[move.copy.index] = true;
    std::vector<u32> readers(values);
    std::vector<std::pair<u32, u32>> defs;
    std::vector<u32> result_of(lines_.size(), none);
    for (u32 line = 0; line < lines_.size(); ++line) {
      for (const Operand& operand : operands_[line]) {
        if (operand.is_def && moved[operand.value.index])
          defs.emplace_back(result_of[line] = operand.value.index, line);
      }
      for (const Operand& operand : operands_[line])
        readers[operand.value.index] += operand.value.index != result_of[line] ? 1U : 0U;
    }
    const Lists<u32> def_lines{values, defs, [](const auto& def) { return def.first; },
                               [](const auto& def) { return def.second; }};
    std::vector<u32> pending;
    pending.reserve(defs.size());
    for (const auto& [value, line] : defs) pending.push_back(value);
    std::vector<bool> dead(lines_.size());
    while (!pending.empty()) {
      const u32 value = pending.back();
      pending.pop_back();
      if (readers[value] != 0 || !moved[value]) continue;
      moved[value] = false;
      for (const u32 line : def_lines[value]) {
        dead[line] = true;
        for (const Operand& operand : operands_[line]) {
          if (operand.value.index != value && --readers[operand.value.index] == 0)
            pending.push_back(operand.value.index);
        }
      }
    }
    return dead;
  }

  Rewrite build(const std::vector<bool>& dead) {
    FunctionBuilder builder;
    Rewrite rewrite;
    for (const ValueId value : function_->values()) builder.add_value(function_->value(value));
    for (const Move& move : moves_) builder.add_value(function_->value(move.value));
    for (const Edge& edge : function_->control_flow().edges()) builder.add_edge(edge);
    u32 line = 0;
    for (const BlockId block : function_->blocks()) {
      builder.add_block();
      for (; line < lines_.size() && function_->instructions(block).contains(lines_[line].position); ++line) {
        if (dead[line]) continue;
        const Instruction& original = function_->instruction(lines_[line].instruction);
        original.is_phi ? builder.add_phi(operands_[line], original.tag)
                        : builder.add_instruction(operands_[line], original.tag);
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
  std::vector<Origin> lines_;
  Lists<Operand> operands_;
  std::vector<Move> moves_;
  std::vector<Serving> serving_;
};

}  // namespace regbudget::detail
