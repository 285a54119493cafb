#include "formats/mir/traits.hpp"

#include <algorithm>

namespace regbudget::tool::mir {
namespace {

using MachineOperands = std::span<const MachineOperand>;

constexpr std::uint32_t exec = 1;
constexpr std::uint32_t mode = 2;
// Indexing mode changes what a plain move does.
constexpr std::uint32_t indexing = 4;
// A scalar load takes many cycles, though the scheduler can hide most.
constexpr double load_cost = 4;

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

std::uint32_t state_written(const Family& family, MachineOperands operands) {
  const bool has_assembly =
      family.is(Fact::inline_asm) && (operands.empty() || !operands.front().name.starts_with("&\"\""));
  if (has_assembly || family.is(Fact::writes_any_state)) return exec | mode | indexing;
  if (family.is_call()) return exec | mode;
  std::uint32_t state = (family.is(Fact::writes_mode) ? mode : 0) | (family.is(Fact::writes_exec) ? exec : 0);
  for (const MachineOperand& operand : operands) {
    if (!operand.is_physical() || !operand.is_def) continue;
    if (operand.name.starts_with("exec")) state |= exec;
    if (operand.name == "mode") state |= mode;
  }
  return state;
}

InstructionTraits traits_of_one(const BodyLine& line, MachineOperands operands, const Function& function,
                                InstructionId id) {
  const bool converts = line.family.is(Fact::conversion) && contains(line.flags, "nofpexcept");
  const bool loads = is_invariant_load(line);
  InstructionTraits traits{.cost = loads ? load_cost : 1,
                           .writes_state = state_written(line.family, operands),
                           .fixed_operands = line.opens_bundle};
  traits.recomputable = (loads || converts || line.family.is(Fact::pure)) && !line.opens_bundle &&
                        std::ranges::all_of(operands, is_plain) &&
                        std::ranges::count_if(operands, &MachineOperand::is_def) == 1;
  bool writes_scalar = false;
  for (const Operand& operand : function.operands(id)) {
    const bool is_scalar = function.value(operand.value).kind == RegisterKind::sgpr;
    writes_scalar = writes_scalar || (is_scalar && operand.is_def);
    // Whatever writes a vector register writes only the active lanes, whether or not it says so.
    if (!is_scalar) traits.reads_state |= exec | indexing;
  }
  for (const MachineOperand& operand : operands) {
    if (operand.is_physical()) traits.reads_state |= operand.name == "mode" ? mode : exec;
  }
  if (converts) traits.reads_state |= mode;
  // A copy into a scalar picks a lane by the mask. One into a physical register may go to a call or a return, which can
  // read any lane.
  const bool copies_lanes =
      line.opcode == "COPY" && !operands.empty() && operands.front().is_virtual() && !writes_scalar;
  traits.reads_own_lane = !line.opens_bundle && (copies_lanes || line.family.is(Fact::own_lane));
  if (traits.recomputable && !writes_scalar) traits.masked_by = exec;
  return traits;
}

}  // namespace

std::vector<InstructionTraits> traits_of(const MachineFunction& machine, const Function& function) {
  std::vector<InstructionTraits> all;
  all.reserve(function.instructions().size());
  bool after_terminator = false;
  bool in_prologue = false;
  std::size_t block_start = 0;
  for (const BodyLine& line : machine.lines) {
    if (line.sort == BodyLine::Sort::block) {
      after_terminator = false;
      block_start = all.size();
      in_prologue = block_start != 0;
    }
    if (!line.is_code()) continue;
    if (line.bundled) {
      all.back().writes_state |= state_written(line.family, machine.operands(line));
    } else {
      all.push_back(traits_of_one(line, machine.operands(line), function, {size_of(all)}));
      all.back().attached = after_terminator;
    }
    after_terminator = after_terminator || line.family.is_terminator();
    // The allocator finds a block's restore of EXEC only at its very top, and would spill above it otherwise.
    const bool restores_exec = all.back().writes_state == exec && !after_terminator;
    in_prologue = in_prologue && (restores_exec || is_one_of(line.opcode, {"PHI", "COPY", "IMPLICIT_DEF"}));
    for (; in_prologue && restores_exec && block_start < all.size(); ++block_start) all[block_start].attached = true;
  }
  // A later pass may widen the mask, so the one in the MIR is not the last word.
  if (std::ranges::any_of(machine.lines, [](const BodyLine& line) { return line.family.is(Fact::inactive_lanes); })) {
    for (InstructionTraits& traits : all) traits.reads_own_lane = false;
  }
  return all;
}

}  // namespace regbudget::tool::mir
