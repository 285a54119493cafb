// What became of a kernel's attributes. LLVM drops or bends a request without a word.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <regbudget/rules/attributes.hpp>
#include <string_view>

namespace regbudget {

/// Why an attribute did not apply as written. `describe` gives the words.
enum class Reason : std::uint8_t {
  illegal_range,
  below_workgroup_waves,
  above_workgroup_waves,
  above_budget,
  below_max_waves,
  too_few_sgprs,
  rounded_up,
  unsupported,
};

/// One line of English for `reason`.
constexpr std::string_view describe(Reason reason) {
  switch (reason) {
    case Reason::illegal_range: return "it is not a range from 1 up to the GPU's limit";
    case Reason::below_workgroup_waves:
      return "the largest workgroup already needs more waves per SIMD than its minimum";
    case Reason::above_workgroup_waves: return "the workgroup size and LDS do not allow that many waves";
    case Reason::above_budget: return "it asks for more registers than the budget holds";
    case Reason::below_max_waves: return "so few registers would allow more waves than the maximum";
    case Reason::too_few_sgprs: return "the special and preloaded SGPRs need more";
    case Reason::rounded_up: return "the AGPR minimum rounds up to a multiple of 4, and the maximum to the minimum";
    case Reason::unsupported: return "this GPU has no such setting";
  }
  return "unknown reason";
}

/// An attribute that was dropped or adjusted.
struct Note {
  /// Which one it is.
  Attribute attribute{};
  /// True if it had no effect at all; false if another value took its place.
  bool ignored = false;
  /// Why that happened.
  Reason reason{};

  friend constexpr bool operator==(const Note&, const Note&) = default;
};

/// A list with at most one note for each attribute.
class Notes {
 public:
  ///@{
  /// It is a standard range.
  [[nodiscard]] constexpr const Note* begin() const { return notes_.data(); }
  [[nodiscard]] constexpr const Note* end() const { return notes_.data() + size_; }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  ///@}

  /// True if `attribute` was dropped.
  [[nodiscard]] constexpr bool ignored(Attribute attribute) const {
    for (const Note& note : *this) {
      if (note.attribute == attribute) return note.ignored;
    }
    return false;
  }

  /// Adds `note`, unless its attribute has one.
  constexpr void insert(const Note& note) {
    for (const Note& other : *this) {
      if (other.attribute == note.attribute) return;
    }
    notes_[size_++] = note;
  }

  friend constexpr bool operator==(const Notes&, const Notes&) = default;

 private:
  std::array<Note, detail::attribute_names.size()> notes_{};
  std::uint8_t size_ = 0;
};

}  // namespace regbudget
