// The syntax of one instruction of MIR.
#pragma once

#include "formats/mir/machine_function.hpp"

namespace regbudget::tool::mir {

// Fills in `line` from its text, and adds its operands. Refuses bad syntax.
void parse_instruction(BodyLine& line, std::vector<MachineOperand>& operands);

}  // namespace regbudget::tool::mir
