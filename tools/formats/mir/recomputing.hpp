// Giving a MIR function the repeats and the order that passes have chosen.
#pragma once

#include <regbudget/analysis/ir/program.hpp>

#include "formats/mir/machine_function.hpp"

namespace regbudget::tool::mir {

// In both, `program` was made from `machine` with all its virtual registers, by passes that only repeat, rename, erase
// and reorder between bundles.

// Gives its new values numbers that the function does not use, unless they have some.
void name_new_values(const Program& program, MachineFunction& machine);

void apply_recomputation(const Program& program, MachineFunction& machine);

}  // namespace regbudget::tool::mir
