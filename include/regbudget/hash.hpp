// Opt-in std::hash for every value type, so that answers can be cached by their questions.
#pragma once

#include <cstddef>
#include <functional>
#include <regbudget/detail/members.hpp>

namespace regbudget::detail {

template <class T>
u64 hash_of(const T& value) {
  u64 hash = 0;
  const auto mix = [&](const auto& part) {
    hash = ((hash ^ (hash >> 29)) * 0x9E37'79B9'7F4A'7C15) + hash_of(part) + 1;
  };
  if constexpr (Numbered<T>) {
    mix(number_of(value));
  } else if constexpr (is_maybe<T>) {
    if (value) mix(*value);
  } else if constexpr (OneOf<T, ResourceSet>) {
    for (const Resource resource : resources) mix(value.contains(resource));
  } else if constexpr (Compound<T>) {
    take_apart(value, [&](std::string_view, const auto&... members) { (mix(members), ...); });
  } else if constexpr (requires { value.begin(); }) {
    for (const auto& item : value) mix(item);
  } else if constexpr (std::is_same_v<T, char>) {
    hash = static_cast<unsigned char>(value);
  } else {
    hash = static_cast<u64>(value);
  }
  return hash;
}

}  // namespace regbudget::detail

/// Lets every value type be a key of the unordered containers.
template <regbudget::detail::ValueType T>
struct std::hash<T> {  // NOLINT(bugprone-std-namespace-modification): the concept admits only our own types.
  /// Equal values have equal hashes.
  std::size_t operator()(const T& value) const noexcept {
    return static_cast<std::size_t>(regbudget::detail::hash_of(value));
  }
};
