// Counts that carry their kind in the type.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <regbudget/detail/arithmetic.hpp>
#include <regbudget/detail/fail.hpp>
#include <type_traits>

namespace regbudget {

namespace detail {

// The unary plus turns an enumerator or an integral_constant into the number that it stands for.
template <class T>
concept Whole = std::is_convertible_v<T, u32> && std::is_integral_v<decltype(+T{})>;
template <class T>
concept Fraction = std::is_floating_point_v<T>;

}  // namespace detail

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
  ///@{
  /// Arithmetic stops at 0 and at 2^32 - 1.
  friend constexpr Count operator+(Count a, Count b) { return Count{detail::u64{a.value_} + b.value_}; }
  friend constexpr Count operator-(Count a, Count b) { return Count{detail::saturating_sub(a.value_, b.value_)}; }
  template <detail::Whole Factor>
  friend constexpr Count operator*(Count a, Factor times) {
    return Count{detail::u64{a.value_} * Count{+times}.value_};
  }
  template <detail::Whole Factor>
  friend constexpr Count operator*(Factor times, Count a) {
    return a * times;
  }
  ///@}
  /// Both divisions round down. Dividing by 0 is a caller's bug.
  template <detail::Whole Divisor>
  friend constexpr Count operator/(Count a, Divisor parts) {
    return Count{a / Count{+parts}};
  }
  /// How often `b` fits into `a`.
  friend constexpr std::uint32_t operator/(Count a, Count b) {
    if (b.value_ == 0) detail::fail("a count cannot be divided by 0");
    return a.value_ / b.value_;
  }
  // Compilers quote the line of a deleted function, so each has its remedy beside it.
  template <detail::Fraction Factor>
  friend Count operator*(Count, Factor) = delete;  // For count * 0.9, write count * 9 / 10.
  template <detail::Fraction Factor>
  friend Count operator*(Factor, Count) = delete;  // For 0.9 * count, write count * 9 / 10.
  template <detail::Fraction Divisor>
  friend Count operator/(Count, Divisor) = delete;  // For count / 1.5, write count * 2 / 3.

  ///@{
  /// These stop at 0 and at 2^32 - 1 too.
  constexpr Count& operator+=(Count other) { return *this = *this + other; }
  constexpr Count& operator-=(Count other) { return *this = *this - other; }
  constexpr Count& operator++() { return *this += Count{1}; }
  constexpr Count& operator--() { return *this -= Count{1}; }
  constexpr Count operator++(int) {
    const Count old = *this;
    ++*this;
    return old;
  }
  constexpr Count operator--(int) {
    const Count old = *this;
    --*this;
    return old;
  }
  ///@}

 private:
  std::uint32_t value_ = 0;
};

/// Scalar registers of one wave. Each count says whether it includes the special ones: VCC, XNACK and flat scratch.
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
/// Waves on all SIMDs of a CU or WGP. They are `Waves`, but what wants them per SIMD can refuse them.
struct UnitWaves : Waves {
  constexpr UnitWaves() = default;
  /// Takes `waves` for those of a whole CU or WGP.
  constexpr UnitWaves(Waves waves) : Waves(waves) {}
};
/// Workgroups per CU, or per WGP in that mode.
using Workgroups = Count<struct WorkgroupKind>;
/// Work-items: a workgroup's size.
using Threads = Count<struct ThreadKind>;
/// The CUs of a device.
using ComputeUnits = Count<struct ComputeUnitKind>;
/// Bytes of LDS.
using Bytes = Count<struct ByteKind>;

/// From `min` to `max`, both included.
template <class T>
struct Range {
  T min{};  ///< The least.
  T max{};  ///< The most.

  friend constexpr bool operator==(const Range&, const Range&) = default;
};

/// The range that holds only `value`.
template <class T>
constexpr Range<T> exactly(T value) {
  return {value, value};
}

namespace detail {

// It counts in 64 bits, so that a range can end at the largest count.
template <class Kind>
struct CountCursor {
  using value_type = Count<Kind>;
  using difference_type = std::ptrdiff_t;

  u64 at = 0;

  constexpr Count<Kind> operator*() const { return Count<Kind>{at}; }
  constexpr CountCursor& operator++() {
    ++at;
    return *this;
  }
  constexpr CountCursor operator++(int) { return {at++}; }
  friend constexpr bool operator==(CountCursor, CountCursor) = default;
};

template <class Kind>
struct CountRange {
  u64 first = 0;
  u64 stop = 0;

  [[nodiscard]] constexpr CountCursor<Kind> begin() const { return {first}; }
  [[nodiscard]] constexpr CountCursor<Kind> end() const { return {stop}; }
  [[nodiscard]] constexpr u64 size() const { return stop - first; }
};

}  // namespace detail

/// The counts of `range` as a standard forward range: `for (Waves waves : each(allowed.waves_per_eu))`.
template <class Kind>
constexpr detail::CountRange<Kind> each(Range<Count<Kind>> range) {
  return {range.min.value(), detail::greater<detail::u64>(range.min.value(), detail::u64{range.max.value()} + 1)};
}

}  // namespace regbudget
