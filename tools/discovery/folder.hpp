// The files under a folder, with links followed.
#pragma once

#include <string>
#include <vector>

#include "model/collection.hpp"

namespace regbudget::tool {

struct Folder {
  // In order.
  std::vector<std::string> files;
  // The folders that cannot be listed, and the broken links that may have led to kernels.
  std::vector<Skipped> unreadable;
};

Folder walk_folder(const std::string& top);

}  // namespace regbudget::tool
