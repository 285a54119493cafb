// <algorithm> alone would double the core's compile time, and <windows.h> takes the names min and max.
#pragma once

#include <cstdint>
#include <regbudget/detail/language.hpp>

namespace regbudget::detail {

using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

inline constexpr u32 u32_max = 0xFFFF'FFFF;

template <class T>
constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

template <class T>
constexpr T within(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

template <class T>
constexpr T saturating_sub(T a, T b) {
  return greater(a, b) - b;
}

constexpr u32 saturate(u64 value) {
  if (value > u32_max) [[unlikely]]
    return u32_max;
  return static_cast<u32>(value);
}

constexpr u32 divide_up(u32 value, u32 divisor) { return value == 0 ? 0 : ((value - 1) / divisor) + 1; }
constexpr u64 round_up(u32 value, u32 granule) { return u64{divide_up(value, granule)} * granule; }
constexpr u32 round_down(u32 value, u32 granule) { return value / granule * granule; }

}  // namespace regbudget::detail
