// The things that can hold a kernel's waves down.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <regbudget/base/maybe.hpp>
#include <regbudget/hardware/count.hpp>
#include <string_view>

namespace regbudget {

// Qt defines this name as a macro.
#pragma push_macro("slots")
#undef slots
/// Something that limits waves.
enum class Resource : std::uint8_t {  // NOLINT(readability-enum-initial-value): the last is a second name.
  vgprs,                              ///< The footprint of both vector banks.
  sgprs,                              ///< The SGPRs.
  lds,                                ///< The LDS.
  workgroup,                          ///< Barriers, or a size that leaves slots unused.
  slots,                              ///< Every wave slot is filled.
  wave_slots = slots,                 ///< The same, for code that has Qt's macro.
};
#pragma pop_macro("slots")

/// Every `Resource`, in order.
inline constexpr std::array resources{Resource::vgprs, Resource::sgprs, Resource::lds, Resource::workgroup,
                                      Resource::wave_slots};

/// The enumerator's name, which is also its spelling in JSON.
constexpr std::string_view name(Resource resource) {
  constexpr std::array<std::string_view, resources.size()> names{"vgprs", "sgprs", "lds", "workgroup", "slots"};
  return names[static_cast<std::uint8_t>(resource)];
}

/// A set of resources.
class ResourceSet {
 public:
  constexpr ResourceSet() = default;
  /// The set of `members`.
  constexpr ResourceSet(std::initializer_list<Resource> members) {
    for (const Resource member : members) insert(member);
  }

  /// Adds `resource`.
  constexpr void insert(Resource resource) { bits_ |= bit(resource); }
  /// True if it has `resource`.
  [[nodiscard]] constexpr bool contains(Resource resource) const { return (bits_ & bit(resource)) != 0; }
  /// True if it has none.
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }

  friend constexpr bool operator==(ResourceSet, ResourceSet) = default;

 private:
  static constexpr std::uint32_t bit(Resource resource) { return 1U << static_cast<std::uint8_t>(resource); }

  std::uint32_t bits_ = 0;
};

/// The least saving that gains something. Each resource in the way has the most that it may use; all must be met.
struct NextStep {
  /// What the saving reaches, which can be more than one up: per SIMD for occupancy, per CU or WGP for residency.
  Waves waves{};
  /// The footprint of both vector banks.
  Maybe<TotalVgprs> total_vgprs{};
  /// With the special SGPRs.
  Maybe<Sgprs> sgprs{};
  /// For residency, static and dynamic LDS together.
  Maybe<Bytes> lds{};

  friend constexpr bool operator==(const NextStep&, const NextStep&) = default;
};

}  // namespace regbudget
