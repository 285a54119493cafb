// Code that has all its registers and moves. `allocate` makes it, and `check_allocation` takes it from any allocator.
#pragma once

#include <array>
#include <cstdint>
#include <regbudget/analysis/assignment.hpp>
#include <span>
#include <string_view>
#include <vector>

namespace regbudget {

/// What can hold 32 bits of a value.
enum class PlaceKind : std::uint8_t {
  sgpr,     ///< A scalar register.
  vgpr,     ///< An ArchVGPR.
  agpr,     ///< An AGPR.
  scratch,  ///< A slot of 4 bytes in each thread's scratch memory.
  lane,     ///< One lane of an ArchVGPR, which holds an SGPR.
};

/// The enumerator's name, which is also its spelling in JSON.
constexpr std::string_view name(PlaceKind kind) {
  constexpr std::array<std::string_view, 5> names{"sgpr", "vgpr", "agpr", "scratch", "lane"};
  return names[static_cast<std::uint8_t>(kind)];
}

/// Where 32 bits are, or the first 32 of an operand.
struct MachinePlace {
  PlaceKind kind = PlaceKind::vgpr;  ///< What holds them.
  std::uint32_t first = 0;           ///< The number of the register or the slot. For a lane, that of its VGPR.
  std::uint32_t lane = 0;            ///< Only for a lane.

  friend constexpr auto operator<=>(const MachinePlace&, const MachinePlace&) = default;
};

/// What a step of machine code does.
enum class StepKind : std::uint8_t {
  instruction,  ///< It runs an instruction of the program.
  move,         ///< It moves 32 bits.
  swap,         ///< It exchanges two ArchVGPRs.
};

/// One line for the host to print.
struct MachineStep {
  /// What it does.
  StepKind kind = StepKind::instruction;
  /// The instruction that it is, or repeats.
  InstructionId origin{};
  /// For each operand of that instruction, the first register that it names.
  std::vector<MachinePlace> operands{};
  /// What a move reads, or one side of a swap.
  MachinePlace from{};
  /// What a move writes, or the other side.
  MachinePlace to{};

  friend bool operator==(const MachineStep&, const MachineStep&) = default;
};

/// A block without phis or copies.
struct MachineBlock {
  std::vector<BlockId> successors{};  ///< One for each of the program's edges from it, in their order.
  std::vector<MachineStep> steps{};   ///< In order.

  friend bool operator==(const MachineBlock&, const MachineBlock&) = default;
};

/// Where the caller puts an argument.
struct ArgumentPlace {
  ValueId value{};       ///< The argument.
  MachinePlace place{};  ///< Its first register.

  friend constexpr bool operator==(const ArgumentPlace&, const ArgumentPlace&) = default;
};

/// What allocation adds to a program, each step counted by how often its block runs.
struct AddedSteps {
  double moves = 0;             ///< Moves and swaps between registers, and to and from lanes.
  double scratch_accesses = 0;  ///< Stores and reloads.
  double repeats = 0;           ///< The cost of the instructions that are repeated, less that of those left out.

  friend constexpr bool operator==(const AddedSteps&, const AddedSteps&) = default;
};

/// A whole function, ready to be printed.
struct MachineCode {
  /// The program's blocks keep their numbers. Each further one splits an edge, and has only moves.
  std::vector<MachineBlock> blocks{};
  /// In the order of the values.
  std::vector<ArgumentPlace> arguments{};
  /// If it is false, there is no code and there are no figures.
  bool fits = false;
  /// True if a value had to leave its registers for a while, to other registers, lanes or scratch.
  bool has_spills = false;
  /// Where it does not fit.
  Maybe<InstructionId> obstacle{};
  /// Up to the highest that it names, without the special SGPRs.
  Sgprs sgprs{};
  /// The kernel, with every temporary, the VGPRs that hold lanes, and every special SGPR that it could need.
  Usage usage{};
  /// The footprint of `usage`.
  TotalVgprs total_vgprs{};
  /// For each thread.
  Bytes scratch{};
  /// The printed occupancy of `usage`, at most the budget's maximum.
  Waves waves{};
  /// What the allocation costs at run time.
  AddedSteps added{};

  friend bool operator==(const MachineCode&, const MachineCode&) = default;
};

/// What a host may choose about `allocate`. `check_allocation` holds code to the same.
struct AllocateOptions {
  /// The registers that the host keeps for itself.
  std::span<const Reserved> reserved{};
  /// The registers that an instruction with the trait `call` overwrites, unless they are reserved.
  std::span<const Reserved> clobbered{};
  /// False if the kernel must not use scratch memory.
  bool allows_scratch = true;
  /// About how many first fits each search for registers may cost. The lowest is 1.
  std::uint32_t effort = 150;
};

/// True if the GPU moves 32 bits from one such place to the other in one instruction.
constexpr bool has_move(const Target& target, PlaceKind from, PlaceKind to) {
  using enum PlaceKind;
  if (from == lane) return to == sgpr;
  if (from == sgpr) return to == sgpr || to == vgpr || to == lane;
  if (to == sgpr || to == lane || (from == scratch && to == scratch)) return false;
  // gfx908 reaches its AGPRs only from ArchVGPRs.
  return from == vgpr || to == vgpr || target.gpu().agpr_file == AgprFile::shared;
}

}  // namespace regbudget
