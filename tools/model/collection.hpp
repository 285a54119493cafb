// The kernels of several files, and what became of the files.
#pragma once

#include <string>
#include <vector>

#include "model/kernel.hpp"

namespace regbudget::tool {

struct Skipped {
  std::string file;
  std::string reason;
};

struct Collection {
  Kernels kernels;
  // What `Kernel::source` indexes.
  std::vector<Source> sources;
  // Each names its file. One bad file does not hide the others.
  std::vector<std::string> errors;
  std::vector<std::string> notes;
  std::vector<Skipped> skipped;
};

}  // namespace regbudget::tool
