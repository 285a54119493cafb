// Opt-in: whether a kernel has got worse from one build to the next.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <regbudget/base/maybe.hpp>
#include <regbudget/hardware/count.hpp>
#include <regbudget/rules/residency.hpp>
#include <string_view>

namespace regbudget {

/// A figure that must not get worse. Counts of registers and LDS are not among them, since only their effect matters.
enum class Guarded : std::uint8_t {
  waves,           ///< The waves per SIMD.
  resident_waves,  ///< The resident waves of a CU or WGP.
  vgpr_spills,     ///< The spilled VGPRs.
  sgpr_spills,     ///< The spilled SGPRs.
  scratch,         ///< The bytes of scratch.
  dynamic_stack,   ///< Whether the stack grows at run time.
};

/// Every `Guarded`, in order.
inline constexpr std::array guarded_figures{Guarded::waves,       Guarded::resident_waves, Guarded::vgpr_spills,
                                            Guarded::sgpr_spills, Guarded::scratch,        Guarded::dynamic_stack};

/// The enumerator's name, which is also its spelling in JSON.
constexpr std::string_view name(Guarded figure) {
  constexpr std::array<std::string_view, guarded_figures.size()> names{
      "waves", "resident_waves", "vgpr_spills", "sgpr_spills", "scratch", "dynamic_stack"};
  return names[static_cast<std::uint8_t>(figure)];
}

/// The figure in words, such as "spilled VGPRs".
constexpr std::string_view describe(Guarded figure) {
  constexpr std::array<std::string_view, guarded_figures.size()> words{
      "waves", "resident waves", "spilled VGPRs", "spilled SGPRs", "bytes of scratch", "stack"};
  return words[static_cast<std::uint8_t>(figure)];
}

/// The resident waves of four SIMDs, so that a CU with two compares with a WGP.
constexpr std::uint32_t comparable_waves(const Target& target, const Residency& resident) {
  return resident.waves.value() * 4 / target.simds();
}

/// What is known of one build of a kernel.
struct Standing {
  /// The occupancy that its compiler prints.
  Maybe<std::uint32_t> printed_waves{};
  /// `Assessment::assured_waves`.
  Maybe<std::uint32_t> assured_waves{};
  /// `comparable_waves` at its launch size.
  Maybe<std::uint32_t> resident_waves{};
  /// The VGPRs that it spills.
  Maybe<std::uint32_t> vgpr_spills{};
  /// The SGPRs that it spills.
  Maybe<std::uint32_t> sgpr_spills{};
  /// Its bytes of scratch for each thread.
  Maybe<std::uint32_t> scratch{};
  /// 1 if its stack grows at run time, and 0 if not.
  Maybe<std::uint32_t> dynamic_stack{};
  /// Counts of registers and LDS, in any order that both builds share. They matter only while the waves are unknown.
  std::array<Maybe<std::uint32_t>, 6> counts{};
};

/// What became of one figure.
enum class Trend : std::uint8_t {
  unknown,   ///< It is not compared.
  unjudged,  ///< A regression could hide, since a build lacks the figure.
  same,      ///< Both builds have the same, or it grew within its tolerance.
  better,    ///< The new build gains.
  worse,     ///< It is a regression.
};

/// One figure in two builds.
struct Shift {
  Maybe<std::uint32_t> was{};    ///< In the old build.
  Maybe<std::uint32_t> now{};    ///< In the new build.
  Trend trend = Trend::unknown;  ///< Whether that is better or worse.
};

/// How far a figure may grow before it counts as worse.
struct Tolerance {
  Vgprs vgpr_spills{};  ///< Further spilled VGPRs.
  Sgprs sgpr_spills{};  ///< Further spilled SGPRs.
  Bytes scratch{};      ///< Further scratch for each thread.
};

namespace detail {

constexpr Shift shift_of(Maybe<u32> was, Maybe<u32> now, bool more_is_better, bool needs_both) {
  if (!was || !now) return {was, now, needs_both && (was || now) ? Trend::unjudged : Trend::unknown};
  if (*was == *now) return {was, now, Trend::same};
  return {was, now, (*now > *was) == more_is_better ? Trend::better : Trend::worse};
}

constexpr Shift shift_of_cost(Maybe<u32> was, Maybe<u32> now, bool needs_both, u32 tolerated) {
  Shift result = shift_of(was, now, false, needs_both);
  if (result.trend == Trend::worse && *now - *was <= tolerated) result.trend = Trend::same;
  return result;
}

// What the hardware holds does not depend on a compiler's rules, so it counts wherever both builds have it.
constexpr Shift shift_of_waves(const Standing& was, const Standing& now) {
  if (was.assured_waves && now.assured_waves) return shift_of(was.assured_waves, now.assured_waves, true, true);
  Shift printed = shift_of(was.printed_waves, now.printed_waves, true, true);
  for (std::size_t i = 0; i < was.counts.size() && printed.trend == Trend::unknown; ++i) {
    if (shift_of(was.counts[i], now.counts[i], false, false).trend == Trend::worse) printed.trend = Trend::unjudged;
  }
  return printed;
}

}  // namespace detail

/// A kernel has regressed if the trend of any guarded figure is `Trend::worse`.
constexpr Shift shift(Guarded figure, const Standing& was, const Standing& now, const Tolerance& tolerance = {}) {
  using detail::shift_of;
  using detail::shift_of_cost;
  switch (figure) {
    case Guarded::waves: return detail::shift_of_waves(was, now);
    case Guarded::resident_waves: return shift_of(was.resident_waves, now.resident_waves, true, false);
    case Guarded::vgpr_spills:
      return shift_of_cost(was.vgpr_spills, now.vgpr_spills, true, tolerance.vgpr_spills.value());
    case Guarded::sgpr_spills:
      return shift_of_cost(was.sgpr_spills, now.sgpr_spills, true, tolerance.sgpr_spills.value());
    case Guarded::scratch:
      return shift_of_cost(was.scratch, now.scratch, was.scratch.has_value(), tolerance.scratch.value());
    case Guarded::dynamic_stack: return shift_of(was.dynamic_stack, now.dynamic_stack, false, false);
  }
  return {};
}

}  // namespace regbudget
