#include "llvm_backend.hpp"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace backend {

Common common_subtarget(Mf) asm("_ZN4llvm15AMDGPUSubtarget3getERKNS_15MachineFunctionE");

llvm::TargetMachine& machine_for(const std::string& cpu, const std::string& features) {
  static std::map<std::string, std::unique_ptr<llvm::TargetMachine>> machines;
  auto& machine = machines[cpu + features];
  if (!machine) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    const llvm::Triple triple("amdgcn-amd-amdhsa");
    std::string error;
    machine.reset(
        llvm::TargetRegistry::lookupTarget(triple, error)->createTargetMachine(triple, cpu, features, {}, {}));
  }
  return *machine;
}

namespace {

struct Owner {
  explicit Owner(llvm::TargetMachine& machine) : info(&machine) {}

  llvm::LLVMContext context;
  llvm::Module module{"m", context};
  llvm::MachineModuleInfo info;
};

unsigned make_register(llvm::MachineFunction& body, llvm::StringRef class_name) {
  const auto* registers = body.getSubtarget().getRegisterInfo();
  for (const auto* candidate : registers->regclasses()) {
    if (class_name == registers->getRegClassName(candidate)) return body.getRegInfo().createVirtualRegister(candidate);
  }
  return 0;
}

}  // namespace

Kernel make_kernel(const std::string& cpu, const std::string& features,
                   const std::map<std::string, std::string>& attributes) {
  llvm::TargetMachine& machine = machine_for(cpu, features);
  const auto owner = std::make_shared<Owner>(machine);
  owner->module.setTargetTriple(machine.getTargetTriple());
  owner->module.setDataLayout(machine.createDataLayout());
  auto* function = llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(owner->context), false),
                                          llvm::Function::ExternalLinkage, "k", owner->module);
  function->setCallingConv(llvm::CallingConv::AMDGPU_KERNEL);
  for (const auto& [name, value] : attributes) function->addFnAttr(name, value);
  llvm::MachineFunction& body = owner->info.getOrCreateMachineFunction(*function);
  const Gcn gcn = &body.getSubtarget();
  return {owner,
          function,
          &body,
          gcn,
          gcn,
          common_subtarget(body),
          gcn->checkFeatures("+mai-insts"),
          gcn->checkFeatures("+gfx90a-insts"),
          gcn->checkFeatures("+xnack-support"),
          {make_register(body, "SGPR_32"), make_register(body, "VGPR_32"), make_register(body, "AGPR_32")}};
}

std::vector<std::string> processors() {
  std::vector<std::string> names;
  for (const auto& processor : machine_for("gfx900", "").getMCSubtargetInfo()->getAllProcessorDescriptions()) {
    if (llvm::StringRef{processor.Key}.starts_with("gfx")) names.emplace_back(processor.Key);
  }
  return names;
}

}  // namespace backend
