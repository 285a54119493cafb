// An assignment of vector registers, as edits to the text of a MIR function.
#pragma once

#include <regbudget/analysis/assignment.hpp>
#include <regbudget/analysis/liveness.hpp>

#include "formats/mir/obstacles.hpp"
#include "support/edits.hpp"

namespace regbudget::tool::mir {

struct PlacedFunction {
  const FunctionText* text;
  const Legend* legend;
  // Of its `vector_function`, with the physical registers.
  const Liveness* liveness;
  std::span<const Register> registers;
};

// The first value whose class does not allow its register, or operand for whose parts no register has a name.
Maybe<Obstacle> find_unnameable(const PlacedFunction& placed);

// True if some copy into an AGPR comes from neither a VGPR nor that AGPR itself.
bool copies_to_agprs_indirectly(const PlacedFunction& placed);

// Only for a function without an obstacle.
std::vector<Edit> assignment_edits(const PlacedFunction& placed, std::string_view line_end);

}  // namespace regbudget::tool::mir
