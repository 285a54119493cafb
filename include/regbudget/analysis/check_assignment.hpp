// Checks any assignment of registers, ours or a host's own, by following each value from its definitions to its uses.
#pragma once

#include <algorithm>
#include <array>
#include <regbudget/alignment.hpp>
#include <regbudget/analysis/assignment.hpp>
#include <regbudget/analysis/detail/assign/overwrites.hpp>
#include <regbudget/analysis/detail/checker/loads.hpp>
#include <regbudget/rules/forecast.hpp>
#include <span>

namespace regbudget {

/// A code, and those of the places that it has.
struct AssignmentFault {
  FaultCode code{};                    ///< What is wrong.
  Maybe<ValueId> value{};              ///< The value at fault.
  Maybe<ValueId> other{};              ///< The value that it overlaps or is tied to.
  Maybe<InstructionId> instruction{};  ///< Where that happens.

  friend constexpr bool operator==(const AssignmentFault&, const AssignmentFault&) = default;
};

namespace detail {

inline Maybe<FaultCode> misplaced(const Target& target, const Value& value, Register place,
                                  std::span<const Reserved> reserved) {
  using enum RegisterKind;
  const bool is_vector = place.kind == vgpr || place.kind == agpr;
  if (value.kind == avgpr ? !is_vector : place.kind != value.kind) return FaultCode::wrong_bank;
  if (place.first % greater(value.alignment, alignment(target, place.kind, width_of(value))) != 0)
    return FaultCode::misaligned;
  if (value.fixed) {
    const bool is_there = place.first == *value.fixed && (value.kind != avgpr || place.kind == vgpr);
    return is_there ? Maybe<FaultCode>{} : FaultCode::not_fixed;
  }
  return checker::meets_any({checker::place_of(place), width_of(value)}, reserved) ? FaultCode::reserved
                                                                                   : Maybe<FaultCode>{};
}

// The rules of operands and loads, as for machine code in which each copy and phi is an instruction.
inline Maybe<AssignmentFault> broken_rule(const Target& target, const Function& function,
                                          std::span<const Register> registers) {
  std::vector<MachineBlock> blocks(function.blocks().size());
  for (const Edge& edge : function.control_flow().edges()) blocks[edge.from.index].successors.push_back(edge.to);
  for (const InstructionId id : function.instructions()) {
    const std::span<const Operand> operands = function.operands(id);
    MachineStep& step = blocks[function.instruction(id).block.index].steps.emplace_back(MachineStep{.origin = id});
    for (const Operand& operand : operands) {
      const Register own = registers[operand.value.index];
      step.operands.push_back(checker::place_of({own.kind, own.first + first_register(operand)}));
    }
    for (u32 number = 0; number < operands.size(); ++number) {
      const Operand& operand = operands[number];
      Maybe<FaultCode> code = checker::misplaced(target, function.value(operand.value), operand, step.operands[number]);
      // Whether a slice of an aligned value may be an operand is for the host to know.
      if (!code || code == FaultCode::misaligned)
        code = checker::misplaced_beside_others(operands, step.operands, number);
      if (code) return AssignmentFault{*code, operand.value, {}, id};
    }
  }
  const checker::Graph graph{function.control_flow(), blocks};
  const auto never = [](InstructionId, const checker::Run&) { return false; };
  const Maybe<CodeFault> fault = checker::LoadChecker{function, blocks, graph, never}.find();
  if (!fault) return {};
  return AssignmentFault{fault->code, fault->value, {}, blocks[fault->block.index].steps[*fault->step].origin};
}

// The first value with which the budget is exceeded.
inline Maybe<ValueId> past_budget(const Target& target, const Budget& budget, const Function& function,
                                  std::span<const Register> registers) {
  std::vector<u32> named(registers.size());
  for (const InstructionId id : function.instructions()) {
    for (const Operand& operand : function.operands(id))
      named[operand.value.index] = greater(named[operand.value.index], bits_needed(register_mask(operand.parts.mask)));
  }
  const Margin room = capacity(target, budget);
  const std::array sizes{budget.sgprs.value(), room.vgprs.value(), room.agprs.value()};
  std::array<u32, 3> tops{};
  for (const ValueId id : function.values()) {
    const Value& value = function.value(id);
    const Register place = registers[id.index];
    const u32 paid = value.argument ? width_of(value) : named[id.index];
    if (paid == 0) continue;
    const auto bank = static_cast<u8>(place.kind);
    if (u64{place.first} + width_of(value) > sizes[bank]) return id;
    tops[bank] = greater(tops[bank], place.first + paid);
    const Agprs agprs{tops[2]};
    if (total_vgprs(target, beside_agprs(target.gpu().agpr_file, Vgprs{tops[1]}, agprs), agprs) > budget.total_vgprs)
      return id;
  }
  return {};
}

}  // namespace detail

/// The first fault of `registers`, which has one entry for each value, or nothing if the code would be right. `copies`
/// are those that the host makes, of which only the ones for ties matter here. A value may share a register with
/// another that it was copied from.
[[nodiscard]] inline Maybe<AssignmentFault> check_assignment(const Target& target, const Budget& budget,
                                                             const Function& function,
                                                             std::span<const Register> registers,
                                                             std::span<const RemainingCopy> copies = {},
                                                             std::span<const Reserved> reserved = {}) {
  if (registers.size() != function.values().size()) return AssignmentFault{FaultCode::wrong_size};
  for (const ValueId id : function.values()) {
    if (const auto code = detail::misplaced(target, function.value(id), registers[id.index], reserved))
      return AssignmentFault{*code, id};
  }
  std::vector<RemainingCopy> made{copies.begin(), copies.end()};
  std::sort(made.begin(), made.end());
  Maybe<AssignmentFault> fault;
  detail::each_move(function, [&](InstructionId id, std::uint32_t number, const Operand& input, const Operand& result) {
    if (!fault && input.tied_to && !detail::coincide(registers, input, result) &&
        !std::binary_search(made.begin(), made.end(), RemainingCopy{id, number}))
      fault = AssignmentFault{FaultCode::broken_tie, input.value, result.value, id};
  });
  if (fault) return fault;
  if (const auto found = detail::OverwriteFinder{function, registers}.find())
    return AssignmentFault{FaultCode::overlap, found->value, found->by, found->reader};
  if (const auto broken = detail::broken_rule(target, function, registers)) return broken;
  if (const auto id = detail::past_budget(target, budget, function, registers))
    return AssignmentFault{FaultCode::outside_budget, id};
  return {};
}

}  // namespace regbudget
