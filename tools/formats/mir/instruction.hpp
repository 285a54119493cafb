// One line of a MIR body.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace regbudget::tool::mir {

struct OperandText {
  enum class Sort : std::uint8_t { virtual_register, physical_register, block, other };

  Sort sort = Sort::other;
  bool is_def = false;
  bool implicit = false;
  bool undef = false;
  bool internal = false;
  bool early_clobber = false;
  bool renamable = false;
  // A register's name without its sigil, a block's number, or the whole of any other operand.
  std::string_view name;
  std::string_view subregister;
  std::string_view register_class;
  // The word "killed", if it is there.
  std::string_view killed;
  // All of a register's operand, from its flags to its type.
  std::string_view whole;
};

// Every view points into the line.
struct InstructionText {
  std::string_view flags;
  std::string_view opcode;
  std::vector<OperandText> operands;
  // What follows "debug-location ".
  std::string_view debug_location;
  // "debug-instr-number N" with the comma before it.
  std::string_view debug_number;
  // "mmra !N" with the comma before it.
  std::string_view memory_model;
  // What follows "::".
  std::string_view memory;
  bool opens_bundle = false;

  [[nodiscard]] bool is_debug() const { return opcode.starts_with("DBG_"); }
  [[nodiscard]] bool is_phi() const { return opcode == "PHI"; }
  // Control does not go on to the next instruction.
  [[nodiscard]] bool is_barrier() const;
  [[nodiscard]] bool is_terminator() const;
  [[nodiscard]] bool is_call() const;
  // A COPY that names no further register but EXEC.
  [[nodiscard]] bool is_plain_copy() const;
};

// Fills `out`, whose storage is reused. Refuses bad syntax.
void parse_instruction(std::string_view line, InstructionText& out);

}  // namespace regbudget::tool::mir
