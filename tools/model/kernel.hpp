// A finished kernel as a file describes it. What the file does not say is absent, never 0.
#pragma once

#include <cstdint>
#include <regbudget/regbudget.hpp>
#include <string>
#include <vector>

#include "support/bad_input.hpp"
#include "support/numbers.hpp"

namespace regbudget::tool {

struct Kernel {
  std::string name;
  // A target ID without its triple, or empty.
  std::string target;
  // Which of the files read it came from.
  std::size_t file = 0;

  // Remarks give the ArchVGPRs, and the metadata the footprint.
  Figure vgprs;
  Figure total_vgprs;
  Figure agprs;
  Figure sgprs;
  Figure lds;
  Figure dynamic_lds;
  Figure scratch;
  Figure vgpr_spills;
  Figure sgpr_spills;
  // The most threads, and the exact launch size.
  Figure max_workgroup;
  Figure required_workgroup;
  // Only remarks give this.
  Figure printed_waves;

  // From the descriptor: its fields in a code object, or its counts in assembly.
  Maybe<DescriptorFields> fields;
  Maybe<Allocation> allocation;
  Figure wave_size;
  Maybe<bool> wgp_mode;
  Maybe<Rules> rules;
};

using Kernels = std::vector<Kernel>;

// A sound file without kernels, which is no fault inside a folder.
struct NoGpuCode : BadInput {
  using BadInput::BadInput;
};

// "amdgcn-amd-amdhsa--gfx90a:xnack-" gives "gfx90a:xnack-".
inline std::string target_id(std::string_view text) { return std::string{bare_target_id(text)}; }

}  // namespace regbudget::tool
