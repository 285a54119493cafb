#pragma once

#include <functional>
#include <string>

namespace bench {

// Reads MIR for gfx90a and finds its live intervals. Each call of the result then takes LLVM's GCNUpwardRPTracker up
// through every block, and returns the sum of the blocks' most SGPRs.
std::function<unsigned()> llvm_upward_pass(const std::string& path);

}  // namespace bench
