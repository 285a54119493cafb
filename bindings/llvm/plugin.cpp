// What happens when clang, llc or lld loads the plug-in: its options, and where its passes go.
#include <llvm-c/Core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>

#if LLVM_VERSION_MAJOR < 22
#include <llvm/Passes/PassPlugin.h>
#else
#include <llvm/Plugins/PassPlugin.h>
#endif

#include <cstdio>
#include <cstdlib>

#include "passes.hpp"

namespace regbudget::plugin {
namespace {

// The layout of LLVM's classes changes with each release, so this must run before any other constructor.
[[gnu::constructor(101)]] void require_own_llvm() {
  unsigned major = 0;
  unsigned minor = 0;
  LLVMGetVersion(&major, &minor, nullptr);
  if (major == LLVM_VERSION_MAJOR && minor == LLVM_VERSION_MINOR) return;
  std::fprintf(stderr,
               "error: regbudget-llvm.so was built for LLVM %d.%d, and this is LLVM %u.%u; build it for this one\n",
               LLVM_VERSION_MAJOR, LLVM_VERSION_MINOR, major, minor);
  std::_Exit(1);
}

namespace cl = llvm::cl;

// NOLINTBEGIN(bugprone-throwing-static-initialization): this is how LLVM finds options and callbacks.
cl::list<std::string> only{"regbudget-only", cl::CommaSeparated,
                           cl::desc("Change only the functions whose names have one of these texts")};
cl::list<std::string> skip{"regbudget-skip", cl::CommaSeparated,
                           cl::desc("Leave alone the functions whose names have one of these texts")};
cl::opt<unsigned> effort{"regbudget-effort", cl::desc("How long to search, where 100 is the default")};
cl::opt<bool> waves{"regbudget-waves", cl::init(true), cl::desc("Seek a further wave for kernels that do not spill")};

// lld reads its command line before it loads a plug-in, so no option can reach us there.
bool read_environment() {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(std::getenv("REGBUDGET_OPTIONS"), words);
  for (const llvm::StringRef word : words) {
    const auto [name, value] = word.ltrim('-').split('=');
    cl::Option* const option = name.starts_with("regbudget-") ? cl::getRegisteredOptions().lookup(name) : nullptr;
    const auto is_refused = [&, key = name](llvm::StringRef item) { return option->addOccurrence(0, key, item); };
    if (option == nullptr || llvm::any_of(llvm::split(value, ','), is_refused))
      llvm::reportFatalUsageError("REGBUDGET_OPTIONS: cannot use '" + word + "'");
  }
  return true;
}

bool is_chosen(llvm::StringRef symbol) {
  const auto is_named = [&](const std::string& text) {
    return symbol.contains(text) || llvm::StringRef{llvm::demangle(symbol)}.contains(text);
  };
  return (only.empty() || llvm::any_of(only, is_named)) && llvm::none_of(skip, is_named);
}

void add_passes(llvm::TargetMachine& machine, llvm::legacy::PassManagerBase& /*manager*/,
                llvm::TargetPassConfig* config) {
  if (!machine.getTargetTriple().isAMDGCN() || !config->getOptimizeRegAlloc()) return;
  [[maybe_unused]] static const bool has_read_environment = read_environment();
  const auto insert_after = [&](llvm::StringRef name, llvm::Pass* pass) {
    const llvm::PassInfo* const theirs = llvm::PassRegistry::getPassRegistry()->getPassInfo(name);
    if (theirs == nullptr) llvm::reportFatalUsageError("regbudget-llvm.so: this LLVM lacks the pass " + name);
    config->insertPass(theirs->getTypeInfo(), pass);
  };
  const Passes passes =
      make_passes({is_chosen, waves, effort.getNumOccurrences() > 0 ? effort.getValue() : Maybe<std::uint32_t>{}});
  insert_after("machine-scheduler", passes.reorder);
  insert_after("amdgpu-reserve-wwm-regs", passes.assign_before);
  insert_after("amdgpu-nsa-reassign", passes.assign_after);
}

const llvm::RegisterTargetPassConfigCallback registration{add_passes};
// NOLINTEND(bugprone-throwing-static-initialization)

}  // namespace
}  // namespace regbudget::plugin

// lld loads only plug-ins of the pass builder. Ours has done its work by being loaded.
extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  llvm::PassPluginLibraryInfo info{};
  info.APIVersion = LLVM_PLUGIN_API_VERSION;
  info.PluginName = "regbudget";
  info.PluginVersion = "";
  info.RegisterPassBuilderCallbacks = [](llvm::PassBuilder&) {};
  return info;
}
