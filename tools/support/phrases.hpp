// Small pieces of English, for reports and error messages alike.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <regbudget/fmt.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace regbudget::tool {

// "1 wave", "3 waves".
inline std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

template <class Kind>
std::string counted(Count<Kind> count, std::string_view noun) {
  return counted(count.value(), noun);
}

// "256", or "64 to 256".
template <class T>
std::string range_words(Range<T> range) {
  return range.min == range.max ? fmt::format("{}", range.min) : fmt::format("{} to {}", range.min, range.max);
}

// "a, b and c".
inline std::string listed(const std::vector<std::string>& items) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 == items.size() ? " and " : ", ";
    text += items[i];
  }
  return text;
}

// The first of `items`, and how many more `noun`s there are.
inline std::string first_of(const std::vector<std::string>& items, std::string_view noun) {
  if (items.size() == 1) return items.front();
  return fmt::format("{} (and {})", items.front(), counted(items.size() - 1, fmt::format("more {}", noun)));
}

}  // namespace regbudget::tool
