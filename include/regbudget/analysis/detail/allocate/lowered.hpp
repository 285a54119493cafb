// A function in which every rule of an operand is one of its value, and every move is an explicit copy.
//
// It has no phis and no ties. A gap is a place between two of its instructions where moves may go.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/assign/bundle.hpp>
#include <regbudget/analysis/machine_code.hpp>
#include <vector>

namespace regbudget::detail {

enum class Opcode : u8 {
  // One of the program. Its operands come first, in their order.
  instruction,
  // A parallel copy, whose operands are pairs of a result and an input. Unless it follows a gap, it must vanish.
  copies,
  // Such a pair that may be coalesced, and is never moved. If it is not, the result is live beside the input.
  offer,
  // Such a pair, from an SGPR to an ArchVGPR. Both must be in registers.
  transfer,
  // It does nothing, and keeps two gaps apart.
  marker,
};

struct LoweredInstruction {
  Opcode opcode = Opcode::marker;
  bool follows_gap = false;
  bool is_call = false;
  // The program's instruction that it is, or serves.
  InstructionId origin{};
};

struct LoweredBlock {
  BlockId source{};
  // If it splits an edge, the number of that among those from `source`.
  Maybe<u32> edge{};
  double frequency = 1;
  // The frequency against that of the hottest block, and never 0.
  double weight = 1;
};

struct LoweredFunction {
  std::vector<LoweredInstruction> instructions;
  std::vector<LoweredBlock> blocks;
  // By value, the program's value that it holds. The program's own keep their ids.
  std::vector<ValueId> holds;
};

// A value that has just the registers of `operand`, with the rules that hold for those.
constexpr Value slice_of(const Value& value, const Operand& operand) {
  const u32 first = first_register(operand);
  return {.kind = value.kind,
          .bits = 32 * width_of(operand),
          .fixed = value.fixed ? *value.fixed + first : value.fixed,
          .alignment = first == 0 ? value.alignment : 1,
          .highest = value.highest};
}

inline bool is_reserved(std::span<const Reserved> reserved, const Bundle& bundle) {
  return bundle.fixed && std::ranges::any_of(reserved, [&](const Reserved& kept) {
           return kept.from.kind == bundle.kind && kept.from.first < *bundle.fixed + bundle.width &&
                  *bundle.fixed < u64{kept.from.first} + kept.count;
         });
}

}  // namespace regbudget::detail
