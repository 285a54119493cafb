#include "subject.hpp"

#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Function.h>

#include <regbudget/rules/forecast.hpp>
#include <regbudget/targets.hpp>

namespace regbudget::plugin {
namespace {

Attributes attributes_in(const llvm::Function& function) {
  Attributes attributes;
  for (const llvm::Attribute& one : function.getAttributes().getFnAttrs()) {
    // LLVM has reported a malformed one already.
    if (one.isStringAttribute()) std::ignore = set_attribute(attributes, one.getKindAsString(), one.getValueAsString());
  }
  return attributes;
}

}  // namespace

Result<Target> target_of(const llvm::MachineFunction& machine) {
  const llvm::TargetSubtargetInfo& subtarget = machine.getSubtarget();
  constexpr Rules newer = LLVM_VERSION_MAJOR == 23 ? Rules::llvm23 : Rules::llvm24;
  return find_target(subtarget.getCPU(), {.rules = LLVM_VERSION_MAJOR < 23 ? Rules::llvm22 : newer,
                                          .wave_size = subtarget.checkFeatures("+wavefrontsize64") ? 64U : 32U,
                                          .cu_mode = subtarget.checkFeatures("+cumode")});
}

Subject::Subject(llvm::MachineFunction& function, const Target& gpu, RegisterNames& register_names)
    : machine(&function),
      names(&register_names),
      target(with_attributes(gpu, attributes_in(function.getFunction()))),
      budget(regbudget::budget(gpu, attributes_in(function.getFunction()))),
      sets_waves(function.getFunction().getCallingConv() == llvm::CallingConv::AMDGPU_KERNEL &&
                 !function.getFrameInfo().hasCalls()) {
  // After the whole-wave registers are allocated, all others still count as reserved. LLVM would then find live ranges
  // for physical registers that lack their uses, and keep them.
  llvm::MachineRegisterInfo& info = function.getRegInfo();
  info.freezeReservedRegs();
  for (const auto& [number, reg] : llvm::enumerate(names->scalars())) {
    if (!info.isReserved(reg) && info.isPhysRegUsed(reg, /*SkipRegMaskTest=*/true)) sgprs = Sgprs{number + 1};
  }
  // On gfx908 the library counts the last VGPR as kept back already.
  const Vgprs vgprs = budget.vgprs - Vgprs{target.gpu().agpr_file == AgprFile::separate ? 1 : 0};
  for (const llvm::MCRegister reg : names->singles()) {
    const Register place = *names->place_of(reg);
    const bool is_vgpr = place.kind == RegisterKind::vgpr;
    if (!info.isReserved(reg) || place.first >= (is_vgpr ? vgprs.value() : budget.agprs.value())) continue;
    reserved.push_back({place});
    // The lanes for spilled SGPRs are at the top of the budget now, and end up just above the other VGPRs.
    if (is_vgpr && place.first >= vgprs.value() / 2) ++headroom;
  }
}

}  // namespace regbudget::plugin
