// What may move and what may be recomputed, by LLVM's word and by our rules on EXEC.
#pragma once

#include <llvm/Analysis/AliasAnalysis.h>

#include <regbudget/analysis/ir/program.hpp>

#include "lowering.hpp"

namespace regbudget::plugin {

// `lowered` with its traits, latencies and dependences. It leaves the machine function as it is.
Program constrained(const Subject& subject, const Lowered& lowered, llvm::AAResults& aliases);

}  // namespace regbudget::plugin
