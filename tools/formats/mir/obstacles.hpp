// What in a MIR function has rules for registers that an assignment does not follow.
#pragma once

#include "formats/mir/documents.hpp"
#include "model/listing.hpp"

namespace regbudget::tool::mir {

// Why a function is left as it is.
struct Obstacle {
  // docs/assign.md lists them.
  std::string_view code;
  // A clause such as "it calls another function".
  std::string reason;
  std::uint32_t line = 0;
};

// The first that holds for any assignment. `legend` was read from `text`.
Maybe<Obstacle> find_obstacle(const FunctionText& text, const IrModule& module, const Legend& legend);

// True for an instruction that LLVM has only before it leaves SSA form.
bool shows_ssa(const InstructionText& text);

// The VGPR that gfx908 keeps for copies between AGPRs, if the function names one.
Maybe<std::uint32_t> agpr_copy_register(const FunctionText& text);

}  // namespace regbudget::tool::mir
