// What registers are for, in the terms of a kernel's author. analysis/roles.hpp works it out.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace regbudget {

/// What a value is for. It is a guess from how the value is made and used.
enum class Role : std::uint8_t {
  accumulator,  ///< A running result.
  address,      ///< It says where memory is accessed.
  load,         ///< It came from memory.
  invariant,    ///< The hot loop carries it and does not write it.
  other,        ///< None of these.
};

/// Every `Role`, in order.
inline constexpr std::array roles{Role::accumulator, Role::address, Role::load, Role::invariant, Role::other};

/// The enumerator's name, which is also its spelling in JSON.
constexpr std::string_view name(Role role) {
  constexpr std::array<std::string_view, roles.size()> names{"accumulator", "address", "load", "invariant", "other"};
  return names[static_cast<std::size_t>(role)];
}

/// The sort of work that an instruction does.
enum class Work : std::uint8_t {
  other,         ///< None of the others.
  copy,          ///< It passes a value on.
  fold,          ///< It can fold a term into a running result: a sum, a product, a minimum or a maximum.
  multiply_add,  ///< It adds a product to an addend.
  matrix,        ///< It multiplies matrices.
  load,          ///< It reads memory.
  store,         ///< Or an atomic, or any other that hands data to memory.
};

/// What a host says of one instruction, so that roles can be found.
struct Purpose {
  /// The sort of instruction that it is.
  Work work = Work::other;
  /// If it is two operations in one, the number of the second one's first operand.
  std::uint8_t second = 0;
  /// Bit n is set if operand n is an address of a load or store, or the addend of a multiply-add.
  std::uint64_t marked = 0;

  /// Operands beyond the 64th cannot be marked.
  constexpr void mark(std::size_t operand) { marked |= operand < 64 ? std::uint64_t{1} << operand : 0; }
  /// True if `mark` was called for that operand.
  [[nodiscard]] constexpr bool is_marked(std::size_t operand) const {
    return operand < 64 && ((marked >> operand) & 1) != 0;
  }
};

/// The registers of a peak by role.
struct RoleSplit {
  /// In the order of `roles`.
  std::array<std::uint32_t, roles.size()> registers{};
  /// Those of the addresses that the hot loop does not write.
  std::uint32_t addresses_before_loop = 0;
  /// Those in no value, which only pad the ArchVGPRs up to `accum_offset`.
  std::uint32_t padding = 0;

  /// The registers that have `role`.
  constexpr std::uint32_t operator[](Role role) const { return registers[static_cast<std::size_t>(role)]; }

  /// The role with the most registers, or the first of those that tie.
  [[nodiscard]] constexpr Role largest() const {
    Role most = roles.front();
    for (const Role role : roles) most = (*this)[role] > (*this)[most] ? role : most;
    return most;
  }

  friend constexpr bool operator==(const RoleSplit&, const RoleSplit&) = default;
};

}  // namespace regbudget
