// Limits on input, far above what real files need. docs/limits.md states them.
#pragma once

#include <cstddef>

namespace regbudget::tool::limit {

inline constexpr std::size_t mib = std::size_t{1} << 20;

inline constexpr std::size_t query_line = 64 * mib;
inline constexpr std::size_t nesting = 64;
// A parsed JSON value takes many times the bytes of its text.
inline constexpr std::size_t json_values = 4'000'000;

}  // namespace regbudget::tool::limit
