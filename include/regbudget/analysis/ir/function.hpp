// A host compiler's function, as far as registers go. function_builder.hpp makes one.
#pragma once

#include <cstdint>
#include <regbudget/analysis/ir/control_flow.hpp>
#include <regbudget/analysis/ir/ids.hpp>
#include <regbudget/base/maybe.hpp>
#include <regbudget/rules/pressure.hpp>
#include <span>
#include <vector>

namespace regbudget {

/// The host's own number or pointer for a value or an instruction. The library only hands it back.
using Tag = std::uint64_t;

/// A virtual register.
struct Value {
  /// The bank that it needs.
  RegisterKind kind = RegisterKind::vgpr;
  /// A multiple of 16, from 16 to 1024.
  std::uint32_t bits = 32;
  /// The host's own name for it.
  Tag tag = 0;
  /// All of it is defined on entry to the function, before block 0 first runs. Instructions may define it again.
  bool argument = false;
  /// The register at which `assign` must place it. For an AVGPR that is an ArchVGPR.
  Maybe<std::uint32_t> fixed{};
  /// Its first register is a multiple of this, and of what the GPU asks. A power of two, up to 32.
  std::uint32_t alignment = 1;
  /// No operand may name one of its registers above this, as where an encoding has too few bits.
  Maybe<std::uint32_t> highest{};

  friend constexpr bool operator==(const Value&, const Value&) = default;
};

/// A use or a definition of a value. `use`, `def` and the functions after them make one.
struct Operand {
  /// The value that it reads or writes.
  ValueId value{};
  /// True if it writes the value.
  bool is_def = false;
  /// A use reads nothing; a definition discards the parts that it does not write.
  bool undef = false;
  /// A definition is written before the uses are read.
  bool early_clobber = false;
  /// The parts of the value that it touches.
  Parts parts = Parts::all();
  /// For a use, the number of the operand that it must share a register with, which is a definition. The two name
  /// equally many bits of one kind, where an AVGPR goes with either vector kind. A definition has one tie at most.
  Maybe<std::uint32_t> tied_to{};
  /// For a use in a phi, the predecessor at whose end it is read.
  Maybe<BlockId> from{};
  /// A definition's registers arrive later, as a load's do. All are busy until an instruction reads any of them.
  bool in_flight = false;
  /// The operands of one instruction that have this are all ArchVGPRs or all AGPRs.
  bool same_bank = false;
  /// As `tied_to`, but the two may also share no register at all. A definition has only one of either.
  Maybe<std::uint8_t> same_or_apart{};
  /// The register at which this operand begins, wherever the value is otherwise. For an AVGPR that is an ArchVGPR.
  Maybe<std::uint16_t> fixed{};

  friend constexpr bool operator==(const Operand&, const Operand&) = default;
};

/// Reads `parts` of `value`.
constexpr Operand use(ValueId value, Parts parts = Parts::all()) { return {.value = value, .parts = parts}; }
/// Writes `parts` of `value`, and leaves the others alone.
constexpr Operand def(ValueId value, Parts parts = Parts::all()) {
  return {.value = value, .is_def = true, .parts = parts};
}
/// A phi's use of `value` on the edge from `predecessor`.
constexpr Operand incoming(ValueId value, BlockId predecessor) { return {.value = value, .from = predecessor}; }
/// `operand` with that flag set.
constexpr Operand undef(Operand operand) {
  operand.undef = true;
  return operand;
}
/// That definition, written before the uses are read.
constexpr Operand early_clobber(Operand operand) {
  operand.early_clobber = true;
  return operand;
}
/// That use, in the registers of the instruction's definition number `def_number`.
constexpr Operand tied(Operand operand, std::uint32_t def_number) {
  operand.tied_to = def_number;
  return operand;
}
/// That definition, as the result of a load that is waited for where it is first read.
constexpr Operand in_flight(Operand operand) {
  operand.in_flight = true;
  return operand;
}
/// That operand, in one bank with the instruction's others that have this.
constexpr Operand same_bank(Operand operand) {
  operand.same_bank = true;
  return operand;
}
/// That use, in the registers of the definition number `def_number` or in none of them.
constexpr Operand same_or_apart(Operand operand, std::uint8_t def_number) {
  operand.same_or_apart = def_number;
  return operand;
}
/// That operand, beginning at register `first`.
constexpr Operand fixed_at(Operand operand, std::uint16_t first) {
  operand.fixed = first;
  return operand;
}

/// One instruction, or one bundle.
struct Instruction {
  /// The block that holds it.
  BlockId block{};
  /// True if `add_phi` made it.
  bool is_phi = false;
  /// The host's own name for it.
  Tag tag = 0;
  /// It only moves its one use into its one result.
  bool is_copy = false;

  friend constexpr bool operator==(const Instruction&, const Instruction&) = default;
};

namespace detail {

class Ties;

}  // namespace detail

/// A validated function. Asking about an id that it lacks is a caller's bug.
class Function {
 public:
  /// Its blocks and edges.
  [[nodiscard]] const ControlFlow& control_flow() const { return flow_; }

  /// The id of every block.
  [[nodiscard]] IdRange<BlockId> blocks() const { return flow_.blocks(); }
  /// The id of every value.
  [[nodiscard]] IdRange<ValueId> values() const { return {{0}, {detail::size_of(values_)}}; }
  /// The id of every instruction.
  [[nodiscard]] Region instructions() const { return {{0}, {detail::size_of(instructions_)}}; }
  /// The instructions of one block.
  [[nodiscard]] Region instructions(BlockId block) const { return at(blocks_, block); }

  /// The value with that id.
  [[nodiscard]] const Value& value(ValueId id) const { return at(values_, id); }
  /// The instruction with that id.
  [[nodiscard]] const Instruction& instruction(InstructionId id) const { return at(instructions_, id); }
  /// In the order given, with `Parts::all()` cut to each value's width.
  [[nodiscard]] std::span<const Operand> operands(InstructionId id) const {
    if (!instructions().contains(id)) detail::fail("no such instruction");
    return operands_[id.index];
  }
  /// Those of all instructions, one after another.
  [[nodiscard]] std::span<const Operand> operands() const { return operands_.all(); }

 private:
  friend class FunctionBuilder;
  friend class detail::Ties;

  template <class T, class Kind>
  static const T& at(const std::vector<T>& items, Id<Kind> id) {
    if (id.index >= items.size()) detail::fail("the function has no such id");
    return items[id.index];
  }

  ControlFlow flow_;
  std::vector<Region> blocks_;
  std::vector<Value> values_;
  std::vector<Instruction> instructions_;
  detail::Lists<Operand> operands_;
  // The instructions that have a tied use, in order.
  std::vector<InstructionId> with_ties_;
};

namespace detail {

// The two operands of a copy, which may stand in either order.
inline const Operand& copy_result(const Function& function, InstructionId id) {
  return function.operands(id)[function.operands(id)[0].is_def ? 0 : 1];
}
inline const Operand& copy_input(const Function& function, InstructionId id) {
  return function.operands(id)[function.operands(id)[0].is_def ? 1 : 0];
}

}  // namespace detail

}  // namespace regbudget
