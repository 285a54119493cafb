// The vocabulary of register assignment, which assign.hpp and check_assignment.hpp share.
#pragma once

#include <cstdint>
#include <regbudget/analysis/ir/function.hpp>
#include <regbudget/hardware/usage.hpp>
#include <vector>

namespace regbudget {

/// Where a value begins. It has this register and those after it for its whole life.
struct Register {
  /// Never `RegisterKind::avgpr`.
  RegisterKind kind = RegisterKind::vgpr;
  /// Its number within that kind.
  std::uint32_t first = 0;

  friend constexpr bool operator==(const Register&, const Register&) = default;
};

/// Registers that the host keeps for itself. Only a value that is fixed there may have them, and they are not counted.
struct Reserved {
  Register from{};          ///< The first of them.
  std::uint32_t count = 1;  ///< How many there are.

  friend constexpr bool operator==(const Reserved&, const Reserved&) = default;
};

/// A use whose value is not in the registers of its result, so that the host must move it there: at a copy, on the
/// edge into a phi, or just before an instruction with a tie. Those of one edge or one instruction happen at once.
struct RemainingCopy {
  /// The instruction that has the use.
  InstructionId instruction{};
  /// The number of the use among the instruction's operands.
  std::uint32_t operand = 0;

  friend constexpr auto operator<=>(const RemainingCopy&, const RemainingCopy&) = default;
};

/// Our own allocation, which `assign` makes: a register for every value, with nothing split or spilled. `Expected` has
/// the count that LLVM's allocator would reach.
struct Assignment {
  /// By value.
  std::vector<Register> registers{};
  /// In order.
  std::vector<RemainingCopy> copies{};
  /// False if it needs more than the budget. The figures then say how much, and no code may be made from it.
  bool fits = false;
  /// Up to the highest register that an operand names, without the special SGPRs.
  Sgprs sgprs{};
  /// The kernel, with every special SGPR that it could need.
  Usage usage{};
  /// The footprint of `usage`.
  TotalVgprs total_vgprs{};
  /// No assignment that keeps the live values apart has a smaller footprint than this.
  TotalVgprs least{};
  /// The printed occupancy of `usage`, at most the budget's maximum.
  Waves waves{};
  /// The values that reach past the budget or, if it fits, those that set its footprint.
  std::vector<ValueId> on_top{};
};

}  // namespace regbudget
