// Do the kernels in these files keep the rules?
#pragma once

#include "answers/kernel_survey.hpp"
#include "model/baseline.hpp"

namespace regbudget::tool {

struct CheckRequest {
  KernelRequest input;
  Maybe<Waves> min_waves;
  bool no_spills = false;
  // The path of an earlier `inspect --json`, or empty.
  std::string baseline;
};

struct Violation {
  KernelKey kernel;
  std::string_view rule;
  std::string_view figure;
  std::uint32_t limit;
  std::uint32_t value;
  std::string message;
};

struct CheckAnswer {
  KernelSurvey survey;
  std::vector<Violation> violations;
  std::vector<KernelKey> added;
  std::vector<KernelKey> removed;
  // Rules that could not be tested, which must never pass for met.
  std::vector<std::string> unknown;

  [[nodiscard]] bool complete() const { return survey.found.errors.empty() && unknown.empty(); }
};

CheckAnswer answer(const CheckRequest& request);

}  // namespace regbudget::tool
