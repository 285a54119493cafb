// Writes a lowered function, and puts each copy into a gap if there is one in reach.
//
// Idea: instructions with no gap between them form a cluster. The copy of an input goes in front of its cluster. The
// copy of a result is deferred to the next gap, or until a load has arrived, and reads go to the temporary meanwhile.
// Only what cannot wait so long stays inside a cluster, where it must be coalesced.
#pragma once

#include <regbudget/analysis/detail/allocate/lowered.hpp>
#include <regbudget/analysis/function_builder.hpp>
#include <utility>
#include <vector>

namespace regbudget::detail {

// `operand` for the same parts of `temporary`, which begins with the first of them.
constexpr Operand moved_to(ValueId temporary, Operand operand) {
  operand.parts.mask >>= 2 * first_register(operand);
  operand.value = temporary;
  return operand;
}

class LoweredBuilder {
 public:
  // A result that waits in a temporary for its copy.
  struct Deferred {
    Operand result;
    ValueId temporary;
    // The temporary can stand for all of the value.
    bool is_whole = false;
    // While it may be in flight, the temporary that the load wrote.
    Maybe<ValueId> load{};
  };

  explicit LoweredBuilder(const Function& source) : states_(source.values().size()) {
    builder.reserve(source.values().size() + 64, source.instructions().size() + (4 * source.blocks().size()) + 64,
                    4 * source.instructions().size());
    lowered.instructions.reserve(source.instructions().size() + (4 * source.blocks().size()) + 64);
  }

  ValueId add_value(const Value& value, ValueId holds) {
    lowered.holds.push_back(holds);
    return builder.add_value(value);
  }

  void begin_block(const LoweredBlock& block) {
    builder.add_block();
    lowered.blocks.push_back(block);
    is_at_gap_ = has_had_gap_ = false;
  }

  // Ends a cluster. The deferred copies are made, if `is_needed` holds for their value. Those of loads wait unless this
  // is the last gap.
  void gap(bool is_last, auto is_needed) {
    end_cluster();
    // The block's two ends must not meet in one gap, since a value may be spilled at only one of them.
    if (!std::exchange(has_had_gap_, true)) append({Opcode::marker, true}, {});
    is_at_gap_ = true;
    if (!deferred_.empty())
      emit_copies(take([&](const Deferred& one) { return is_last || !one.load; }, is_needed), true);
  }

  void end_block(auto is_needed) {
    if (!deferred_.empty()) add_copies(take([](const Deferred&) { return true; }, is_needed));
    add({Opcode::marker}, {});
    end_cluster();
  }

  void add(LoweredInstruction instruction, std::span<const Operand> operands) {
    instruction.origin = origin;
    staged_.push_back(instruction);
    staged_operands_.add_list(operands);
    for (const Operand& operand : operands) {
      if (operand.is_def && operand.value.index < states_.size()) states_[operand.value.index].written_in = cluster_;
    }
  }

  // Copies that are a cluster of their own if they follow a gap.
  void add_copies(std::span<const Operand> pairs) {
    if (is_at_gap_ && staged_.empty()) {
      emit_copies(pairs, true);
      return;
    }
    if (!pairs.empty()) add({Opcode::copies}, pairs);
  }

  // For an input of the instruction that comes next.
  void copy_before(const Operand& result, const Operand& input) {
    const std::array pair{result, input};
    if (input.value.index >= states_.size() ? !staged_.empty() : states_[input.value.index].written_in == cluster_) {
      add({Opcode::copies}, pair);
      return;
    }
    in_front_.insert(in_front_.end(), pair.begin(), pair.end());
  }

  void defer(const Deferred& deferred) {
    ++states_[deferred.result.value.index].deferred;
    deferred_.push_back(deferred);
  }

  [[nodiscard]] bool is_deferred(ValueId id) const { return states_[id.index].deferred != 0; }

  // True if `result` writes or discards what a deferred copy writes, or the other way round.
  [[nodiscard]] bool would_overwrite(const Operand& result) const {
    return is_deferred(result.value) && std::ranges::any_of(deferred_, [&](const Deferred& one) {
             return one.result.value == result.value &&
                    (one.result.undef || result.undef || (one.result.parts.mask & result.parts.mask) != 0);
           });
  }

  // Makes `operand` name where its value is now. Returns the load that it would wait for, if there is one.
  Maybe<ValueId> resolve(Operand& operand) {
    const u32 count = states_[operand.value.index].deferred;
    if (count == 0) return {};
    const auto is_own = [id = operand.value](const Deferred& one) { return one.result.value == id; };
    if (const Deferred& own = *std::ranges::find_if(deferred_, is_own); count == 1 && own.is_whole && !operand.is_def) {
      operand.value = own.temporary;
      return operand.undef ? Maybe<ValueId>{} : own.load;
    }
    add_copies(take(is_own, [](ValueId) { return true; }));
    return {};
  }

  void has_arrived(ValueId load) {
    for (Deferred& one : deferred_) {
      if (one.load == load) one.load = {};
    }
  }

  // The program's instruction that is being lowered.
  InstructionId origin;
  FunctionBuilder builder;
  LoweredFunction lowered;

 private:
  struct ValueState {
    u32 deferred = 0;
    u32 written_in = none;
  };

  // The operands of the copies that are due.
  std::vector<Operand> take(auto is_due, auto is_needed) {
    std::vector<Operand> pairs;
    std::erase_if(deferred_, [&](const Deferred& one) {
      if (!is_due(one)) return false;
      --states_[one.result.value.index].deferred;
      if (is_needed(one.result.value))
        pairs.insert(pairs.end(), {one.result, use(one.temporary, moved_to(one.temporary, one.result).parts)});
      return true;
    });
    return pairs;
  }

  void append(LoweredInstruction instruction, std::span<const Operand> operands) {
    if (instruction.opcode == Opcode::marker) instruction.origin = origin;
    builder.add_instruction(operands);
    lowered.instructions.push_back(instruction);
  }

  void emit_copies(std::span<const Operand> pairs, bool follows_gap) {
    if (!pairs.empty())
      append({Opcode::copies, follows_gap, false, staged_.empty() ? origin : staged_[0].origin}, pairs);
  }

  void end_cluster() {
    emit_copies(in_front_, is_at_gap_);
    for (u32 index = 0; index < staged_.size(); ++index) {
      staged_[index].follows_gap = index == 0 && is_at_gap_;
      append(staged_[index], staged_operands_[index]);
    }
    in_front_.clear();
    staged_.clear();
    staged_operands_.clear();
    ++cluster_;
  }

  // By value of the program.
  std::vector<ValueState> states_;
  std::vector<Deferred> deferred_;
  // The cluster that is being collected.
  u32 cluster_ = 0;
  bool is_at_gap_ = false;
  bool has_had_gap_ = false;
  std::vector<Operand> in_front_;
  std::vector<LoweredInstruction> staged_;
  Lists<Operand> staged_operands_;
};

}  // namespace regbudget::detail
