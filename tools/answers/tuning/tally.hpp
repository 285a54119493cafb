// From the builds of a file to the variants of each of its kernels.
#pragma once

#include <deque>

#include "answers/tuning/builder.hpp"

namespace regbudget::tool {

// For the kernels with `name` in theirs. The builds of the command as given come first.
TuneAnswer tally_builds(const std::deque<Build>& builds, const std::string& name);

}  // namespace regbudget::tool
