// What changed from one build to another?
#pragma once

#include "answers/kernels/comparison.hpp"
#include "answers/kernels/source_change.hpp"

namespace regbudget::tool {

struct DiffRequest {
  // Its paths are the old build and the new one. Each may be a baseline.
  KernelRequest input;
  // List only the first few of a long list.
  bool brief = false;
  // Read the code of the kernels that changed.
  bool with_source = false;
};

struct DiffAnswer {
  KernelSurvey before;
  KernelSurvey after;
  Comparison comparison;
  // The most kernels to show of each list.
  std::size_t shown = SIZE_MAX;
  // If they were asked for, one for each change that is shown.
  std::vector<SourceChange> sources{};
  // Those of both sides.
  std::vector<std::string> errors{};
  std::vector<std::string> notes{};
  std::vector<Skipped> skipped{};
};

DiffAnswer answer(const DiffRequest& request);

}  // namespace regbudget::tool
