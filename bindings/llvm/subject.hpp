// A machine function's GPU, budget and reserved registers.
#pragma once

#include <llvm/CodeGen/MachineFunction.h>

#include <regbudget/rules/budget.hpp>

#include "registers.hpp"

namespace regbudget::plugin {

// Fails for a GPU that the library does not know.
Result<Target> target_of(const llvm::MachineFunction& machine);

struct Subject {
  Subject(llvm::MachineFunction& function, const Target& gpu, RegisterNames& register_names);

  llvm::MachineFunction* machine;
  RegisterNames* names;
  Target target;
  Budget budget;
  // The reserved vector registers that lie within the budget.
  std::vector<Reserved> reserved;
  // The VGPRs that LLVM adds after it has allocated.
  Vgprs headroom;
  // Up to the highest physical one that the code names.
  Sgprs sgprs;
  // It is a kernel that calls nothing, so its own registers decide its waves.
  bool sets_waves;
};

}  // namespace regbudget::plugin
