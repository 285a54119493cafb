// Which builds to try. One build serves all kernels of a file, each with attributes of its own.
#pragma once

#include <span>

#include "answers/tuning/build.hpp"

namespace regbudget::tool {

struct Aim {
  // Only the kernels with this in their name.
  std::string name;
  // The path of the plug-in, or empty.
  std::string plugin;
};

// Each remedy alone, for the kernels of `original` that one could help.
std::vector<Build> single_remedies(const Build& original, const Aim& aim);

// At most `most` pairs of those of `singles` that moved a kernel the right way, the most promising first.
std::vector<Build> paired_remedies(const Build& original, std::span<const Build* const> singles, const Aim& aim,
                                   std::size_t most);

}  // namespace regbudget::tool
