// The physical registers that LLVM has for a function's virtual vector registers.
#pragma once

#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/LiveRegMatrix.h>
#include <llvm/CodeGen/VirtRegMap.h>

#include "lowering.hpp"

namespace regbudget::plugin {

struct Allocation {
  const Subject* subject;
  llvm::LiveIntervals* intervals;
  llvm::LiveRegMatrix* matrix;
  const llvm::VirtRegMap* places;

  // Up to the highest register that an operand names.
  [[nodiscard]] std::pair<Vgprs, Agprs> counts() const;

  // Replaces them with ours. If LLVM objects to one of those, it changes nothing and returns false.
  [[nodiscard]] bool replace(const Lowered& lowered, const Assignment& assignment) const;
};

}  // namespace regbudget::plugin
