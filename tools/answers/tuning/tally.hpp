// From the builds of a file to the variants of each of its kernels.
#pragma once

#include "answers/tuning/build.hpp"

namespace regbudget::tool {

// For the kernels with `name` in theirs.
TuneAnswer tally_builds(const Builds& builds, const std::string& name);

// Says what the kernel's best variant does to the other kernels of the file.
void add_other_kernels(const Builds& builds, KernelTuning& kernel);

}  // namespace regbudget::tool
