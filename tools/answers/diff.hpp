// What changed from one build to another?
#pragma once

#include <array>

#include "answers/kernel_survey.hpp"

namespace regbudget::tool {

struct GuardedFigure {
  std::string_view key;
  std::string_view words;
  bool more_is_better;
  Figure (*of)(const KernelRow&);
};

// A kernel regresses if one of these gets worse.
inline constexpr std::array guarded_figures{
    GuardedFigure{"waves", "waves", true,
                  [](const KernelRow& row) { return row.waves ? row.waves->max.value() : Figure{}; }},
    GuardedFigure{"workgroups", "resident workgroups", true,
                  [](const KernelRow& row) { return row.resident ? row.resident->workgroups.value() : Figure{}; }},
    GuardedFigure{"vgpr_spills", "spilled VGPRs", false, [](const KernelRow& row) { return row.kernel->vgpr_spills; }},
    GuardedFigure{"sgpr_spills", "spilled SGPRs", false, [](const KernelRow& row) { return row.kernel->sgpr_spills; }},
    GuardedFigure{"scratch", "bytes of scratch", false, [](const KernelRow& row) { return row.kernel->scratch; }}};

struct KernelChange {
  // For a baseline, as today's rules judge it.
  KernelRow before;
  // Indices into the rows of the two surveys.
  std::size_t old_index;
  std::size_t new_index;
  bool renamed;
  // Those that got worse, and those that only the old side has.
  std::vector<const GuardedFigure*> worse{};
  std::vector<const GuardedFigure*> lost{};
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
