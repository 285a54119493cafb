// Copies a host compiler's IR into a Function.
#pragma once

#include <algorithm>
#include <bit>
#include <initializer_list>
#include <regbudget/analysis/ir/function.hpp>
#include <regbudget/base/result.hpp>
#include <span>
#include <utility>
#include <vector>

namespace regbudget {

namespace detail {

class Rematerializer;

}  // namespace detail

/// Collects a function in layout order. Edges and operands may name blocks and values that are added later, since
/// nothing is checked before `build`.
class FunctionBuilder {
 public:
  /// Set `argument` on a value that the function receives. Without a definition a value takes no register.
  ValueId add_value(const Value& value) {
    function_.values_.push_back(value);
    return {detail::size_of(function_.values_) - 1};
  }

  /// Makes room, for a host that knows about how large its function is.
  void reserve(std::uint32_t values, std::uint32_t instructions, std::uint32_t operands) {
    function_.values_.reserve(values);
    function_.instructions_.reserve(instructions);
    function_.operands_.reserve(instructions, operands);
  }

  /// Starts a block, which gets the instructions that follow.
  BlockId add_block() {
    const InstructionId next{detail::size_of(function_.instructions_)};
    function_.blocks_.push_back({next, next});
    return {detail::size_of(function_.blocks_) - 1};
  }

  /// Adds a possible jump.
  void add_edge(const Edge& edge) { edges_.push_back(edge); }

  /// Leave out debug instructions, and registers that are never allocated, such as EXEC.
  InstructionId add_instruction(std::span<const Operand> operands, Tag tag = 0) { return add(operands, tag, false); }
  /// The same for operands in braces.
  InstructionId add_instruction(std::initializer_list<Operand> operands, Tag tag = 0) {
    return add(operands, tag, false);
  }

  /// An instruction that only moves `input` into `result`, and goes away if the two get the same registers.
  InstructionId add_copy(Operand result, Operand input, Tag tag = 0) {
    result.is_def = true;
    input.is_def = false;
    const InstructionId id = add_instruction({result, input}, tag);
    function_.instructions_.back().is_copy = true;
    return id;
  }

  /// Phis come first in their block, with one definition and `incoming` uses.
  InstructionId add_phi(std::span<const Operand> operands, Tag tag = 0) { return add(operands, tag, true); }
  /// The same for operands in braces.
  InstructionId add_phi(std::initializer_list<Operand> operands, Tag tag = 0) { return add(operands, tag, true); }

  /// A phi, a copy or a plain instruction as `like` is, with its tag.
  InstructionId add_like(const Instruction& like, std::span<const Operand> operands) {
    const InstructionId id = add(operands, like.tag, like.is_phi);
    function_.instructions_.back().is_copy = like.is_copy;
    return id;
  }

  /// The function, or the first fault with its block and instruction. The builder is empty afterwards.
  Result<Function> build() {
    Function function = std::exchange(function_, {});
    Result<ControlFlow> flow = make_control_flow(detail::size_of(function.blocks_), std::exchange(edges_, {}));
    if (!flow) return flow.error();
    function.flow_ = *std::move(flow);
    for (const ValueId id : function.values()) {
      const Value& value = function.value(id);
      if (value.bits == 0 || value.bits > 1024 || value.bits % 16 != 0 || value.kind > RegisterKind::avgpr ||
          !std::has_single_bit(value.alignment) || value.alignment > 32)
        return Error{.code = ErrorCode::bad_value, .subject = "value", .value = id.index};
    }
    // For each block, the last block found to be its successor.
    std::vector<detail::u32> precedes(function.blocks_.size(), detail::none);
    for (const InstructionId id : function.instructions()) {
      const BlockId block = function.instruction(id).block;
      if (!function.blocks().contains(block)) return Error{ErrorCode::unknown_block, "instruction", {}, id.index};
      if (id == function.instructions(block).first) {
        for (const Edge& edge : function.flow_.edges_to(block)) precedes[edge.from.index] = block.index;
      }
      if (const Maybe<Error> fault = finish_instruction(function, id, precedes)) return *fault;
    }
    return function;
  }

 private:
  friend class detail::Rematerializer;

  // Checks an instruction, completes its operands and notes its ties.
  static Maybe<Error> finish_instruction(Function& function, InstructionId id, std::vector<detail::u32>& precedes) {
    const BlockId block = function.instruction(id).block;
    const std::span<Operand> operands = function.operands_[id.index];
    bool has_tie = false;
    bool has_rule = false;
    bool may_be_phi = function.instruction(id).is_phi;
    for (Operand& operand : operands) {
      if (const Maybe<ErrorCode> fault = check_operand(function, operand))
        return Error{*fault, "instruction", block.index, id.index, operand.value.index};
      has_tie = has_tie || operand.tied_to;
      has_rule = has_rule || operand.in_flight || operand.same_bank || operand.same_or_apart || operand.fixed;
      may_be_phi = may_be_phi || operand.from;
    }
    if (function.instruction(id).is_copy &&
        (may_be_phi || operands.size() != 2 || operands[0].is_def == operands[1].is_def))
      return Error{ErrorCode::bad_operand, "instruction", block.index, id.index};
    if (has_tie || has_rule) {
      if (const Maybe<ValueId> value = breaks_a_rule(function, id))
        return Error{ErrorCode::bad_operand, "instruction", block.index, id.index, value->index};
    }
    if (has_tie) function.with_ties_.push_back(id);
    if (may_be_phi && !is_sound_phi_or_none(function, id, precedes))
      return Error{ErrorCode::bad_phi, "instruction", block.index, id.index};
    return {};
  }

  // For blocks and instructions that all come from `source`, which has been checked.
  Function build_like(const Function& source) && {
    function_.flow_ = source.flow_;
    for (const InstructionId id : source.with_ties_.empty() ? Region{} : function_.instructions()) {
      if (std::ranges::any_of(function_.operands(id), [](const Operand& one) { return one.tied_to.has_value(); }))
        function_.with_ties_.push_back(id);
    }
    return std::move(function_);
  }

  InstructionId add(std::span<const Operand> operands, Tag tag, bool is_phi) {
    function_.operands_.add_list(operands);
    function_.instructions_.push_back({{detail::size_of(function_.blocks_) - 1}, is_phi, tag});
    if (!function_.blocks_.empty()) ++function_.blocks_.back().last.index;
    return {detail::size_of(function_.instructions_) - 1};
  }

  [[nodiscard]] static Maybe<ErrorCode> check_operand(const Function& function, Operand& operand) {
    if (!function.values().contains(operand.value)) return ErrorCode::unknown_value;
    // The widths have been checked.
    const Parts whole{Parts::all().mask >> (64 - (function.values_[operand.value.index].bits / 16))};
    if (operand.parts == Parts::all()) operand.parts = whole;
    if (operand.parts == Parts{} || (operand.parts | whole) != whole) return ErrorCode::bad_parts;
    if (operand.early_clobber && !operand.is_def) return ErrorCode::bad_operand;
    return {};
  }

  // An AVGPR is a value that either vector bank can hold, so a tie only decides its bank.
  static bool can_share_register(RegisterKind a, RegisterKind b) {
    using enum RegisterKind;
    return a == b || (a == avgpr && b != sgpr) || (b == avgpr && a != sgpr);
  }

  // The value of the first operand whose tie or other rule no register can satisfy.
  [[nodiscard]] static Maybe<ValueId> breaks_a_rule(const Function& function, InstructionId id) {
    const std::span<const Operand> operands = function.operands(id);
    // These vanish, so nothing is left to keep a rule.
    const bool is_move = function.instruction(id).is_phi || function.instruction(id).is_copy;
    std::vector<bool> taken(operands.size());
    RegisterKind bank = RegisterKind::avgpr;
    for (const Operand& input : operands) {
      const RegisterKind kind = function.value(input.value).kind;
      if ((is_move && (input.in_flight || input.same_bank || input.same_or_apart || input.fixed)) ||
          (input.in_flight && !input.is_def) || (input.same_bank && !can_share_register(kind, bank)) ||
          (input.tied_to && input.same_or_apart))
        return input.value;
      if (input.same_bank && kind != RegisterKind::avgpr) bank = kind;
      if (!input.tied_to && !input.same_or_apart) continue;
      const std::uint32_t number = input.tied_to.value_or(input.same_or_apart.value_or(0));
      if (input.is_def || number >= operands.size() || taken[number]) return input.value;
      taken[number] = true;
      const Operand& result = operands[number];
      if (!result.is_def || std::popcount(input.parts.mask) != std::popcount(result.parts.mask) ||
          (input.same_or_apart && input.value == result.value && input.parts != result.parts &&
           (input.parts.mask & result.parts.mask) != 0) ||
          !can_share_register(kind, function.value(result.value).kind))
        return input.value;
    }
    return {};
  }

  static bool is_sound_phi_or_none(const Function& function, InstructionId id,
                                   const std::vector<detail::u32>& precedes) {
    const Instruction& instruction = function.instruction(id);
    const std::span<const Operand> operands = function.operands(id);
    for (const Operand& operand : operands) {
      if (operand.from.has_value() != (instruction.is_phi && !operand.is_def)) return false;
      if (operand.from &&
          (operand.from->index >= precedes.size() || precedes[operand.from->index] != instruction.block.index)) {
        return false;
      }
    }
    if (!instruction.is_phi) return true;
    const bool leads =
        id == function.instructions(instruction.block).first || function.instruction({id.index - 1}).is_phi;
    return leads &&
           std::count_if(operands.begin(), operands.end(), [](const Operand& operand) { return operand.is_def; }) == 1;
  }

  Function function_;
  std::vector<Edge> edges_;
};

}  // namespace regbudget
