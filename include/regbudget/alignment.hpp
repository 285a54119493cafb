// Where a tuple of registers may begin.
#pragma once

#include <cstdint>
#include <regbudget/hardware/target.hpp>
#include <regbudget/rules/pressure.hpp>

namespace regbudget {

/// The first register of a value that is `registers` wide must be a multiple of this.
constexpr std::uint32_t alignment(const Target& target, RegisterKind kind, std::uint32_t registers) {
  if (registers < 2) return 1;
  if (kind == RegisterKind::sgpr) return registers == 2 ? 2 : 4;
  return target.gpu().aligns_vector_tuples ? 2 : 1;
}

}  // namespace regbudget
