// What is safe to recompute in AMDGPU machine IR. docs/plan.md has the list.
#pragma once

#include <regbudget/analysis/rewrite.hpp>
#include <vector>

#include "formats/mir/machine_function.hpp"

namespace regbudget::tool::mir {

// One entry for each instruction of `function`, which was read from `text`.
std::vector<InstructionTraits> read_traits(const FunctionText& text, const Function& function);

}  // namespace regbudget::tool::mir
