// What the two checkers can find.
#pragma once

#include <array>
#include <cstdint>
#include <regbudget/analysis/ir/ids.hpp>
#include <regbudget/base/maybe.hpp>
#include <string_view>

namespace regbudget {

/// What is wrong with an assignment, or with machine code.
enum class FaultCode : std::uint8_t {
  wrong_size,         ///< There is not one register for each value, or one place for each operand or argument.
  wrong_bank,         ///< `value` is in a bank that its kind does not allow.
  misaligned,         ///< `value` begins where it may not.
  not_fixed,          ///< `value` is not at its fixed register.
  reserved,           ///< `value` covers a reserved register.
  outside_budget,     ///< `value` reaches past its bank's share of the budget, or takes the footprint past the whole.
  broken_tie,         ///< `instruction` has `value` tied to the result `other`, in other registers and with no copy.
  overlap,            ///< `instruction` reads `value` after `other` has overwritten it, or where it never was.
  too_high,           ///< An operand names a register of `value` above its highest.
  partial_overlap,    ///< `value` shares some of its registers with a result, where it must share all or none.
  different_banks,    ///< Operands that must be in one bank are not.
  load_in_flight,     ///< A register is written, or read by a move, before its load has arrived.
  clobbered_operand,  ///< A result is in the registers of another, or an early-clobber one in those of an input.
  wrong_edges,        ///< The blocks are not those of the program, with some edges split.
  wrong_order,        ///< An instruction is missing, or stands where it cannot be repeated.
  illegal_move,       ///< The GPU has no such move, or the lane's VGPR also holds values.
  misplaced_move,     ///< A step is added among terminators, above a restore of EXEC, or where threads do not pass.
};

/// The enumerator's name.
constexpr std::string_view name(FaultCode code) {
  constexpr std::array<std::string_view, 17> names{
      "wrong_size",        "wrong_bank",  "misaligned",  "not_fixed",       "reserved",        "outside_budget",
      "broken_tie",        "overlap",     "too_high",    "partial_overlap", "different_banks", "load_in_flight",
      "clobbered_operand", "wrong_edges", "wrong_order", "illegal_move",    "misplaced_move"};
  return names[static_cast<std::uint8_t>(code)];
}

/// A fault of machine code, and its place.
struct CodeFault {
  FaultCode code{};             ///< What is wrong.
  BlockId block{};              ///< The block of the code that has it.
  Maybe<std::uint32_t> step{};  ///< The number of the step in that block, if it is one's fault.
  Maybe<ValueId> value{};       ///< The value at fault, if there is one.

  friend constexpr bool operator==(const CodeFault&, const CodeFault&) = default;
};

}  // namespace regbudget
