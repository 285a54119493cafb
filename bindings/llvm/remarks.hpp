// What -Rpass=regbudget and -Rpass-missed=regbudget print.
#pragma once

#include <llvm/CodeGen/MachineFunction.h>

#include <regbudget/analysis/optimized.hpp>

namespace regbudget::plugin {

// What the passes made of one function.
struct Report {
  OptimizeOutcome outcome{};
  // The function as LLVM would have left it, and as it is now.
  CodeFigures before{};
  CodeFigures after{};
  Maybe<TotalVgprs> aim{};
  Maybe<CodeFigures> rejected{};
  bool has_new_code = false;
  std::uint32_t recomputed = 0;
  bool is_assigned = false;

  // `result` is of reassign.hpp, and any assignment in it has been applied.
  void add_assignment(const Optimized& result);
};

void remark(llvm::MachineFunction& machine, const Report& report);
void remark_left_alone(llvm::MachineFunction& machine, const std::string& why);

}  // namespace regbudget::plugin
