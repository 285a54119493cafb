// The printed waves against each resource, with the others as the kernel has them.
#pragma once

#include <array>

#include "answers/what_if.hpp"
#include "support/numbers.hpp"

namespace regbudget::tool {

// `waves` hold for the counts above the step before, up to `last`.
struct Step {
  std::uint32_t last;
  Waves waves;
};

struct Staircase {
  // The kernel's count, and the one that the next wave needs.
  std::uint32_t now = 0;
  Figure next;
  std::vector<Step> result;
  // The limit that this resource sets alone.
  std::vector<Step> alone;
};

struct OccupancyCurves {
  // By VGPRs, SGPRs, LDS and workgroup size.
  std::array<Staircase, 4> staircases;
  // On a shared file.
  Maybe<WaveShare> share;
};

OccupancyCurves curves_of(const OccupancyAnswer& now);

}  // namespace regbudget::tool
