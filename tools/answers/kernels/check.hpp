// Do the kernels in these files keep the rules? Every kernel is judged, or the answer says why not.
#pragma once

#include "answers/kernels/kernel_survey.hpp"
#include "answers/listings/spill_tally.hpp"

namespace regbudget::tool {

struct CheckRequest {
  KernelRequest input;
  // Only its rules count. They win over the project's.
  KernelSettings rules;
  // The path of an earlier `inspect --json`.
  Maybe<std::string> baseline;
  // An added or removed kernel is a violation.
  bool strict = false;
  // A rule is not broken by what the baseline has too.
  bool only_new = false;
  // Find the source line of each violation.
  bool with_places = false;

  [[nodiscard]] KernelSettings rules_for(const Kernel& kernel) const {
    return input.project.settings_for(kernel.name, rules);
  }
};

struct KernelKey {
  std::string name;
  std::string target;
  std::string file;
  // What tells it from its namesakes, or empty.
  std::string origin;
};

struct Violation {
  KernelKey kernel;
  std::string_view rule;
  std::string_view figure;
  std::uint32_t limit;
  std::uint32_t value;
  std::string message;
  // An index into the survey's rows, unless the kernel is only in the baseline.
  Maybe<std::size_t> row{};
  Maybe<SourcePlace> place{};
};

struct CheckAnswer {
  KernelSurvey survey;
  // Those of one kernel stand together.
  std::vector<Violation> violations;
  std::vector<KernelKey> added;
  std::vector<KernelKey> removed;
  // Kernels that were held against the baseline.
  std::size_t compared = 0;
  // Rules that could not be tested, which must never pass for met.
  std::vector<std::string> unknown;

  [[nodiscard]] bool complete() const { return survey.found.errors.empty() && unknown.empty(); }
};

CheckAnswer answer(const CheckRequest& request);

}  // namespace regbudget::tool
