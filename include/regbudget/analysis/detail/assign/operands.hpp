// Operands in whole registers, which is how they are assigned.
#pragma once

#include <bit>
#include <regbudget/analysis/assignment.hpp>
#include <span>

namespace regbudget::detail {

// Bit n stands for register n of a value.
using RegisterMask = u32;

// Gathers every second bit, once each pair of halves has been joined.
constexpr RegisterMask register_mask(u64 parts) {
  u64 bits = (parts | (parts >> 1)) & 0x5555'5555'5555'5555;
  bits = (bits | (bits >> 1)) & 0x3333'3333'3333'3333;
  bits = (bits | (bits >> 2)) & 0x0F0F'0F0F'0F0F'0F0F;
  bits = (bits | (bits >> 4)) & 0x00FF'00FF'00FF'00FF;
  bits = (bits | (bits >> 8)) & 0x0000'FFFF'0000'FFFF;
  return static_cast<RegisterMask>(bits | (bits >> 16));
}

constexpr u32 lowest_bit(u64 bits) { return static_cast<u32>(std::countr_zero(bits)); }
constexpr u32 bits_needed(u64 bits) { return 64 - static_cast<u32>(std::countl_zero(bits)); }
constexpr u32 count_of(RegisterMask registers) { return static_cast<u32>(std::popcount(registers)); }
constexpr u32 width_of(const Value& value) { return divide_up(value.bits, 32); }
constexpr RegisterMask whole_mask(const Value& value) { return u32_max >> (32 - width_of(value)); }

constexpr u32 first_register(const Operand& operand) { return lowest_bit(operand.parts.mask) / 2; }
// From its first register to its last.
constexpr u32 width_of(const Operand& operand) {
  return divide_up(bits_needed(operand.parts.mask), 2) - first_register(operand);
}

// The number of the definition with which a use must share its registers, or may.
constexpr Maybe<u32> partner_of(const Operand& use) {
  return use.same_or_apart ? Maybe<u32>{*use.same_or_apart} : use.tied_to;
}

// `parts` with the other half of each of their registers, where `value` has one.
constexpr Parts in_whole_registers(const Value& value, Parts parts) {
  const u64 low = (parts.mask | (parts.mask >> 1)) & 0x5555'5555'5555'5555;
  return {(low | (low << 1)) & Parts::halves(0, value.bits / 16).mask};
}

// The result that a use is moved into, by a tie, a copy or a phi; or null.
inline const Operand* destination_of(const Function& function, InstructionId id, const Operand& input) {
  const std::span<const Operand> operands = function.operands(id);
  if (input.tied_to) return &operands[*input.tied_to];
  const Instruction& instruction = function.instruction(id);
  if (input.is_def || (!instruction.is_copy && !instruction.is_phi)) return nullptr;
  for (const Operand& operand : operands) {
    if (operand.is_def) return &operand;
  }
  return nullptr;
}

// How far the value of `result` must lie above that of `input` for the two operands to be the same registers. Nothing
// if no distance does it, as for a move from one half of a register to the other.
constexpr Maybe<int> distance_to_coincide(const Operand& input, const Operand& result) {
  const u32 from = lowest_bit(input.parts.mask);
  const u32 to = lowest_bit(result.parts.mask);
  if (from % 2 != to % 2 || input.parts.mask >> from != result.parts.mask >> to) return {};
  return static_cast<int>(from / 2) - static_cast<int>(to / 2);
}

// True if moves of 32 bits can bring `input` to `result`, and harm nothing else of its value.
inline bool moves_whole_registers(const Function& function, const Operand& input, const Operand& result) {
  return distance_to_coincide(input, result) &&
         in_whole_registers(function.value(result.value), result.parts) == result.parts;
}

inline bool coincide(std::span<const Register> registers, const Operand& input, const Operand& result) {
  const Register from = registers[input.value.index];
  const Register to = registers[result.value.index];
  const Maybe<int> distance = distance_to_coincide(input, result);
  return distance && from.kind == to.kind && static_cast<long long>(from.first) + *distance == to.first;
}

// Calls `visit(id, number, input, result)` for each use that is moved into a result.
template <class Visit>
void each_move(const Function& function, Visit visit) {
  for (const InstructionId id : function.instructions()) {
    const std::span<const Operand> operands = function.operands(id);
    const bool moves = function.instruction(id).is_copy || function.instruction(id).is_phi;
    for (u32 number = 0; number < operands.size(); ++number) {
      const Operand& input = operands[number];
      if (input.undef || (!moves && !input.tied_to)) continue;
      if (const Operand* result = destination_of(function, id, input)) visit(id, number, input, *result);
    }
  }
}

}  // namespace regbudget::detail
