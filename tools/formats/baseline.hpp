// The output of `inspect --json`, read back. Users store these, so format 1 must always open.
#pragma once

#include <string_view>

#include "model/collection.hpp"
#include "support/input_file.hpp"

namespace regbudget::tool {

bool is_baseline(const InputFile& file);

Collection read_baseline(std::string_view text);

// The verdicts of a baseline's kernel, with no more waves or workgroups than today's rules give its counts. A rule may
// have been corrected since, and release 1.0 stored neither the rules nor the mode, so `target` is its counterpart's.
StoredVerdicts current_verdicts(const Kernel& kernel, const Target& target);

}  // namespace regbudget::tool
