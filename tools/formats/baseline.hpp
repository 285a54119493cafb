// The output of `inspect --json`, read back. Users store these, so format 1 must always open.
#pragma once

#include <string_view>

#include "formats/collect.hpp"

namespace regbudget::tool {

bool is_baseline(const InputFile& file);

Collection read_baseline(std::string_view text);

}  // namespace regbudget::tool
