#include "formats/mir/traits.hpp"

#include <algorithm>

#include "formats/machine_traits.hpp"

namespace regbudget::tool::mir {
namespace {

using MachineOperands = std::span<const MachineOperand>;

bool is_invariant_load(const BodyLine& line) {
  return line.family.is(Fact::scalar_load) && contains(line.memory, "invariant load") &&
         !contains(line.memory, "volatile") && !contains(line.memory, "), (");
}

// Addresses and frame slots may depend on where the instruction stands.
bool is_plain(const MachineOperand& operand) {
  if (operand.is_physical())
    return operand.implicit && !operand.is_def && (operand.name.starts_with("exec") || operand.name == "mode");
  return operand.is_virtual() || operand.sort == MachineOperand::Sort::annotation ||
         operand.name.find_first_not_of("-0123456789") == std::string_view::npos;
}

void add_effects(MachineFacts& facts, const Family& family, MachineOperands operands) {
  const bool has_assembly =
      family.is(Fact::inline_asm) && (operands.empty() || !operands.front().name.starts_with("&\"\""));
  facts.traits.writes_state |= unnamed_state_writes(family, has_assembly);
  for (const MachineOperand& operand : operands) {
    if (!operand.is_physical() || !operand.is_def) continue;
    if (operand.name.starts_with("exec")) facts.traits.writes_state |= exec_state;
    if (operand.name == "mode") facts.traits.writes_state |= mode_state;
  }
  facts.is_terminator = facts.is_terminator || family.is_terminator();
  facts.uses_inactive_lanes = facts.uses_inactive_lanes || family.is(Fact::inactive_lanes);
}

MachineFacts facts_of(const BodyLine& line, MachineOperands operands) {
  const bool converts = line.family.is(Fact::conversion) && contains(line.flags, "nofpexcept");
  const bool loads = is_invariant_load(line);
  MachineFacts facts{.traits = {.cost = loads ? scalar_load_cost : 1,
                                .reads_state = converts ? mode_state : 0,
                                .fixed_operands = line.opens_bundle},
                     .has_own_lane = !line.opens_bundle && line.family.is(Fact::own_lane),
                     .is_virtual_copy = !line.opens_bundle && line.opcode == "COPY" && !operands.empty() &&
                                        operands.front().is_virtual(),
                     .may_lead = is_one_of(line.opcode, {"PHI", "COPY", "IMPLICIT_DEF"})};
  facts.traits.recomputable = (loads || converts || line.family.is(Fact::pure)) && !line.opens_bundle &&
                              std::ranges::all_of(operands, is_plain) &&
                              std::ranges::count_if(operands, &MachineOperand::is_def) == 1;
  for (const MachineOperand& operand : operands) {
    if (operand.is_physical()) facts.traits.reads_state |= operand.name == "mode" ? mode_state : exec_state;
  }
  return facts;
}

}  // namespace

std::vector<InstructionTraits> traits_of(const MachineFunction& machine, const Function& function) {
  TraitsBuilder builder{function};
  MachineFacts facts;
  for (const BodyLine& line : machine.lines) {
    if (line.starts_instruction()) facts = facts_of(line, machine.operands(line));
    if (line.is_code()) add_effects(facts, line.family, machine.operands(line));
    if (line.sort == BodyLine::Sort::bundle_end || (line.starts_instruction() && !line.opens_bundle))
      builder.add(facts);
  }
  return std::move(builder).finish();
}

}  // namespace regbudget::tool::mir
