// The two machine passes. They decide nothing: they ask the library, and apply its answer.
#pragma once

#include <llvm/Pass.h>

#include <cstdint>
#include <functional>
#include <regbudget/base/maybe.hpp>

namespace regbudget::plugin {

struct Settings {
  std::function<bool(llvm::StringRef symbol)> is_chosen;
  bool seeks_waves = true;
  Maybe<std::uint32_t> effort;
};

// The pass manager that gets them owns them.
struct Passes {
  // It goes after LLVM's scheduler.
  llvm::Pass* reorder;
  // The same pass goes just before the vector registers are allocated, and just after.
  llvm::Pass* assign_before;
  llvm::Pass* assign_after;
};

Passes make_passes(const Settings& settings);

}  // namespace regbudget::plugin
