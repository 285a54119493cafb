// Tricks that keep the hot queries free of branches. A scheduler's inputs vary from one call to the next, so a branch
// on them is often mispredicted, and that costs more than the whole query.
#pragma once

#include <regbudget/detail/arithmetic.hpp>

namespace regbudget::detail {

// `condition ? if_true : if_false`
constexpr u32 branchless_select(bool condition, u32 if_true, u32 if_false) {
  const u32 mask = condition ? u32_max : 0;
  return (if_true & mask) | (if_false & ~mask);
}

// `value` rounded up to the power of two `alignment`, or unchanged if `amount` is 0.
constexpr u64 align_unless_zero(u32 value, u32 alignment, u32 amount) {
  // Negating in 64 bits fills the upper half with ones, except for 0. GCC turns a comparison back into a branch.
  const u64 slack = ((0 - u64{amount}) >> 32) & (alignment - 1);
  return (value + slack) & ~slack;
}

}  // namespace regbudget::detail
