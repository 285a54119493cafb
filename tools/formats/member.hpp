#pragma once

#include <functional>
#include <string>

#include "support/input_file.hpp"

namespace regbudget::tool {

// A file in an archive.
struct Member {
  std::string name;
  // Empty in a thin archive, whose members are files beside it.
  std::function<Buffer()> open;
};

}  // namespace regbudget::tool
