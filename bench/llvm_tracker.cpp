#include "llvm_tracker.hpp"

#include <llvm/CodeGen/LiveIntervals.h>
#include <llvm/CodeGen/MIRParser/MIRParser.h>
#include <llvm/CodeGen/MachineDominators.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Support/SourceMgr.h>

#include "llvm_backend.hpp"

namespace bench {

using LiveRegisters = llvm::DenseMap<unsigned, llvm::LaneBitmask>;

// The layout of GCNUpwardRPTracker in LLVM 22, whose header is not installed.
// NOLINTNEXTLINE(misc-use-internal-linkage): functions in LLVM's library take it.
struct LlvmTracker {
  const llvm::LiveIntervals* intervals;
  LiveRegisters live{};
  backend::Pressure now{};
  backend::Pressure most{};
  const llvm::MachineInstr* last = nullptr;
  const llvm::MachineRegisterInfo* registers = nullptr;
};

void reset(LlvmTracker*, const llvm::MachineRegisterInfo&, const LiveRegisters&) asm(
    "_ZN4llvm12GCNRPTracker5resetERKNS_19MachineRegisterInfoERKNS_8DenseMapIjNS_11LaneBitmaskENS_12DenseMapInfoIjvEENS_"
    "6detail12DenseMapPairIjS5_EEEE");
void reset_at(LlvmTracker*, const llvm::MachineRegisterInfo&,
              llvm::SlotIndex) asm("_ZN4llvm18GCNUpwardRPTracker5resetERKNS_19MachineRegisterInfoENS_9SlotIndexE");
void recede(LlvmTracker*, const llvm::MachineInstr&) asm("_ZN4llvm18GCNUpwardRPTracker6recedeERKNS_12MachineInstrE");

namespace {

struct Block {
  const llvm::MachineBasicBlock* code;
  const llvm::LiveIntervals* intervals;
  LiveRegisters live_out;
};

struct Module {
  explicit Module(const std::string& path) : info(&backend::machine_for("gfx90a", "")) {
    llvm::SMDiagnostic error;
    const auto parser = llvm::createMIRParserFromFile(path, error, context);
    module = parser->parseIRModule();
    if (parser->parseMachineFunctions(*module, info)) throw std::runtime_error{"LLVM cannot read " + path};
    analyses.registerPass([] { return llvm::PassInstrumentationAnalysis{}; });
    analyses.registerPass([] { return llvm::SlotIndexesAnalysis{}; });
    analyses.registerPass([] { return llvm::MachineDominatorTreeAnalysis{}; });
    analyses.registerPass([] { return llvm::LiveIntervalsAnalysis{}; });
    for (const llvm::Function& function : *module) {
      if (llvm::MachineFunction* body = info.getMachineFunction(function)) add_blocks(*body);
    }
  }

  // Both sides start from live sets that are known already.
  void add_blocks(llvm::MachineFunction& body) {
    const llvm::LiveIntervals& intervals = analyses.getResult<llvm::LiveIntervalsAnalysis>(body);
    for (const llvm::MachineBasicBlock& block : body) {
      if (block.empty()) continue;
      LlvmTracker tracker{&intervals};
      reset_at(&tracker, body.getRegInfo(), intervals.getMBBEndIdx(&block).getPrevSlot());
      blocks.push_back({&block, &intervals, tracker.live});
    }
  }

  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module;
  llvm::MachineModuleInfo info;
  llvm::MachineFunctionAnalysisManager analyses;
  std::vector<Block> blocks;
};

}  // namespace

std::function<unsigned()> llvm_upward_pass(const std::string& path) {
  return [module = std::make_shared<Module>(path)] {
    unsigned sum = 0;
    for (const Block& block : module->blocks) {
      LlvmTracker tracker{block.intervals};
      reset(&tracker, block.code->getParent()->getRegInfo(), block.live_out);
      for (const llvm::MachineInstr& instruction : llvm::reverse(*block.code)) recede(&tracker, instruction);
      sum += tracker.most[0];
    }
    return sum;
  };
}

}  // namespace bench
