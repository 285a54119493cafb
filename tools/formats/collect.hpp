// Every kernel under some paths.
#pragma once

#include <string>
#include <vector>

#include "model/kernel.hpp"
#include "support/progress.hpp"

namespace regbudget::tool {

struct Collection {
  Kernels kernels;
  // What `Kernel::file` indexes.
  std::vector<std::string> files;
  // Each names its file. One bad file does not hide the others.
  std::vector<std::string> errors;
};

// A path is a file, a folder, or "-" for standard input.
Collection collect_kernels(const std::vector<std::string>& paths, const ProgressSink& sink);

}  // namespace regbudget::tool
