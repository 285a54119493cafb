// Which values can be recomputed, and where.
#pragma once

#include <algorithm>
#include <regbudget/analysis/liveness.hpp>
#include <regbudget/analysis/rewrite.hpp>
#include <unordered_map>
#include <vector>

namespace regbudget::detail {

struct Recipe {
  // Empty if the value cannot be recomputed. Otherwise they are in one block, and each writes parts of its own.
  std::vector<InstructionId> defs;
  double cost = 0;
  u32 reads_state = 0;
  // What the definitions read of other values.
  std::vector<LiveParts> inputs;
};

class Recipes {
 public:
  Recipes(const Function& function, std::span<const InstructionTraits> traits)
      : function_(&function),
        traits_(traits),
        recipes_(function.values().size()),
        visited_(function.blocks().size(), none) {
    struct Write {
      u32 value;
      Writer writer;
    };
    std::vector<Write> writes;
    for (const InstructionId id : function.instructions()) {
      if (traits[id.index].writes_state != 0) state_writers_.push_back({id.index, traits[id.index].writes_state});
      for (const Operand& operand : function.operands(id)) {
        if (operand.is_def)
          writes.push_back({operand.value.index, {id.index, operand.undef ? Parts::all().mask : operand.parts.mask}});
      }
    }
    writers_ = {function.values().size(), writes, [](const Write& w) { return w.value; },
                [](const Write& w) { return w.writer; }};
    for (const ValueId value : function.values()) recipes_[value.index] = make_recipe(value);
  }

  [[nodiscard]] const Function& function() const { return *function_; }
  [[nodiscard]] const InstructionTraits& traits(u32 instruction) const { return traits_[instruction]; }
  [[nodiscard]] const Recipe& operator[](u32 value) const { return recipes_[value]; }

  // The first instruction in [from, to) that changes an input of `value`, or else `to`.
  [[nodiscard]] u32 first_spoiler(u32 value, u32 from, u32 to) const {
    const Recipe& recipe = recipes_[value];
    if (recipe.reads_state != 0) to = first_write(state_writers_, recipe.reads_state, from, to);
    for (const LiveParts& input : recipe.inputs)
      to = first_write(writers_[input.value.index], input.parts.mask, from, to);
    return to;
  }

  // Where a copy of `value` goes that serves a read by `reader`; or none, if no copy there is sure to be the same.
  u32 position_for(u32 value, u32 reader) {
    if (recipes_[value].defs.empty()) return none;
    const Instruction& instruction = function_->instruction({reader});
    const u32 top = function_->instructions(instruction.block).first.index;
    u32 position = reader;
    while (traits_[position].attached && position > top) --position;
    if (traits_[position].attached || function_->instruction({position}).is_phi) return none;
    const u32 last_def = recipes_[value].defs.back().index;
    const bool defined_above = last_def >= top && last_def < position;
    if (!defined_above && function_->instruction({last_def}).block == instruction.block) return none;
    if (first_spoiler(value, defined_above ? last_def + 1 : top, reader) != reader) return none;
    return defined_above || holds_on_entry(value, instruction.block) ? position : none;
  }

 private:
  struct Writer {
    u32 instruction;
    u64 bits;
  };

  static constexpr u32 most_defs = 32;

  static u32 first_write(std::span<const Writer> writers, u64 bits, u32 from, u32 to) {
    auto writer =
        std::partition_point(writers.begin(), writers.end(), [&](const Writer& w) { return w.instruction < from; });
    for (; writer != writers.end() && writer->instruction < to; ++writer) {
      if ((writer->bits & bits) != 0) return writer->instruction;
    }
    return to;
  }

  // Adds definition `id` to `recipe`, if it will still give the same after the value's last definition.
  bool add_def(Recipe& recipe, ValueId value, InstructionId id, u32 last_def, u64& written) const {
    const InstructionTraits& trait = traits_[id.index];
    const Instruction& instruction = function_->instruction(id);
    if (!trait.recomputable || trait.writes_state != 0 || instruction.is_phi ||
        instruction.block != function_->instruction({last_def}).block ||
        first_write(state_writers_, trait.reads_state, id.index, last_def) != last_def) {
      return false;
    }
    const u64 earlier = written;
    for (const Operand& operand : function_->operands(id)) {
      if (operand.tied_to) return false;
      if (operand.is_def) {
        if (operand.value != value || (written & (operand.undef ? earlier : operand.parts.mask)) != 0) return false;
        written |= operand.parts.mask;
      } else if (operand.value == value) {
        if ((operand.parts.mask & ~earlier) != 0) return false;
      } else if (!operand.undef) {
        if (first_write(writers_[operand.value.index], operand.parts.mask, id.index, last_def) != last_def)
          return false;
        recipe.inputs.push_back({operand.value, operand.parts});
      }
    }
    recipe.defs.push_back(id);
    recipe.cost += trait.cost;
    recipe.reads_state |= trait.reads_state;
    return true;
  }

  [[nodiscard]] Recipe make_recipe(ValueId value) const {
    const std::span<const Writer> writers = writers_[value.index];
    if (writers.size() > most_defs) return {};
    Recipe recipe;
    u64 written = 0;
    for (const Writer& writer : writers) {
      if (!add_def(recipe, value, {writer.instruction}, writers.back().instruction, written)) return {};
    }
    return recipe;
  }

  // True if every path into `start` comes from the definitions, with no input changed since.
  bool holds_on_entry(u32 value, BlockId start) {
    const auto [known, is_new] = on_entry_.try_emplace((u64{value} << 32) | start.index, false);
    if (!is_new) return known->second;
    const u32 search = size_of(on_entry_);
    const u32 last_def = recipes_[value].defs.back().index;
    std::vector<BlockId> pending{start};
    while (!pending.empty()) {
      const BlockId block = pending.back();
      pending.pop_back();
      const std::span<const Edge> edges = function_->control_flow().edges_to(block);
      if (block.index == 0 || edges.empty()) return false;
      for (const Edge& edge : edges) {
        if (std::exchange(visited_[edge.from.index], search) == search) continue;
        const Region region = function_->instructions(edge.from);
        const bool defines = region.contains({last_def});
        if (first_spoiler(value, defines ? last_def + 1 : region.first.index, region.last.index) != region.last.index)
          return false;
        const auto shortcut = on_entry_.find((u64{value} << 32) | edge.from.index);
        if (!defines && (shortcut == on_entry_.end() || !shortcut->second)) pending.push_back(edge.from);
      }
    }
    return known->second = true;
  }

  const Function* function_;
  std::span<const InstructionTraits> traits_;
  Lists<Writer> writers_;
  std::vector<Writer> state_writers_;
  std::vector<Recipe> recipes_;
  std::unordered_map<u64, bool> on_entry_;
  std::vector<u32> visited_;
};

}  // namespace regbudget::detail
