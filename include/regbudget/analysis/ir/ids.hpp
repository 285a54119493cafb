// Dense numbers for the pieces of a function, and the parts of a value.
#pragma once

#include <compare>
#include <cstdint>
#include <regbudget/detail/arithmetic.hpp>
#include <regbudget/detail/fail.hpp>
#include <span>  // The lightest header that declares the traits of a view.

namespace regbudget {

/// The number of a block, instruction or value, from 0 in the order of creation.
template <class Kind>
struct Id {
  std::uint32_t index = 0;  ///< The bare number.

  friend constexpr auto operator<=>(Id, Id) = default;
};

/// Block 0 is the entry.
using BlockId = Id<struct BlockKind>;
/// Instructions are numbered through all blocks.
using InstructionId = Id<struct InstructionKind>;
/// A virtual register.
using ValueId = Id<struct ValueKind>;

/// The ids from `first` up to, but without, `last`. It is a random-access view, whose iterators may outlive it.
template <class AnyId>
struct IdRange {
  /// The first id.
  AnyId first{};
  /// One past the last id.
  AnyId last{};

  /// A random-access iterator, which holds its id.
  struct Iterator {
    ///@{
    /// What the standard asks of such an iterator.
    using value_type = AnyId;
    using difference_type = std::int64_t;

    AnyId id{};

    constexpr AnyId operator*() const { return id; }
    constexpr AnyId operator[](difference_type steps) const { return *(*this + steps); }
    constexpr Iterator& operator+=(difference_type steps) {
      id.index += static_cast<std::uint32_t>(steps);
      return *this;
    }
    constexpr Iterator& operator-=(difference_type steps) { return *this += -steps; }
    constexpr Iterator& operator++() { return *this += 1; }
    constexpr Iterator& operator--() { return *this -= 1; }
    constexpr Iterator operator++(int) { return ++*this - 1; }
    constexpr Iterator operator--(int) { return --*this + 1; }
    friend constexpr Iterator operator+(Iterator start, difference_type steps) { return start += steps; }
    friend constexpr Iterator operator+(difference_type steps, Iterator start) { return start += steps; }
    friend constexpr Iterator operator-(Iterator start, difference_type steps) { return start -= steps; }
    friend constexpr difference_type operator-(Iterator a, Iterator b) {
      return difference_type{a.id.index} - b.id.index;
    }
    friend constexpr auto operator<=>(Iterator, Iterator) = default;
    ///@}
  };

  ///@{
  /// It is a standard range.
  [[nodiscard]] constexpr Iterator begin() const { return {first}; }
  [[nodiscard]] constexpr Iterator end() const { return {detail::greater(first, last)}; }
  [[nodiscard]] constexpr std::uint32_t size() const { return detail::saturating_sub(last.index, first.index); }
  [[nodiscard]] constexpr bool empty() const { return size() == 0; }
  ///@}
  /// True if `id` is one of them.
  [[nodiscard]] constexpr bool contains(AnyId id) const { return first <= id && id < last; }

  friend constexpr bool operator==(IdRange, IdRange) = default;
};

/// Consecutive instructions.
using Region = IdRange<InstructionId>;

/// Where an instruction came from.
struct Origin {
  /// The instruction that it is, or repeats. Their operands correspond one to one, and may name other values.
  InstructionId instruction{};
  /// Where it was put: `instruction` itself, or the one that a copy went in front of.
  InstructionId position{};
  /// True if it repeats `instruction`.
  bool is_copy = false;

  friend constexpr bool operator==(const Origin&, const Origin&) = default;
};

/// A set of the 16-bit parts of a value, which is LLVM's lane mask. Bits 2n and 2n + 1 are register n.
struct Parts {
  /// One bit for each part.
  std::uint64_t mask = 0;

  /// All that a value has, whatever its width.
  static constexpr Parts all() { return {~std::uint64_t{0}}; }
  /// `count` 16-bit parts from number `first`. Reaching past 1024 bits is a caller's bug.
  static constexpr Parts halves(std::uint32_t first, std::uint32_t count = 1) {
    if (first > 63 || count == 0 || count > 64 - first) detail::fail("a value has 64 parts at most");
    return {all().mask >> (64 - count) << first};
  }
  /// `count` 32-bit registers from number `first`.
  static constexpr Parts registers(std::uint32_t first, std::uint32_t count = 1) {
    return halves(2 * detail::lesser(first, 64U), 2 * detail::lesser(count, 64U));
  }

  /// The 32-bit registers of which either half is in the set.
  [[nodiscard]] constexpr std::uint32_t register_count() const {
    // By hand, because std::popcount is a library call unless the host builds for a CPU that has the instruction.
    const std::uint64_t pairs = (mask | (mask >> 1)) & 0x5555'5555'5555'5555;
    const std::uint64_t nibbles = (pairs + (pairs >> 2)) & 0x3333'3333'3333'3333;
    return static_cast<std::uint32_t>((((nibbles + (nibbles >> 4)) & 0x0F0F'0F0F'0F0F'0F0F) * 0x0101'0101'0101'0101) >>
                                      56);
  }

  /// The parts of either.
  friend constexpr Parts operator|(Parts a, Parts b) { return {a.mask | b.mask}; }
  friend constexpr bool operator==(Parts, Parts) = default;
};

}  // namespace regbudget

/// \cond
template <class AnyId>
inline constexpr bool std::ranges::enable_view<regbudget::IdRange<AnyId>> = true;
template <class AnyId>
inline constexpr bool std::ranges::enable_borrowed_range<regbudget::IdRange<AnyId>> = true;
/// \endcond
