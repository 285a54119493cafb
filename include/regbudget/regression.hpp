// Opt-in: whether a kernel has got worse from one build to the next.
#pragma once

#include <array>
#include <cstdint>
#include <regbudget/maybe.hpp>
#include <string_view>

namespace regbudget {

/// A figure that must not get worse. Counts of registers and LDS are not among them, since only their effect matters.
enum class Guarded : std::uint8_t { waves, workgroups, vgpr_spills, sgpr_spills, scratch };

/// Every `Guarded`, in order.
inline constexpr std::array guarded_figures{Guarded::waves, Guarded::workgroups, Guarded::vgpr_spills,
                                            Guarded::sgpr_spills, Guarded::scratch};

/// The enumerator's name, which is also its spelling in JSON.
constexpr std::string_view name(Guarded figure) {
  constexpr std::array<std::string_view, guarded_figures.size()> names{"waves", "workgroups", "vgpr_spills",
                                                                       "sgpr_spills", "scratch"};
  return names[static_cast<std::uint8_t>(figure)];
}

/// The figure in words, such as "spilled VGPRs".
constexpr std::string_view describe(Guarded figure) {
  constexpr std::array<std::string_view, guarded_figures.size()> words{"waves", "resident workgroups", "spilled VGPRs",
                                                                       "spilled SGPRs", "bytes of scratch"};
  return words[static_cast<std::uint8_t>(figure)];
}

/// What became of one figure.
enum class Trend : std::uint8_t {
  unknown,  ///< The old build lacks it.
  lost,     ///< Only the old build has it, so a regression could hide.
  same,
  better,
  worse,
};

/// A kernel has regressed if the trend of any guarded figure is `Trend::worse`.
constexpr Trend trend(Guarded figure, Maybe<std::uint32_t> was, Maybe<std::uint32_t> now) {
  if (!was) return Trend::unknown;
  if (!now) return Trend::lost;
  if (*was == *now) return Trend::same;
  const bool more_is_better = figure == Guarded::waves || figure == Guarded::workgroups;
  return (*now > *was) == more_is_better ? Trend::better : Trend::worse;
}

}  // namespace regbudget
