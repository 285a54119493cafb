// Only the user's GPU can say which build is faster, so their own script builds and runs each.
#pragma once

#include "answers/tuning/build.hpp"
#include "formats/driver_jobs.hpp"

namespace regbudget::tool {

struct TrialRequest {
  // The script and its arguments.
  std::vector<std::string> words;
  std::uint32_t repeats = 0;
  MaybeNumber timeout;
  ProgressSink progress;
};

// Sets the measured figures and the best variants of `result`, whose verdicts by the counts choose the builds to run.
// `also` is run too. Returns the fastest build, or null if none beats the original.
const Build* run_trials(const TrialRequest& request, const DeviceCode& device, const Builds& builds,
                        const std::vector<const Build*>& also, TuneAnswer& result);

}  // namespace regbudget::tool
