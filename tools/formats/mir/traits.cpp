#include "formats/mir/traits.hpp"

#include <algorithm>
#include <array>

namespace regbudget::tool::mir {
namespace {

using Sort = OperandText::Sort;

constexpr std::uint32_t exec = 1;
constexpr std::uint32_t mode = 2;
// Indexing mode changes what a plain move does.
constexpr std::uint32_t indexing = 4;
// A scalar load takes many cycles, though the scheduler can hide most.
constexpr double load_cost = 4;

// None of these writes SCC or VCC, looks at another lane, or leaves part of its result as it was.
constexpr auto pure_opcodes = std::to_array<std::string_view>({"COPY",
                                                               "S_MOV_B32",
                                                               "S_MOV_B64",
                                                               "S_MOV_B64_IMM_PSEUDO",
                                                               "S_MOVK_I32",
                                                               "S_BREV_B32",
                                                               "S_MUL_I32",
                                                               "V_MOV_B32",
                                                               "V_MOV_B64",
                                                               "V_MOV_B64_PSEUDO",
                                                               "AV_MOV_B32_IMM_PSEUDO",
                                                               "AV_MOV_B64_IMM_PSEUDO",
                                                               "V_ACCVGPR_WRITE_B32",
                                                               "V_ADD_U32",
                                                               "V_SUB_U32",
                                                               "V_AND_B32",
                                                               "V_OR_B32",
                                                               "V_XOR_B32",
                                                               "V_LSHLREV_B32",
                                                               "V_LSHRREV_B32",
                                                               "V_ASHRREV_I32",
                                                               "V_BFE_U32",
                                                               "V_LSHL_ADD_U32",
                                                               "V_LSHL_ADD_U64",
                                                               "V_LSHL_OR_B32"});
constexpr auto conversions = std::to_array<std::string_view>(
    {"V_CVT_F32_I32", "V_CVT_F32_U32", "V_CVT_F64_I32", "V_CVT_I32_F32", "V_CVT_U32_F32", "V_CVT_I32_F64"});

bool is_invariant_load(const InstructionText& text) {
  return text.opcode.starts_with("S_LOAD_DWORD") && contains(text.opcode, "_IMM") &&
         contains(text.memory, "invariant load") && !contains(text.memory, "volatile") &&
         !contains(text.memory, "), (");
}

// Addresses and frame slots may depend on where the instruction stands.
bool is_plain(const OperandText& operand) {
  if (operand.sort == Sort::physical_register)
    return operand.implicit && !operand.is_def && (operand.name.starts_with("exec") || operand.name == "mode");
  return operand.sort == Sort::virtual_register ||
         operand.name.find_first_not_of("-0123456789") == std::string_view::npos;
}

std::uint32_t state_written(const InstructionText& text) {
  const std::string_view opcode = text.opcode;
  const bool has_assembly =
      opcode.starts_with("INLINEASM") && (text.operands.empty() || !text.operands.front().name.starts_with("&\"\""));
  if (has_assembly || contains(opcode, "GPR_IDX") || opcode.starts_with("S_SETREG")) return exec | mode | indexing;
  if (text.is_call()) return exec | mode;
  std::uint32_t state = opcode == "S_DENORM_MODE" || opcode == "S_ROUND_MODE" ? mode : 0;
  if (contains(opcode, "SAVEEXEC") || contains(opcode, "WREXEC") || opcode.starts_with("V_CMPX")) state |= exec;
  for (const OperandText& operand : text.operands) {
    if (operand.sort != Sort::physical_register || !operand.is_def) continue;
    if (operand.name.starts_with("exec")) state |= exec;
    if (operand.name == "mode") state |= mode;
  }
  return state;
}

// A later pass runs whatever feeds these in whole quads or waves, so the mask in the MIR is not the last word.
bool needs_inactive_lanes(std::string_view opcode) {
  return !opcode.starts_with("V_") && !opcode.starts_with("S_") &&
         (contains(opcode, "WWM") || contains(opcode, "WQM") || opcode.starts_with("IMAGE_SAMPLE") ||
          opcode.starts_with("IMAGE_GATHER"));
}

bool keeps_to_its_lane(const InstructionText& text) {
  // S_NOP and S_ENDPGM stand for any use in hand-written tests.
  constexpr auto families = std::to_array<std::string_view>(
      {"V_", "GLOBAL_", "FLAT_", "BUFFER_", "TBUFFER_", "SCRATCH_", "DS_", "REG_SEQUENCE", "S_NOP", "S_ENDPGM"});
  constexpr auto across_lanes =
      std::to_array<std::string_view>({"LANE", "dpp", "DPP", "MFMA", "WMMA", "INTERP", "INACTIVE", "PERMUTE", "SWIZZLE",
                                       "_TR", "GWS", "ORDERED", "_BVH", "V_S_", "INDIRECT", "MOVREL"});
  if (text.opens_bundle) return false;
  // What goes into a physical register may go to a call or a return, which can read any lane.
  if (text.opcode == "COPY") return !text.operands.empty() && text.operands.front().sort == Sort::virtual_register;
  return std::ranges::any_of(families, [&](std::string_view family) { return text.opcode.starts_with(family); }) &&
         std::ranges::none_of(across_lanes, [&](std::string_view mark) { return contains(text.opcode, mark); });
}

InstructionTraits traits_of(const InstructionText& text, const Function& function, InstructionId id) {
  std::string_view base = text.opcode;
  if (base.ends_with("_e32") || base.ends_with("_e64")) base.remove_suffix(4);
  const bool converts = std::ranges::count(conversions, base) != 0 && contains(text.flags, "nofpexcept");
  const bool loads = is_invariant_load(text);
  InstructionTraits traits{
      .cost = loads ? load_cost : 1, .writes_state = state_written(text), .fixed_operands = text.opens_bundle};
  traits.recomputable = (loads || converts || std::ranges::count(pure_opcodes, base) != 0) && !text.opens_bundle &&
                        std::ranges::all_of(text.operands, is_plain) &&
                        std::ranges::count_if(text.operands, &OperandText::is_def) == 1;
  // Whatever writes a vector register writes only the active lanes, whether or not it says so.
  for (const Operand& operand : function.operands(id)) {
    if (function.value(operand.value).kind != RegisterKind::sgpr) traits.reads_state |= exec | indexing;
  }
  for (const OperandText& operand : text.operands) {
    if (operand.sort == Sort::physical_register) traits.reads_state |= operand.name == "mode" ? mode : exec;
  }
  if (converts) traits.reads_state |= mode;
  // A scalar result has one value for all lanes, so a copy from a vector register picks a lane by the mask.
  const bool writes_scalar = std::ranges::any_of(function.operands(id), [&](const Operand& operand) {
    return operand.is_def && function.value(operand.value).kind == RegisterKind::sgpr;
  });
  traits.reads_own_lane = keeps_to_its_lane(text) && !(base == "COPY" && writes_scalar);
  if (traits.recomputable && !writes_scalar) traits.masked_by = exec;
  return traits;
}

}  // namespace

std::vector<InstructionTraits> read_traits(const FunctionText& text, const Function& function) {
  std::vector<InstructionTraits> all;
  bool after_terminator = false;
  bool in_prologue = false;
  std::size_t block_start = 0;
  bool has_wider_modes = false;
  BodyReader{text}.each_line([&](const BodyLine& line) {
    if (line.sort == BodyLine::Sort::block) {
      after_terminator = false;
      block_start = all.size();
      in_prologue = block_start != 0;
    }
    const InstructionText& instruction = line.instruction;
    if (line.sort != BodyLine::Sort::instruction || (instruction.is_debug() && !instruction.opens_bundle)) return;
    has_wider_modes = has_wider_modes || needs_inactive_lanes(instruction.opcode);
    if (line.bundled) {
      all.back().writes_state |= state_written(instruction);
    } else {
      all.push_back(traits_of(instruction, function, {size_of(all)}));
      all.back().attached = after_terminator;
    }
    after_terminator = after_terminator || instruction.is_terminator();
    // The allocator finds a block's restore of EXEC only at its very top, and would spill above it otherwise.
    const bool restores_exec = all.back().writes_state == exec && !after_terminator;
    in_prologue = in_prologue && (restores_exec || instruction.is_phi() || instruction.opcode == "COPY" ||
                                  instruction.opcode == "IMPLICIT_DEF");
    for (; in_prologue && restores_exec && block_start < all.size(); ++block_start) all[block_start].attached = true;
  });
  if (has_wider_modes) {
    for (InstructionTraits& traits : all) traits.reads_own_lane = false;
  }
  return all;
}

}  // namespace regbudget::tool::mir
