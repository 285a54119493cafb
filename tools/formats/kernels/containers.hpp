// Finds the kernels in a file's bytes, whatever holds them. Content decides, since extensions mislead.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/kernel.hpp"
#include "support/progress.hpp"

namespace regbudget::tool {

// What one bad piece of a file costs is its own kernels.
struct Findings {
  Kernels kernels;
  std::vector<std::string> faults;
};

// An ELF file, a static library or a bundle.
bool is_container(std::string_view bytes);

// Throws NoGpuCode, saying why, if it finds neither a kernel nor a fault.
Findings read_container(std::string_view bytes, const ProgressSink& sink = {});

}  // namespace regbudget::tool
