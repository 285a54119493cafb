// Padding every instruction with wait states, to expose a missed hazard. The hazard's own count is the caller's.
#pragma once

#include <cstdint>
#include <regbudget/hardware/count.hpp>
#include <regbudget/hardware/target.hpp>

namespace regbudget {

/// Cycles that pass before an instruction issues.
using WaitStates = Count<struct WaitStateKind>;

/// The `s_nop` instructions before one instruction. `s_nop k` gives k + 1 wait states, and full ones come first.
struct Nops {
  /// What they give together.
  WaitStates wait_states{};
  /// The most that one `s_nop` gives; at least 1.
  WaitStates per_nop{1};

  /// How many there are.
  [[nodiscard]] constexpr std::uint32_t size() const { return detail::divide_up(wait_states.value(), per_nop.value()); }
  /// Their size in the code.
  [[nodiscard]] constexpr std::uint64_t code_bytes() const { return std::uint64_t{size()} * 4; }
  /// The operand of number `index`, which must be below `size()`.
  [[nodiscard]] constexpr std::uint32_t immediate(std::uint32_t index) const {
    if (index >= size()) detail::fail("no such s_nop");
    return detail::lesser(wait_states - (per_nop * index), per_nop).value() - 1;
  }

  friend constexpr bool operator==(const Nops&, const Nops&) = default;
};

/// What precedes an instruction whose hazard needs `hazard` wait states, under a padding of `padding`.
constexpr Nops nops(const Target& target, WaitStates hazard, WaitStates padding) {
  return {detail::greater(hazard, padding), WaitStates{target.gpu().nop_wait_states}};
}

}  // namespace regbudget
