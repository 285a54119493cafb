// Opt-in stream output for every value type. Test frameworks use it to show the values of a failed assertion.
#pragma once

#include <ostream>
#include <regbudget/detail/printing.hpp>

namespace regbudget {

/// A count is written as its number, an enumerator as its name, and the others as `{member: value, ...}`.
template <class T>
  requires(detail::ValueType<T> || detail::Enumeration<T>)
std::ostream& operator<<(std::ostream& out, const T& value) {
  if constexpr (detail::Numbered<T>) {
    return out << detail::number_of(value);
  } else {
    return out << detail::to_text(value);
  }
}

}  // namespace regbudget
