// What a host tells `optimize`, and what it is told.
#pragma once

#include <array>
#include <regbudget/analysis/rewrite.hpp>
#include <regbudget/analysis/schedule.hpp>
#include <string_view>

namespace regbudget {

/// What a host may choose about `optimize`.
struct OptimizeOptions {
  /// What does not count as spilling.
  Goal goal = Goal::fits;
  /// False if only spills matter, as in a function whose callers or callees set the waves.
  bool seeks_waves = true;
  /// The registers that the host keeps for itself.
  std::span<const Reserved> reserved{};
  /// The VGPRs that the host will add to those that are assigned.
  Vgprs headroom{};
  /// The SGPRs that the host has allocated already, without the special ones.
  Sgprs allocated_sgprs{};
  /// It bounds the searches for an order and for an assignment.
  std::uint32_t effort = default_effort;
  /// As in `AssignOptions`.
  bool shares_copies = true;
};

/// One version of a function, as `optimize` judges it.
struct CodeFigures {
  /// The footprint that it needs with nothing spilled, with the headroom and the VGPRs that hold spilled SGPRs.
  TotalVgprs total_vgprs{};
  /// The peak of its SGPRs, without the special ones.
  Sgprs sgprs{};
  /// The registers over the budget in each block, summed by the blocks' frequencies. An SGPR counts as an eighth.
  double spills = 0;
  /// The waves that are resident on a SIMD.
  Waves waves{};
  /// As `estimate_cycles` gives them, without any for spills.
  double cycles = 0;

  friend constexpr bool operator==(const CodeFigures&, const CodeFigures&) = default;
};

/// What `optimize` gained, or else what was in the way.
enum class OptimizeOutcome : std::uint8_t {
  nothing_to_gain,  ///< Nothing spills, and fewer vector registers would bring no wave.
  ends_spills,      ///< Nothing spills any more.
  cuts_spills,      ///< At least a third of the spills are gone.
  gains_wave,       ///< More waves are resident, for at most 5% more cycles.
  too_many_live,    ///< No order and no recomputation that it found has few enough values live.
  does_not_pack,    ///< Few enough are live, but it found no assignment for them.
  too_slow,         ///< The gain would cost more cycles than it is worth.
};

/// The enumerator's name, which is also its spelling in JSON.
constexpr std::string_view name(OptimizeOutcome outcome) {
  constexpr std::array<std::string_view, 7> names{"nothing_to_gain", "ends_spills",   "cuts_spills", "gains_wave",
                                                  "too_many_live",   "does_not_pack", "too_slow"};
  return names[static_cast<std::uint8_t>(outcome)];
}

/// A few words of English for `outcome`.
constexpr std::string_view describe(OptimizeOutcome outcome) {
  constexpr std::array<std::string_view, 7> words{"nothing to gain",
                                                  "ends the spills",
                                                  "cuts the spills",
                                                  "gains a wave",
                                                  "too many values are live at once",
                                                  "the live values cannot be packed tightly enough",
                                                  "the gain would cost too many cycles"};
  return words[static_cast<std::uint8_t>(outcome)];
}

/// True for the three outcomes that are a gain.
constexpr bool is_gain(OptimizeOutcome outcome) {
  return outcome >= OptimizeOutcome::ends_spills && outcome <= OptimizeOutcome::gains_wave;
}

/// The answer of `optimize`.
struct Optimized {
  /// What was gained, or what was in the way.
  OptimizeOutcome outcome = OptimizeOutcome::nothing_to_gain;
  /// The code to use, which without a gain is that which was given. It has an `assignment()` if it fits the budget.
  Program program{};
  /// Of the code that was given.
  CodeFigures before{};
  /// Of `program`.
  CodeFigures after{};
  /// The footprint that would end the spills or gain the wave, if there is something to gain.
  Maybe<TotalVgprs> aim{};
  /// Of the best attempt, if that was not worth having.
  Maybe<CodeFigures> rejected{};
};

}  // namespace regbudget
