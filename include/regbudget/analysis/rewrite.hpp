// What a host says about recomputing its instructions, and the edits that a plan asks of it.
#pragma once

#include <cstdint>
#include <regbudget/analysis/function.hpp>
#include <vector>

namespace regbudget {

/// The test of `Excess` that a plan aims to pass.
enum class Goal : std::uint8_t {
  fits,         ///< Nothing spills.
  vectors_fit,  ///< SGPRs may spill to lanes that are free.
};

/// What the planner must know about an instruction beyond its operands.
struct InstructionTraits {
  /// Running it again later gives the same result and does nothing else, if its operands and state are unchanged.
  bool recomputable = false;
  /// The cost of one run.
  double cost = 1;
  /// State outside the values, such as EXEC or MODE, as bits of the host's choosing.
  std::uint32_t reads_state = 0;
  std::uint32_t writes_state = 0;
  /// Nothing may be put right before it: a second terminator, say. The planner goes further up the block.
  bool attached = false;
  /// Its operands cannot be renamed.
  bool fixed_operands = false;
};

/// One value recomputed at one place.
struct Move {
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

/// Where an instruction of a rewritten function came from.
struct Origin {
  /// The instruction that it is, or repeats. Their operands correspond one to one, and may name other values.
  InstructionId instruction{};
  /// Where it stands: `instruction` itself, or the one that a copy goes in front of.
  InstructionId position{};
  bool is_copy = false;
};

/// A function with moves applied. Blocks and old values keep their ids, and copies have the tags of their originals.
/// A definition that nothing reads any more is left out.
struct Rewrite {
  Function function{};
  /// For each instruction of `function`.
  std::vector<Origin> origins{};
  /// In the order of their places.
  std::vector<Move> moves{};
};

}  // namespace regbudget
