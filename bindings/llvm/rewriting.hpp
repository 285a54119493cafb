// Gives a machine function the order and the recomputations of a program.
#pragma once

#include <llvm/CodeGen/LiveIntervals.h>

#include <regbudget/analysis/ir/program.hpp>

#include "lowering.hpp"

namespace regbudget::plugin {

// `program` comes from `lowered` with both files.
void apply_code(const Subject& subject, const Lowered& lowered, const Program& program, llvm::LiveIntervals& intervals);

}  // namespace regbudget::plugin
