// Holds the kernels of one build against those of another. `diff` and the gate share it.
#pragma once

#include <regbudget/regression.hpp>

#include "answers/kernels/kernel_survey.hpp"

namespace regbudget::tool {

Standing standing_of(const KernelRow& row);

struct KernelChange {
  // Indices into the rows of the two surveys.
  std::size_t old_index;
  std::size_t new_index;
  bool renamed = false;
  std::array<Shift, guarded_figures.size()> shifts{};

  [[nodiscard]] const Shift& operator[](Guarded figure) const { return shifts[static_cast<std::size_t>(figure)]; }
  [[nodiscard]] bool has(Trend trend) const { return std::ranges::count(shifts, trend, &Shift::trend) != 0; }
};

struct Comparison {
  // The worst first, and what is better before what is neutral.
  std::vector<KernelChange> changed;
  std::vector<std::size_t> added;
  std::vector<std::size_t> removed;
  std::size_t unchanged = 0;
  // The pairs of which both sides have some guarded figure.
  std::size_t compared = 0;
  // All pairs, each as its old and its new index.
  std::vector<std::pair<std::size_t, std::size_t>> pairs{};
};

Comparison compare_surveys(const KernelSurvey& before, const KernelSurvey& after, const Tolerance& tolerance);

}  // namespace regbudget::tool
