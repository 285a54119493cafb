// Which kernel of one build is which of another.
#pragma once

#include "answers/kernels/kernel_survey.hpp"

namespace regbudget::tool {

// Indices into the rows of the two surveys.
struct Pairing {
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  std::vector<std::size_t> removed;
  std::vector<std::size_t> added;
};

// Only kernels for one processor pair up: first by name, and then within one template or overloaded function.
Pairing pair_kernels(const KernelSurvey& before, const KernelSurvey& after);

using KernelCounts = std::array<std::int64_t, 9>;

// The counts and the launch that a file gives, by which two kernels are the same.
inline KernelCounts counts_of(const KernelRow& row) {
  const Kernel& kernel = *row.kernel;
  const auto known = [](const MaybeNumber& figure) { return figure ? std::int64_t{*figure} : -1; };
  return std::array{known(kernel.vgpr_spills), known(kernel.scratch), known(row.total_vgprs),
                    known(kernel.sgpr_spills), known(kernel.lds),     known(row.dynamic_lds),
                    known(kernel.agprs),       known(kernel.sgprs),   known(row.workgroup)};
}

}  // namespace regbudget::tool
