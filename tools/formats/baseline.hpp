// The output of `inspect --json`, read back. Users store these, so format 1 must always open.
#pragma once

#include <string_view>

#include "model/baseline.hpp"

namespace regbudget::tool {

Baseline read_baseline(std::string_view text);

}  // namespace regbudget::tool
