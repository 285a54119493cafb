// What a plan aims at, and the edits that it asks of a host.
#pragma once

#include <cstdint>
#include <regbudget/analysis/demand.hpp>
#include <regbudget/analysis/ir/traits.hpp>
#include <string_view>
#include <vector>

namespace regbudget {

/// What a plan aims at.
enum class Goal : std::uint8_t {
  fits,         ///< Nothing spills.
  vectors_fit,  ///< SGPRs may spill to lanes that are free.
  no_scratch,   ///< Values may also sit in the other vector bank: any outcome but `SpillOutcome::memory`.
};

/// True if `needed` is at `goal`.
constexpr bool reaches(Goal goal, const Demand& needed) {
  if (goal == Goal::no_scratch) return needed.forecast.outcome != SpillOutcome::memory;
  // The excess charges AVGPRs to the ArchVGPRs, and the forecast lets them take either bank.
  const bool vectors_fit = needed.excess.vectors_fit() || needed.forecast.outcome <= SpillOutcome::lanes;
  return vectors_fit && (goal == Goal::vectors_fit || needed.excess.sgprs == Sgprs{});
}

/// The minimum of amdgpu-waves-per-eu that holds the compiler to a plan for `waves`, in a kernel whose own budget is
/// `own`. It is fewer if LDS, the workgroup or the kernel's maximum allow no more: a higher one would be dropped, or
/// would take registers for no gain. If it is not above `own.waves_per_eu.min`, the kernel needs no new attribute.
constexpr Waves waves_to_request(const Target& target, Waves waves, const Budget& own) {
  const Waves possible = occupancy(target, {.lds = own.lds, .workgroup = own.workgroup}).waves.max;
  return detail::lesser(waves, detail::lesser(possible, own.waves_per_eu.max));
}

/// The rule that keeps a value where it is.
enum class Hindrance : std::uint8_t {
  not_recomputable,
  redefined,
  input_changes,
  state_changes,
  crosses_lanes,
  leaves_loop,
  not_always_defined,
  no_place,
  needed_here,
  inputs_as_large,
  no_gain,
};

/// The enumerator's name, which is also its spelling in JSON.
constexpr std::string_view name(Hindrance hindrance) {
  constexpr std::array<std::string_view, 11> names{
      "not_recomputable",   "redefined", "input_changes", "state_changes",   "crosses_lanes", "leaves_loop",
      "not_always_defined", "no_place",  "needed_here",   "inputs_as_large", "no_gain"};
  return names[static_cast<std::uint8_t>(hindrance)];
}

/// One line of English for `hindrance`.
constexpr std::string_view describe(Hindrance hindrance) {
  switch (hindrance) {
    case Hindrance::not_recomputable: return "its instruction cannot be repeated";
    case Hindrance::redefined: return "it is defined more than once";
    case Hindrance::input_changes: return "an operand changes before a use";
    case Hindrance::state_changes: return "state such as MODE may change before a use";
    case Hindrance::crosses_lanes: return "EXEC changes, and a use reads other lanes";
    case Hindrance::leaves_loop: return "EXEC changes, and an operand is defined in a loop that it would leave";
    case Hindrance::not_always_defined: return "some path to a use misses its definition";
    case Hindrance::no_place: return "no copy can go before one of its uses";
    case Hindrance::needed_here: return "it is defined or used right there";
    case Hindrance::inputs_as_large: return "its operands would take as many registers";
    case Hindrance::no_gain: return "moving it would not lower the peak";
  }
  return "unknown rule";
}

/// One value recomputed at one place.
struct Move {
  /// The value that is recomputed.
  ValueId value{};
  /// The new value that the copy defines.
  ValueId copy{};
  /// The definitions that are repeated: one, or one for each part of a tuple.
  std::vector<InstructionId> defs{};
  /// The instruction that they go in front of.
  InstructionId before{};
  /// Their cost times that block's frequency.
  double cost = 0;
};

/// A function with moves applied. Blocks and old values keep their ids, and copies have the tags of their originals.
/// A definition that nothing reads any more is left out.
struct Rewrite {
  /// The function with the moves.
  Function function{};
  /// For each instruction of `function`.
  std::vector<Origin> origins{};
  /// In the order of their places.
  std::vector<Move> moves{};
};

}  // namespace regbudget
