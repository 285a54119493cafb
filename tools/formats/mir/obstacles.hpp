// What in a MIR function has rules for registers that an assignment does not follow.
#pragma once

#include "formats/mir/machine_function.hpp"
#include "model/listing.hpp"

namespace regbudget::tool::mir {

// Why a function is left as it is.
struct Obstacle {
  // docs/how-to/assign.md lists them.
  std::string_view code;
  // A clause such as "it calls another function".
  std::string reason;
  std::uint32_t line = 0;
};

// The first that holds for any assignment. `function` is `machine` with all its virtual registers.
Maybe<Obstacle> find_obstacle(const MachineFunction& machine, const IrModule& module, const Function& function);

// The VGPR that gfx908 keeps for copies between AGPRs, if the function names one.
Maybe<std::uint32_t> agpr_copy_register(const FunctionText& text);

}  // namespace regbudget::tool::mir
