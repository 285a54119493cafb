// Live registers at one point of a function.
#pragma once

#include <array>
#include <cstdint>
#include <regbudget/base/maybe.hpp>
#include <regbudget/hardware/count.hpp>
#include <regbudget/hardware/usage.hpp>
#include <string_view>

namespace regbudget {

/// The bank of a virtual register.
enum class RegisterKind : std::uint8_t {
  sgpr,   ///< A scalar register.
  vgpr,   ///< An ArchVGPR.
  agpr,   ///< An accumulation register.
  avgpr,  ///< It may go in either vector bank, and is charged as a VGPR.
};

/// The enumerator's name, which is also its spelling in JSON.
constexpr std::string_view name(RegisterKind kind) {
  constexpr std::array<std::string_view, 4> names{"sgpr", "vgpr", "agpr", "avgpr"};
  return names[static_cast<std::uint8_t>(kind)];
}

/// Live 32-bit registers of each kind. It has no `<`: see compare.hpp.
struct Pressure {
  /// Without the special SGPRs.
  Sgprs sgprs{};
  /// Those that must be ArchVGPRs.
  Vgprs vgprs{};
  /// Those that must be AGPRs.
  Agprs agprs{};
  /// Those that may be in either bank.
  Avgprs avgprs{};
  /// Tuple weights: the summed full widths of the live values that are wider than 32 bits.
  Sgprs sgpr_tuples{};
  /// The tuple weight of `vgprs`.
  Vgprs vgpr_tuples{};
  Agprs agpr_tuples{};    ///< The tuple weight of `agprs`.
  Avgprs avgpr_tuples{};  ///< The tuple weight of `avgprs`.

  friend constexpr bool operator==(const Pressure&, const Pressure&) = default;
};

/// What the ArchVGPR bank is charged: VGPRs and AVGPRs.
constexpr Vgprs arch_vgprs(const Pressure& pressure) { return pressure.vgprs + Vgprs{pressure.avgprs.value()}; }

/// The footprint of `pressure`, without VGPRs for spilled SGPRs.
constexpr TotalVgprs total_vgprs(const Target& target, const Pressure& pressure) {
  return total_vgprs(target, arch_vgprs(pressure), pressure.agprs);
}

/// An error if `pressure` has AGPRs and `target` has none.
[[nodiscard]] constexpr Maybe<Error> validate(const Target& target, const Pressure& pressure) {
  return validate(target, Usage{.agprs = pressure.agprs + pressure.agpr_tuples});
}

}  // namespace regbudget
