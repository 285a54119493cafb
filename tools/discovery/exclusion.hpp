// The files that --exclude leaves out.
#pragma once

#include <string>
#include <vector>

#include "model/kernel.hpp"

namespace regbudget::tool {

// True if a pattern of the shell's sort matches the file, its member, or a folder or archive that it lies in.
bool is_excluded(const Source& source, const std::vector<std::string>& patterns);

}  // namespace regbudget::tool
