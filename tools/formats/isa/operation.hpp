// One instruction of finished code, and the numbered registers that it reads and writes.
#pragma once

#include <array>
#include <regbudget/rules/pressure.hpp>
#include <string>
#include <vector>

#include "formats/isa/symbols.hpp"
#include "formats/opcodes.hpp"

namespace regbudget::tool::isa {

// A register is numbered across the banks: SGPRs first, then ArchVGPRs, then AGPRs.
using Register = std::uint16_t;

inline constexpr Register first_vgpr = 128;
inline constexpr Register first_agpr = first_vgpr + 1024;
inline constexpr Register register_count = first_agpr + 256;

inline RegisterKind kind_of(Register number) {
  if (number < first_vgpr) return RegisterKind::sgpr;
  return number < first_agpr ? RegisterKind::vgpr : RegisterKind::agpr;
}

// "s4", "v0", "a17".
const std::string& register_name(Register number);

// The registers of a list in LLVM's spelling, such as "$vgpr4_vgpr5".
std::vector<Register> llvm_registers(std::string_view text);

inline constexpr std::uint8_t both_halves = 3;

// What an instruction does to one register, as masks of its two 16-bit halves.
struct Touch {
  Register number = 0;
  std::uint8_t reads = 0;
  std::uint8_t writes = 0;
  // The operand that names it.
  std::uint8_t operand = 0;
};

struct Operation {
  // In lower case.
  std::string mnemonic;
  Family family;
  // The first word of each of its first operands, without a sign; or "-1".
  std::array<std::string_view, 4> operands{};
  std::vector<Touch> touches;
  // It names a register by an expression that cannot be worked out.
  bool is_unresolved = false;
};

// Fills `out`, whose storage is reused. Refuses a register that no GPU has.
void parse_operation(std::string_view code, const Symbols& symbols, std::uint32_t line, Operation& out);

}  // namespace regbudget::tool::isa
