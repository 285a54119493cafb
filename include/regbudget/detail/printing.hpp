// The text of a value, which streams and fmt share.
#pragma once

#include <algorithm>  // IWYU pragma: keep. The example in docs/reference/api.md gets std::min from here.
#include <regbudget/detail/members.hpp>
#include <string>
#include <vector>

namespace regbudget::detail {

template <class T>
std::string to_text(const T& value);

template <class Items>
std::string list_text(const Items& items) {
  std::string text;
  for (const auto& item : items) text += (text.empty() ? "" : ", ") + to_text(item);
  return "[" + text + "]";
}

inline std::string enumerator_text(Feature feature) { return std::array{"any", "on", "off"}[static_cast<u8>(feature)]; }
inline std::string enumerator_text(Goal goal) {
  return std::array{"fits", "vectors_fit", "no_scratch"}[static_cast<u8>(goal)];
}
inline std::string enumerator_text(OneOf<ErrorCode, Mismatch, Reason> auto code) { return std::string{describe(code)}; }
inline std::string enumerator_text(auto enumerator) { return std::string{name(enumerator)}; }

template <Compound T>
std::string members_text(const T& whole) {
  std::string text;
  take_apart(whole, [&](std::string_view names, const auto&... members) {
    ((text += (text.empty() ? "" : ", ") + std::string{trim(take_until(names, ','))} + ": " + to_text(members)), ...);
  });
  return "{" + text + "}";
}

template <class T>
std::string to_text(const T& value) {
  if constexpr (OneOf<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::to_string(value);
  } else if constexpr (OneOf<T, std::string_view>) {
    return std::string{value};
  } else if constexpr (Numbered<T>) {
    return to_text(number_of(value));
  } else if constexpr (Enumeration<T>) {
    return enumerator_text(value);
  } else if constexpr (is_maybe<T>) {
    return value ? to_text(*value) : "none";
  } else if constexpr (OneOf<T, ResourceSet>) {
    std::vector<Resource> members{resources.begin(), resources.end()};
    std::erase_if(members, [&](Resource resource) { return !value.contains(resource); });
    return list_text(members);
  } else if constexpr (Compound<T>) {
    return members_text(value);
  } else {
    return list_text(value);
  }
}

}  // namespace regbudget::detail
