// Opt-in: the instructions of finished code that move a register out of the way, or back.
#pragma once

#include <array>
#include <cstdint>
#include <regbudget/rules/forecast.hpp>
#include <string_view>

namespace regbudget {

/// What such an instruction does.
enum class SpillKind : std::uint8_t {
  store,       ///< It spills a register to scratch.
  reload,      ///< It brings one back.
  scratch,     ///< It touches scratch and has no mark, so it may be a spill or a private variable.
  lane_write,  ///< It spills an SGPR to a lane of a VGPR.
  lane_read,   ///< It brings one back.
  agpr_write,  ///< It copies an ArchVGPR to an AGPR.
  agpr_read,   ///< It copies an AGPR to an ArchVGPR.
  agpr_move,   ///< It copies one AGPR to another.
  save,        ///< A called function puts away a register of its caller, which shows no shortage.
  restore,     ///< It brings back what `save` put away.
};

/// Every `SpillKind`, in order.
inline constexpr std::array spill_kinds{
    SpillKind::store,      SpillKind::reload,    SpillKind::scratch,   SpillKind::lane_write, SpillKind::lane_read,
    SpillKind::agpr_write, SpillKind::agpr_read, SpillKind::agpr_move, SpillKind::save,       SpillKind::restore};

/// The enumerator's name, which is also its spelling in JSON.
constexpr std::string_view name(SpillKind kind) {
  constexpr std::array<std::string_view, spill_kinds.size()> names{"store",     "reload",     "scratch",   "lane_write",
                                                                   "lane_read", "agpr_write", "agpr_read", "agpr_move",
                                                                   "save",      "restore"};
  return names[static_cast<std::uint8_t>(kind)];
}

/// What one such instruction shows of the allocator's work. A disassembly marks no spills, so there the evidence is
/// that the kernel's metadata `counts_vgpr_spills`.
constexpr SpillOutcome outcome_shown(SpillKind kind, bool counts_vgpr_spills) {
  if (kind == SpillKind::store || kind == SpillKind::reload) return SpillOutcome::memory;
  if (kind == SpillKind::scratch && counts_vgpr_spills) return SpillOutcome::memory;
  if (kind == SpillKind::agpr_write && counts_vgpr_spills) return SpillOutcome::copies;
  return kind == SpillKind::lane_write ? SpillOutcome::lanes : SpillOutcome::fits;
}

}  // namespace regbudget
