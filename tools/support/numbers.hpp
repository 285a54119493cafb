// The 32-bit counts and indices that the library takes.
#pragma once

#include <cstdint>
#include <regbudget/base/maybe.hpp>
#include <regbudget/hardware/count.hpp>

namespace regbudget::tool {

// A count that may be unknown.
using MaybeNumber = Maybe<std::uint32_t>;

// An index that refers to nothing.
inline constexpr std::uint32_t none = UINT32_MAX;

// The limits on input keep every size within 32 bits.
template <class Container>
std::uint32_t size_of(const Container& container) {
  return static_cast<std::uint32_t>(container.size());
}

inline std::uint32_t saturate(std::uint64_t value) { return Bytes{value}.value(); }

template <class Kind>
MaybeNumber maybe_number(const Maybe<Count<Kind>>& count) {
  return count ? count->value() : MaybeNumber{};
}

template <class AnyCount>
Maybe<AnyCount> count_of(const MaybeNumber& number) {
  return number ? AnyCount{*number} : Maybe<AnyCount>{};
}

}  // namespace regbudget::tool
