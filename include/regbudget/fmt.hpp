// Opt-in fmt formatters for every value type, with the text of ostream.hpp. A count takes the options of an integer,
// and the others those of a string.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regbudget/detail/printing.hpp>

/// Formats a count or an id as its number.
template <regbudget::detail::Numbered T>
struct fmt::formatter<T, char> : fmt::formatter<std::uint32_t> {
  /// It takes the options of an integer.
  template <class Context>
  auto format(T value, Context& context) const {
    return fmt::formatter<std::uint32_t>::format(regbudget::detail::number_of(value), context);
  }
};

/// fmt writes the lists itself, and a region must not become a list of its instructions.
template <class Id>
struct fmt::is_range<regbudget::IdRange<Id>, char> : std::false_type {};

template <class T>
  requires(regbudget::detail::Enumeration<T> ||
           (regbudget::detail::ValueType<T> && !regbudget::detail::Numbered<T> && !regbudget::detail::Listed<T>))
/// Formats an enumerator as its name, and any other value type as its members.
struct fmt::formatter<T, char> : fmt::formatter<std::string_view> {
  /// It takes the options of a string.
  template <class Context>
  auto format(const T& value, Context& context) const {
    return fmt::formatter<std::string_view>::format(regbudget::detail::to_text(value), context);
  }
};
