// The pressure and the spills at each line of a function's source.
#pragma once

#include "answers/listings/named_parts.hpp"

namespace regbudget::tool {

// An inlined call counts for the line of the call too.
struct LinePressure {
  SourceLine source;
  // 0 for a line that is listed only because it stands between others.
  std::uint32_t instructions = 0;
  // The most at any of them.
  std::uint32_t total_vgprs = 0;
  std::uint32_t sgprs = 0;
  SpillCounts spills{};
};

// By file and line.
std::vector<LinePressure> pressure_by_line(const Analysis& analysis);

}  // namespace regbudget::tool
