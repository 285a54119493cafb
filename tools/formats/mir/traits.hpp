// What the passes must know about the instructions of a MIR function.
#pragma once

#include <regbudget/analysis/ir/function.hpp>
#include <regbudget/analysis/ir/traits.hpp>

#include "formats/mir/machine_function.hpp"

namespace regbudget::tool::mir {

// For each instruction of `function`, which is `machine` with all its virtual registers.
std::vector<InstructionTraits> traits_of(const MachineFunction& machine, const Function& function);

}  // namespace regbudget::tool::mir
