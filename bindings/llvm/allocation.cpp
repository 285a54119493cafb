#include "allocation.hpp"

#include <llvm/CodeGen/MachineRegisterInfo.h>

namespace regbudget::plugin {

std::pair<Vgprs, Agprs> Allocation::counts() const {
  const llvm::MachineRegisterInfo& info = subject->machine->getRegInfo();
  std::array<std::uint32_t, 2> tops{};
  const auto count = [&](llvm::MCRegister reg) {
    const Maybe<Register> place = subject->names->place_of(reg);
    if (!place) return;
    std::uint32_t& top = tops[place->kind == RegisterKind::agpr ? 1 : 0];
    top = std::max(top, place->first + subject->names->width_of(reg));
  };
  for (unsigned index = 0; index < info.getNumVirtRegs(); ++index) {
    const llvm::Register reg = llvm::Register::index2VirtReg(index);
    if (info.reg_nodbg_empty(reg) || !places->hasPhys(reg)) continue;
    for (const llvm::MachineOperand& operand : info.reg_nodbg_operands(reg)) {
      const unsigned part = operand.getSubReg();
      count(part == 0 ? places->getPhys(reg) : info.getTargetRegisterInfo()->getSubReg(places->getPhys(reg), part));
    }
  }
  for (const auto& live_in : subject->machine->front().liveins()) {
    if (!info.isReserved(live_in.PhysReg)) count(live_in.PhysReg);
  }
  return {Vgprs{tops[0]}, Agprs{tops[1]}};
}

bool Allocation::replace(const Lowered& lowered, const Assignment& assignment) const {
  const llvm::MachineRegisterInfo& info = subject->machine->getRegInfo();
  struct Change {
    const llvm::LiveInterval* interval;
    llvm::MCRegister theirs;
    llvm::MCRegister ours;
  };
  std::vector<Change> changes;
  for (const auto& [reg, place] : llvm::zip(lowered.registers, assignment.registers)) {
    if (reg.isVirtual()) {
      changes.push_back({&intervals->getInterval(reg), places->getPhys(reg),
                         subject->names->member_at(*info.getRegClass(reg), place)});
    }
  }
  const auto clear = [&] {
    for (const Change& change : changes) {
      if (places->hasPhys(change.interval->reg())) matrix->unassign(*change.interval);
    }
  };
  clear();
  const bool is_taken = llvm::all_of(changes, [&](const Change& change) {
    const bool is_free = change.ours.isValid() && info.isAllocatable(change.ours) &&
                         matrix->checkInterference(*change.interval, change.ours) == llvm::LiveRegMatrix::IK_Free;
    if (is_free) matrix->assign(*change.interval, change.ours);
    return is_free;
  });
  if (is_taken) return true;
  clear();
  for (const Change& change : changes) {
    if (change.theirs.isValid()) matrix->assign(*change.interval, change.theirs);
  }
  return false;
}

}  // namespace regbudget::plugin
