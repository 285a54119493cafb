// What an instruction does with its operands and with the flow of control, by the family of its mnemonic.
#pragma once

#include <cstdint>
#include <string_view>

namespace regbudget::tool::isa {

// Operands that this does not mention are read.
enum class Shape : std::uint8_t {
  result,       // The first is written.
  no_result,    // None is.
  two_results,  // The first two are.
  carry,        // The same, unless VCC is left unsaid.
  compare,      // The first is written, unless VCC or EXEC is left unsaid.
  accumulator,  // The first is read and written.
  swap,         // The first two are read and written.
  stack,        // The first is written, and the second read and written.
  low_half,     // Only this half of the first is written.
  high_half,
  atomic,          // The first is written if a modifier asks for the old value.
  atomic_in_place  // The same, but the first is read in any case.
};

enum class Control : std::uint8_t { next, branch, jump, end, get_pc, set_pc, call };

inline bool falls_through(Control control) {
  return control != Control::jump && control != Control::end && control != Control::set_pc;
}

struct Family {
  Shape shape = Shape::result;
  Control control = Control::next;
  bool is_known = true;
  // It chooses registers that no operand names.
  bool is_indexed = false;
};

// True for an instruction that reads or writes LDS, in the spelling of assembly or of MIR.
bool accesses_lds(std::string_view opcode);

// True for a word that begins as the mnemonics of AMD GPUs do, in any letter case.
bool is_mnemonic(std::string_view word);

// `mnemonic` must be in lower case.
Family family_of(std::string_view mnemonic);

}  // namespace regbudget::tool::isa
