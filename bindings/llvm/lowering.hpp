// A machine function as the library's Function.
#pragma once

#include <regbudget/analysis/liveness.hpp>

#include "subject.hpp"

namespace regbudget::plugin {

struct Lowered {
  // Null if the library cannot take the function.
  std::shared_ptr<const Liveness> liveness;
  // By the library's ids. A value that is fixed to a physical register has no virtual one.
  std::vector<llvm::MachineInstr*> instructions;
  std::vector<llvm::Register> registers;
};

enum class Files : std::uint8_t { both, vector };

// Debug instructions are left out. The virtual registers of an instruction are its first operands, in LLVM's order.
// Physical vector registers follow as fixed values, with those that a call clobbers.
Lowered lower(const Subject& subject, Files files);

}  // namespace regbudget::plugin
