// What a change did to the code of one kernel, in the terms of its source.
#pragma once

#include "answers/kernels/kernel_code.hpp"

namespace regbudget::tool {

// The registers of the peak that one line makes.
struct LineGain {
  SourceLine source;
  std::uint32_t before = 0;
  std::uint32_t after = 0;
};

struct SourceChange {
  // The spills and copies in loops, of each side whose code could be read.
  Maybe<SpillCounts> loops_before{};
  Maybe<SpillCounts> loops_after{};
  // The largest gains first. They need source lines on both sides.
  std::vector<LineGain> gains{};
  // What kept it from saying more, or empty.
  std::string obstacle{};
};

SourceChange source_change(const KernelCode& before, const KernelCode& after);

}  // namespace regbudget::tool
