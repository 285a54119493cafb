// What one function's own code shows of its spills, for the rules of the gate.
#pragma once

#include <regbudget/spill_audit.hpp>
#include <string>

#include "model/listing.hpp"

namespace regbudget::tool {

struct Analysis;

// A line of the function's own source, and not of a call that was inlined into it.
struct SourcePlace {
  std::string file;
  std::uint32_t line = 0;
};

struct OwnSpills {
  SpillTally tally{};
  SpillCounts in_loops{};
  SpillCounts outside_loops{};
  // All that it has, to set those against.
  std::uint32_t instructions = 0;
  // The first of those deepest in loops, preferring those to memory.
  Maybe<SourcePlace> place{};
};

OwnSpills own_spills(const Analysis& analysis);

// Nothing if the instruction has no source line.
Maybe<SourcePlace> source_place(const Legend& legend, InstructionId id);

}  // namespace regbudget::tool
