// What a host says about an instruction beyond its operands.
#pragma once

#include <cstdint>
#include <regbudget/analysis/frequency.hpp>
#include <regbudget/analysis/ir/function.hpp>
#include <span>

namespace regbudget {

/// What a pass must know about an instruction beyond its operands.
struct InstructionTraits {
  /// Running it again later gives the same result and does nothing else, if its operands and state are unchanged.
  bool recomputable = false;
  /// The cost of one run.
  double cost = 1;
  /// State outside the values, such as EXEC or MODE, as bits of the host's choosing.
  std::uint32_t reads_state = 0;
  /// The state that it changes, in the same bits.
  std::uint32_t writes_state = 0;
  /// Nothing may be put right before it: a second terminator, say. The planner goes further up the block.
  bool attached = false;
  /// Its operands cannot be renamed.
  bool fixed_operands = false;
  /// The bits of `reads_state` that only choose the lanes that it writes, as EXEC does for a plain vector instruction.
  /// It may move past a write of those if every use `reads_own_lane`, and no loop that it leaves writes its operands or
  /// its other state.
  std::uint32_t masked_by = 0;
  /// Each active lane reads only that lane of its vector operands.
  bool reads_own_lane = false;
  /// It keeps its place, and the scheduler moves nothing past it: a branch or a call, say.
  bool boundary = false;
  /// It overwrites the registers that `AllocateOptions::clobbered` lists.
  bool call = false;
  /// The cycles from its issue until its results can be read.
  std::uint32_t latency = 1;
};

/// Fails unless there are traits for each instruction and a frequency for each block, all within `max_frequency`.
[[nodiscard]] inline Maybe<Error> validate(const Function& function, std::span<const InstructionTraits> traits,
                                           std::span<const double> frequencies) {
  if (const auto error = detail::check_frequencies(function.control_flow(), frequencies)) return error;
  if (traits.size() != function.instructions().size()) return Error{ErrorCode::wrong_size, "traits"};
  for (const InstructionId id : function.instructions()) {
    if (!detail::is_frequency(traits[id.index].cost))
      return Error{ErrorCode::bad_frequency, "cost", function.instruction(id).block.index, id.index};
  }
  return {};
}

}  // namespace regbudget
