// Gives a machine function the order and the recomputations of a program.
#pragma once

#include <llvm/CodeGen/LiveIntervals.h>

#include <regbudget/analysis/ir/program.hpp>

#include "lowering.hpp"

namespace regbudget::plugin {

// `program` comes from `lowered` with both files.
void apply_code(const Subject& subject, const Lowered& lowered, const Program& program, llvm::LiveIntervals& intervals);

// LLVM keeps the inputs of a memory clause live to its end with a KILL, as far as the waves that it expects allow. This
// frees them where the pressure is near `aim`, and LLVM then breaks the clause. False if there were none.
bool loosen_clauses(const Subject& subject, const Lowered& lowered, TotalVgprs aim, llvm::LiveIntervals& intervals);

}  // namespace regbudget::plugin
