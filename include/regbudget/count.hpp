// Counts that carry their kind in the type.
#pragma once

#include <compare>
#include <cstdint>
#include <regbudget/detail/arithmetic.hpp>
#include <regbudget/detail/fail.hpp>
#include <type_traits>

namespace regbudget {

/// A number of `Kind`, from 0 to 2^32 - 1. Arithmetic saturates at both ends, and two kinds never mix.
template <class Kind>
class Count {
 public:
  constexpr Count() = default;

  /// From any integer. A negative one is a caller's bug.
  template <class Integer>
    requires(std::is_integral_v<Integer> && !std::is_same_v<Integer, bool>)
  constexpr explicit Count(Integer value) : value_(detail::saturate(static_cast<detail::u64>(value))) {
    if constexpr (std::is_signed_v<Integer>) {
      if (value < 0) detail::fail("a count cannot be negative");
    }
  }

  /// The bare number.
  [[nodiscard]] constexpr std::uint32_t value() const { return value_; }

  friend constexpr auto operator<=>(Count, Count) = default;
  friend constexpr Count operator+(Count a, Count b) { return Count{detail::u64{a.value_} + b.value_}; }
  friend constexpr Count operator-(Count a, Count b) { return Count{detail::over(a.value_, b.value_)}; }
  friend constexpr Count operator*(Count a, std::uint32_t times) { return Count{detail::u64{a.value_} * times}; }
  constexpr Count& operator+=(Count other) { return *this = *this + other; }
  constexpr Count& operator-=(Count other) { return *this = *this - other; }

 private:
  std::uint32_t value_ = 0;
};

/// Scalar registers of one wave.
using Sgprs = Count<struct SgprKind>;
/// ArchVGPRs of one wave: the vector registers that every instruction can use.
using Vgprs = Count<struct VgprKind>;
/// Accumulation registers of one wave.
using Agprs = Count<struct AgprKind>;
/// Registers that the allocator may put in either vector bank.
using Avgprs = Count<struct AvgprKind>;
/// The footprint of both vector banks, which is what occupancy depends on.
using TotalVgprs = Count<struct TotalVgprKind>;
/// Waves per SIMD, unless a name says otherwise.
using Waves = Count<struct WaveKind>;
/// Workgroups per CU, or per WGP in that mode.
using Workgroups = Count<struct WorkgroupKind>;
/// Work-items: a workgroup's size.
using Threads = Count<struct ThreadKind>;
/// Bytes of LDS.
using Bytes = Count<struct ByteKind>;

/// From `min` to `max`, both included.
template <class T>
struct Range {
  T min{};
  T max{};

  friend constexpr bool operator==(const Range&, const Range&) = default;
};

/// The range that holds only `value`.
template <class T>
constexpr Range<T> exactly(T value) {
  return {value, value};
}

}  // namespace regbudget
