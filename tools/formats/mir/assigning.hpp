// Giving the vector registers of a MIR function their physical names.
#pragma once

#include <regbudget/analysis/ir/program.hpp>

#include "formats/mir/obstacles.hpp"

namespace regbudget::tool::mir {

// In all of these, `assigned` was made from `machine` with all its vector registers, and has its assignment.

// The first value whose class does not allow its register, or operand for whose parts no register has a name.
Maybe<Obstacle> find_unnameable(const Program& assigned, const Legend& legend);

// True if some copy into an AGPR comes from neither a VGPR nor that AGPR itself.
bool copies_to_agprs_indirectly(const Program& assigned, const Legend& legend);

// Only for a function without an obstacle.
void apply_assignment(const Program& assigned, MachineFunction& machine);

}  // namespace regbudget::tool::mir
