// What changed from one build to another?
#pragma once

#include <regbudget/regression.hpp>

#include "answers/kernels/kernel_survey.hpp"

namespace regbudget::tool {

MaybeNumber guarded_figure(const KernelRow& row, Guarded figure);

struct KernelChange {
  // For a baseline, as today's rules judge it.
  KernelRow before;
  // Indices into the rows of the two surveys.
  std::size_t old_index;
  std::size_t new_index;
  bool renamed = false;
  // Those that got worse, and those that only the old side has.
  std::vector<Guarded> worse{};
  std::vector<Guarded> lost{};
  bool improved = false;
};

struct Comparison {
  // The worst first.
  std::vector<KernelChange> changed;
  std::vector<std::size_t> added;
  std::vector<std::size_t> removed;
  std::size_t unchanged = 0;
  // The pairs of which both sides have some guarded figure.
  std::size_t compared = 0;
};

Comparison compare_surveys(const KernelSurvey& before, const KernelSurvey& after);

struct DiffRequest {
  // Its paths are the old build and the new one. Each may be a baseline.
  KernelRequest input;
  // List only the first few of a long list.
  bool brief = false;
};

struct DiffAnswer {
  KernelSurvey before;
  KernelSurvey after;
  Comparison comparison;
  // The most kernels to show of each list.
  std::size_t shown = SIZE_MAX;
  // Those of both sides.
  std::vector<std::string> errors{};
  std::vector<std::string> notes{};
  std::vector<Skipped> skipped{};
};

DiffAnswer answer(const DiffRequest& request);

}  // namespace regbudget::tool
