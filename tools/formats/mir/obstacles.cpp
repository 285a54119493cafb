#include "formats/mir/obstacles.hpp"

#include <set>

#include "formats/mir/registers.hpp"

namespace regbudget::tool::mir {
namespace {

constexpr std::string_view too_early = "it is in SSA form; take the MIR with -stop-after=machine-scheduler";
constexpr std::string_view wider_modes = "it runs in whole-wave or whole-quad mode, where inactive lanes hold values";

// MIR does not print the ties of an opcode.
bool has_tied_result(std::string_view opcode) {
  if (opcode.starts_with("V_")) {
    return !opcode.starts_with("V_CMP") &&
           contains_any(opcode, {"MAC_", "_mac_", "V_DOT2C", "V_DOT4C", "V_DOT8C", "WRITELANE", "PERMLANE16",
                                 "PERMLANEX16", "_SWAP", "_dpp", "_DPP", "twoaddr"});
  }
  return (contains(opcode, "_D16") && !contains_any(opcode, {"_t16", "FORMAT"})) ||
         starts_with_any(opcode, {"BUFFER_ATOMIC", "IMAGE_ATOMIC"});
}

// Once LLVM has left SSA form, both ends of a tie name the same register.
bool has_open_tie(const InstructionText& text) {
  if (text.operands.empty() || !text.operands.front().is_def || !has_tied_result(text.opcode)) return false;
  const OperandText& result = text.operands.front();
  return std::ranges::none_of(text.operands, [&](const OperandText& input) {
    return !input.is_def && input.name == result.name && input.subregister == result.subregister;
  });
}

Maybe<Obstacle> obstacle_of_opcode(const InstructionText& text) {
  const std::string_view opcode = text.opcode;
  const auto found = [](std::string_view code, std::string_view reason) { return Obstacle{code, std::string{reason}}; };
  if (text.is_call()) return found("calls", "it calls another function");
  if (text.opens_bundle) return found("bundle", "it has a bundle");
  if (opcode.starts_with("INLINEASM"))
    return found("inline_asm", "it has inline assembly, which may name any register");
  if (shows_ssa(text) || has_open_tie(text)) return found("ssa", too_early);
  if (contains_any(opcode, {"WWM", "WQM", "WHOLE_WAVE", "SET_INACTIVE", "IMAGE_SAMPLE", "IMAGE_GATHER"}))
    return found("whole_wave", wider_modes);
  if (opcode.starts_with("SI_SPILL")) return found("spill_lanes", "it has spills already");
  if (contains_any(opcode, {"INDIRECT", "MOVREL", "GPR_IDX"}))
    return found("indexing", "it chooses a register by an index at run time");
  if (opcode.starts_with("SI_") && !starts_with_any(opcode, {"SI_PC_ADD_REL_OFFSET", "SI_MASKED_UNREACHABLE"}))
    return found("unknown_instruction", fmt::format("the rules of {} are not modelled", opcode));
  return {};
}

Maybe<Obstacle> obstacle_of_operands(const InstructionText& text, const std::set<std::string_view>& vectors) {
  for (const OperandText& operand : text.operands) {
    const bool is_physical = operand.sort == OperandText::Sort::physical_register && is_vector_name(operand.name);
    const bool is_virtual = operand.sort == OperandText::Sort::virtual_register && vectors.contains(operand.name);
    if (text.is_debug()) {
      if (!is_physical && !is_virtual) continue;
      return Obstacle{"debug_value", "a debug value names a vector register; -gline-tables-only makes none"};
    }
    if (operand.sort == OperandText::Sort::other && starts_with_any(operand.name, {"%stack.", "%fixed-stack."}))
      return Obstacle{"stack", "it addresses the stack, for which llc may take further VGPRs"};
    if ((is_physical && (parse_vector_name(operand.name).empty() || !operand.subregister.empty())) ||
        ((is_physical || is_virtual) && contains(operand.whole, "tied-def")))
      return Obstacle{"unknown_operand", fmt::format("the operand '{}' is not modelled", operand.whole)};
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

bool shows_ssa(const InstructionText& text) {
  return is_one_of(text.opcode, {"PHI", "REG_SEQUENCE", "INSERT_SUBREG", "EXTRACT_SUBREG", "SUBREG_TO_REG", "SI_IF",
                                 "SI_ELSE", "SI_LOOP", "SI_END_CF"});
}

Maybe<Obstacle> find_obstacle(const FunctionText& text, const IrModule& module, const Legend& legend) {
  Maybe<Obstacle> first;
  const auto note = [&](const Maybe<Obstacle>& found, std::uint32_t line) {
    if (found && !first) first = Obstacle{found->code, found->reason, line};
  };
  note(obstacle_of_header(text, module), text.line);
  std::set<std::string_view> vectors;
  for (const ListedValue& value : legend.values) {
    if (parse_class(value.register_class).kind != RegisterKind::sgpr)
      vectors.insert(std::string_view{value.name}.substr(1));
  }
  // No removal of debug values would help a function with a call, so that is the reason to give.
  Maybe<Obstacle> lesser;
  BodyReader{text}.each_line([&](const BodyLine& line) {
    if (first || line.sort != BodyLine::Sort::instruction) return;
    note(obstacle_of_opcode(line.instruction), line.number);
    if (lesser) return;
    if (const Maybe<Obstacle> found = obstacle_of_operands(line.instruction, vectors))
      lesser = Obstacle{found->code, found->reason, line.number};
  });
  if (vectors.empty()) note(Obstacle{"nothing_to_assign", "it has no virtual vector registers"}, text.line);
  return first ? first : lesser;
}

Maybe<std::uint32_t> agpr_copy_register(const FunctionText& text) {
  return leading_number(after(before_any(after(text.info, "vgprForAGPRCopy:"), ",\n"), "$vgpr"));
}

}  // namespace regbudget::tool::mir
