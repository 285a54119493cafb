#include "formats/mir/obstacles.hpp"

#include "formats/mir/registers.hpp"

namespace regbudget::tool::mir {
namespace {

constexpr std::string_view too_early = "it is in SSA form; take the MIR with -stop-after=machine-scheduler";
constexpr std::string_view wider_modes = "it runs in whole-wave or whole-quad mode, where inactive lanes hold values";

// Once LLVM has left SSA form, both ends of a tie name the same register.
bool has_open_tie(const Family& family, std::span<const MachineOperand> operands) {
  if (operands.empty() || !operands.front().is_def || !family.has_tied_result()) return false;
  const MachineOperand& result = operands.front();
  return std::ranges::none_of(operands, [&](const MachineOperand& input) {
    return !input.is_def && input.name == result.name && input.subregister == result.subregister;
  });
}

Maybe<Obstacle> obstacle_of_opcode(const BodyLine& line, std::span<const MachineOperand> operands) {
  const Family& family = line.family;
  const auto found = [&](std::string_view code, std::string_view why) {
    return Obstacle{code, std::string{why}, line.number};
  };
  if (family.is_call()) return found("calls", "it calls another function");
  if (line.opens_bundle) return found("bundle", "it has a bundle");
  if (family.is(Fact::inline_asm)) return found("inline_asm", "it has inline assembly, which may name any register");
  if (family.is(Fact::ssa_only) || has_open_tie(family, operands)) return found("ssa", too_early);
  if (family.is(Fact::inactive_lanes)) return found("whole_wave", wider_modes);
  if (family.is(Fact::spill)) return found("spill_lanes", "it has spills already");
  if (family.is(Fact::indexed)) return found("indexing", "it chooses a register by an index at run time");
  if (family.is(Fact::unmodelled))
    return found("unknown_instruction", fmt::format("the rules of {} are not modelled", line.opcode));
  return {};
}

Maybe<Obstacle> obstacle_of_operands(const BodyLine& line, std::span<const MachineOperand> operands,
                                     const Function& function) {
  for (const MachineOperand& operand : operands) {
    const bool is_physical = operand.is_physical() && is_vector_name(operand.name);
    const bool is_virtual = operand.value != none && function.value({operand.value}).kind != RegisterKind::sgpr;
    if (!line.is_code()) {
      if (!is_physical && !is_virtual) continue;
      return Obstacle{"debug_value", "a debug value names a vector register; -gline-tables-only makes none",
                      line.number};
    }
    if (operand.sort == MachineOperand::Sort::other && starts_with_any(operand.name, {"%stack.", "%fixed-stack."}))
      return Obstacle{"stack", "it addresses the stack, for which llc may take further VGPRs", line.number};
    if ((is_physical && (parse_vector_name(operand.name).empty() || !operand.subregister.empty())) ||
        ((is_physical || is_virtual) && contains(operand.whole, "tied-def")))
      return Obstacle{"unknown_operand", fmt::format("the operand '{}' is not modelled", operand.whole), line.number};
  }
  return {};
}

Maybe<Obstacle> obstacle_of_header(const FunctionText& text, const IrModule& module) {
  const bool is_kernel = module.defines(text.name) ? module.is_kernel(text.name)
                                                   : trim(after(text.info, "isEntryFunction:")).starts_with("true");
  if (!is_kernel) return Obstacle{"not_a_kernel", "it is not a compute kernel, so a calling convention has a say"};
  if (text.says_ssa) return Obstacle{"ssa", std::string{too_early}};
  if (contains(text.registers, "WWM_REG")) return Obstacle{"whole_wave", std::string{wider_modes}};
  for (std::string_view rest = text.info; !rest.empty();) {
    const std::string_view entry = trim(take_line(rest));
    if (contains_any(entry, {"$vgpr", "$agpr"}) && !starts_with_any(entry, {"workItemID", "vgprForAGPRCopy:"}))
      return Obstacle{"reserved_register", "its machineFunctionInfo keeps vector registers for the compiler"};
  }
  return {};
}

}  // namespace

Maybe<Obstacle> find_obstacle(const MachineFunction& machine, const IrModule& module, const Function& function) {
  const std::uint32_t first_line = machine.text().line;
  if (const Maybe<Obstacle> found = obstacle_of_header(machine.text(), module))
    return Obstacle{found->code, found->reason, first_line};
  // No removal of debug values would help a function with a call, so that is the reason to give.
  for (const BodyLine& line : machine.lines) {
    if (Maybe<Obstacle> found = obstacle_of_opcode(line, machine.operands(line))) return found;
  }
  if (std::ranges::all_of(function.values(), [&](ValueId id) { return function.value(id).kind == RegisterKind::sgpr; }))
    return Obstacle{"nothing_to_assign", "it has no virtual vector registers", first_line};
  for (const BodyLine& line : machine.lines) {
    if (Maybe<Obstacle> found = obstacle_of_operands(line, machine.operands(line), function)) return found;
  }
  return {};
}

Maybe<std::uint32_t> agpr_copy_register(const FunctionText& text) {
  return leading_number(after(before_any(after(text.info, "vgprForAGPRCopy:"), ",\n"), "$vgpr"));
}

}  // namespace regbudget::tool::mir
