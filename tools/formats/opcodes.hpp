// What each family of opcodes does, for MIR and for finished code. The two spell most opcodes alike but for their case.
#pragma once

#include <cstdint>
#include <regbudget/advice/role.hpp>
#include <string_view>

namespace regbudget::tool {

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

// opcodes.cpp says what each means.
enum class Fact : std::uint8_t {
  debug,
  ssa_only,
  pseudo_terminator,
  tail_call,
  unmodelled,
  spill,
  inline_asm,
  pure,
  conversion,
  scalar_load,
  writes_exec,
  writes_mode,
  writes_any_state,
  indexed,
  own_lane,
  tied,
  untied,
  uses_vcc,
  inactive_lanes,
  awaits_mode_pass,
  needs_helper_lanes,
  takes_derivatives,
  enters_wider_mode,
  accesses_lds,
  data_first,
  scratch,
  dual,
  irregular_msb,
  orders_region,
};

struct Family {
  Shape shape = Shape::result;
  Control control = Control::next;
  Work work = Work::other;
  // It is spelled as some instruction of finished code is.
  bool is_known = true;
  std::uint32_t facts = 0;

  [[nodiscard]] bool is(Fact fact) const { return ((facts >> static_cast<unsigned>(fact)) & 1) != 0; }
  [[nodiscard]] bool is_call() const { return control == Control::call || is(Fact::tail_call); }
  [[nodiscard]] bool is_terminator() const {
    return control == Control::branch || !falls_through(control) || is(Fact::pseudo_terminator);
  }
  // In MIR its result is tied to an input, which MIR does not print.
  [[nodiscard]] bool has_tied_result() const {
    return !is(Fact::untied) &&
           (is(Fact::tied) || shape == Shape::accumulator || shape == Shape::swap || shape == Shape::atomic_in_place);
  }
};

// True for a word that begins as the mnemonics of AMD GPUs do, in any letter case.
bool is_mnemonic(std::string_view word);

// `opcode` may be in any letter case.
Family family_of(std::string_view opcode);

}  // namespace regbudget::tool
