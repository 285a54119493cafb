// What the register allocator will do with a pressure. excess.hpp follows LLVM's scheduler, which charges every value
// that is no AGPR to the ArchVGPR bank. The allocator also uses the other bank.
#pragma once

#include <array>
#include <cstdint>
#include <regbudget/rules/excess.hpp>
#include <string_view>

namespace regbudget {

/// From the best to the worst.
enum class SpillOutcome : std::uint8_t {
  fits,    ///< Nothing spills.
  lanes,   ///< Only SGPRs spill, to the lanes of VGPRs.
  copies,  ///< One bank is too small, so values move between the banks, and some may spill.
  memory,  ///< Both banks together are too small.
};

/// The enumerator's name, which is also its spelling in JSON.
constexpr std::string_view name(SpillOutcome outcome) {
  constexpr std::array<std::string_view, 4> names{"fits", "lanes", "copies", "memory"};
  return names[static_cast<std::uint8_t>(outcome)];
}

/// Vector registers in each bank, and in both together. AVGPRs count only toward the last.
struct Margin {
  Vgprs vgprs{};             ///< In the bank of ArchVGPRs.
  Agprs agprs{};             ///< In the bank of AGPRs.
  TotalVgprs total_vgprs{};  ///< In both together.

  friend constexpr bool operator==(const Margin&, const Margin&) = default;
};

/// Our forecast of whether LLVM's allocator will spill. docs/reference/model.md says how often it is right.
struct Forecast {
  /// The worst that the allocator has to do.
  SpillOutcome outcome = SpillOutcome::fits;
  /// The banks hold it, but with at most a sixteenth to spare. Alignment and fragments usually take more.
  bool tight = false;
  /// What is left. Where this is not 0, `shortfall` is.
  Margin margin{};
  /// What does not fit.
  Margin shortfall{};

  friend constexpr bool operator==(const Forecast&, const Forecast&) = default;
};

namespace detail {

constexpr Margin capacity(const Target& target, const Budget& budget) {
  const AgprFile file = target.gpu().agpr_file;
  Margin room{budget.vgprs, budget.agprs, {}};
  // A budget that was made by hand may give only the total.
  const bool is_free = budget.free_split || budget.vgprs == Vgprs{};
  if (is_free) {
    room.vgprs = lesser(Vgprs{budget.total_vgprs.value()}, target.gpu().bank_vgprs);
    room.agprs = Agprs{file == AgprFile::none ? 0 : room.vgprs.value()};
  }
  // Between two files, a copy from one AGPR to another goes through a VGPR, which the allocator keeps back.
  if (file == AgprFile::separate) --room.vgprs;
  room.total_vgprs = TotalVgprs{room.vgprs.value()} + TotalVgprs{room.agprs.value()};
  if (file == AgprFile::shared) room.total_vgprs = lesser(room.total_vgprs, budget.total_vgprs);
  return room;
}

constexpr Margin taken(const Pressure& pressure, Vgprs spill_vgprs) {
  return {pressure.vgprs + spill_vgprs, pressure.agprs,
          TotalVgprs{(arch_vgprs(pressure) + spill_vgprs).value()} + TotalVgprs{pressure.agprs.value()}};
}

constexpr Margin difference(const Margin& a, const Margin& b) {
  return {a.vgprs - b.vgprs, a.agprs - b.agprs, a.total_vgprs - b.total_vgprs};
}

constexpr bool is_tight(TotalVgprs spare, TotalVgprs room) { return spare <= room / 16; }

// On a shared file each bank has only what the other leaves on its side of accum_offset.
constexpr Margin beside_each_other(Margin room, const Margin& used) {
  const u32 total = room.total_vgprs.value();
  const u32 agprs = lesser(used.agprs, room.agprs).value();
  const u32 offset = saturate(round_up(lesser(used.vgprs, room.vgprs).value(), accum_alignment));
  if (agprs != 0) room.vgprs = lesser(room.vgprs, Vgprs{round_down(saturating_sub(total, agprs), accum_alignment)});
  room.agprs = lesser(room.agprs, Agprs{saturating_sub(total, offset)});
  return room;
}

// `used` has the most of each bank and of both, which may come from different instructions.
constexpr Forecast judge(const Target& target, const Budget& budget, Margin used, Vgprs spill_vgprs) {
  Margin room = capacity(target, budget);
  if (target.gpu().agpr_file == AgprFile::shared) {
    room = beside_each_other(room, used);
    // While no value changes its bank, padding and the gaps below each bank's peak are not to spare.
    if (used.vgprs <= room.vgprs && used.agprs <= room.agprs)
      used.total_vgprs = greater(used.total_vgprs, total_vgprs(target, used.vgprs, used.agprs));
  }
  Forecast result{.margin = difference(room, used), .shortfall = difference(used, room)};
  if (spill_vgprs != Vgprs{}) result.outcome = SpillOutcome::lanes;
  if (result.shortfall != Margin{}) result.outcome = SpillOutcome::copies;
  if (result.shortfall.total_vgprs != TotalVgprs{}) result.outcome = SpillOutcome::memory;
  result.tight = result.outcome != SpillOutcome::memory && is_tight(result.margin.total_vgprs, room.total_vgprs);
  return result;
}

}  // namespace detail

/// What becomes of `pressure`, taken after the scheduler, under `budget`.
constexpr Forecast forecast(const Target& target, const Budget& budget, const Pressure& pressure) {
  const Vgprs spills = spill_vgprs(target, pressure.sgprs - budget.sgprs);
  return detail::judge(target, budget, detail::taken(pressure, spills), spills);
}

}  // namespace regbudget
