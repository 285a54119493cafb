// What the code of some kernels of a survey shows.
#pragma once

#include <map>

#include "answers/kernels/kernel_survey.hpp"
#include "answers/listings/named_parts.hpp"

namespace regbudget::tool {

// Vector registers of a peak that one sort of instruction makes at one line of the source.
struct HeldByLine {
  SourceLine source;
  std::string opcode;
  std::uint32_t registers = 0;
};

struct KernelCode {
  // Why it could not be read, or empty.
  std::string failure = "the file does not have its code";
  SpillAudit audit{};
  // With those of its callees.
  std::uint32_t instructions = 0;
  bool has_calls = false;
  // The rest is of its own code, except that a spill may be a callee's.
  SpillCounts in_loops{};
  SpillCounts outside_loops{};
  Maybe<SourcePlace> spill{};
  Maybe<SourcePlace> peak{};
  std::vector<HeldByLine> held{};
};

// By the index of a row.
using KernelCodes = std::map<std::size_t, KernelCode>;

// Reads the code that the survey has kept of those `rows`.
KernelCodes read_kernel_code(const KernelSurvey& survey, const std::vector<std::size_t>& rows,
                             const KernelRequest& request);

// The same, but it first reads the files again to get that code. A library's whole code may be gigabytes.
KernelCodes fetch_kernel_code(const KernelSurvey& survey, const std::vector<std::size_t>& rows,
                              const KernelRequest& request);

// The same for those of `rows` whose code has source lines, in at most `limit::placed_objects` files.
KernelCodes fetch_source_places(const KernelSurvey& survey, std::vector<std::size_t> rows,
                                const KernelRequest& request);

// `request` with the content of each pipe, which could otherwise be read only once.
KernelRequest rereadable(KernelRequest request);

}  // namespace regbudget::tool
