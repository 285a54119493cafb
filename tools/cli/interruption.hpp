#pragma once

#include <functional>

#include "support/progress.hpp"

namespace regbudget::tool {

// Runs `work`, whose progress throws once the process is told to end. When that has cleaned up, the signal takes
// effect.
void with_clean_interruption(const std::function<void(const ProgressSink&)>& work);

}  // namespace regbudget::tool
