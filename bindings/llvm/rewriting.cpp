#include "rewriting.hpp"

#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace regbudget::plugin {
namespace {

using Instructions = llvm::SmallVector<llvm::MachineInstr*, 0>;

void set_operands(llvm::MachineInstr& instruction, std::span<const Operand> operands,
                  const std::vector<llvm::Register>& registers) {
  auto next = operands.begin();
  for (llvm::MachineOperand& operand : instruction.operands()) {
    if (!operand.isReg()) continue;
    if (operand.isUse()) operand.setIsKill(false);
    if (!operand.getReg().isVirtual()) continue;
    operand.setReg(registers[next->value.index]);
    if (operand.isDef()) operand.setIsUndef(next->undef && operand.getSubReg() != 0);
    ++next;
  }
}

// Erases the instructions that `program` lacks. Returns, for each that stays, the debug instructions that follow it.
std::vector<Instructions> erase_unused(const Lowered& lowered, const Program& program) {
  std::vector<bool> stays(lowered.instructions.size());
  for (const InstructionId id : program.function().instructions()) {
    if (!program.origin(id)->is_copy) stays[program.origin(id)->instruction.index] = true;
  }
  for (std::size_t i = 0; i < stays.size(); ++i) {
    // It may still be repeated, so its memory is left to the function.
    if (!stays[i]) lowered.instructions[i]->removeFromParent();
  }
  std::vector<Instructions> followers(stays.size());
  for (std::size_t i = 0; i < stays.size(); ++i) {
    if (!stays[i]) continue;
    const auto end = lowered.instructions[i]->getParent()->end();
    for (auto next = std::next(llvm::MachineBasicBlock::iterator{lowered.instructions[i]});
         next != end && next->isDebugOrPseudoInstr(); ++next)
      followers[i].push_back(&*next);
  }
  return followers;
}

void recompute_intervals(llvm::MachineFunction& machine, llvm::LiveIntervals& intervals) {
  llvm::MachineRegisterInfo& info = machine.getRegInfo();
  intervals.getSlotIndexes()->reanalyze(machine);
  intervals.reanalyze(machine);
  for (unsigned index = 0, count = info.getNumVirtRegs(); index < count; ++index) {
    const llvm::Register reg = llvm::Register::index2VirtReg(index);
    llvm::SmallVector<llvm::LiveInterval*> parts;
    if (info.reg_nodbg_empty(reg)) {
      info.markUsesInDebugValueAsUndef(reg);
    } else {
      // LLVM wants each register to be one connected range, and a use that is gone may have been the link.
      intervals.splitSeparateComponents(intervals.getInterval(reg), parts);
    }
  }
}

}  // namespace

void apply_code(const Subject& subject, const Lowered& lowered, const Program& program,
                llvm::LiveIntervals& intervals) {
  llvm::MachineFunction& machine = *subject.machine;
  const Function& function = program.function();
  std::vector<llvm::Register> registers = lowered.registers;
  for (const ValueId id : IdRange<ValueId>{lowered.liveness->function().values().last, function.values().last})
    registers.push_back(machine.getRegInfo().cloneVirtualRegister(registers[program.origin(id)->index]));
  const std::vector<Instructions> followers = erase_unused(lowered, program);
  auto block = machine.begin();
  for (const BlockId block_id : function.blocks()) {
    for (const InstructionId id : function.instructions(block_id)) {
      const Origin origin = *program.origin(id);
      llvm::MachineInstr* instruction = lowered.instructions[origin.instruction.index];
      if (origin.is_copy) {
        instruction = machine.CloneMachineInstr(instruction);
        block->push_back(instruction);
        instruction->getOperand(0).setIsDead(false);
      } else {
        block->splice(block->end(), &*block, instruction);
        for (llvm::MachineInstr* follower : followers[origin.instruction.index])
          block->splice(block->end(), &*block, follower);
      }
      if (!instruction->isBundled()) set_operands(*instruction, function.operands(id), registers);
    }
    ++block;
  }
  recompute_intervals(machine, intervals);
}

bool loosen_clauses(const Subject& subject, const Lowered& lowered, TotalVgprs aim, llvm::LiveIntervals& intervals) {
  constexpr TotalVgprs near{4};
  bool has_changed = false;
  for (const InstructionId id : lowered.liveness->function().instructions()) {
    llvm::MachineInstr& instruction = *lowered.instructions[id.index];
    if (!instruction.isKill() || !instruction.all_defs().empty() ||
        total_vgprs(subject.target, lowered.liveness->pressure(id)) + near <= aim)
      continue;
    for (llvm::MachineOperand& operand : instruction.all_uses()) {
      if (!operand.getReg().isVirtual()) continue;
      operand.setIsUndef();
      intervals.shrinkToUses(&intervals.getInterval(operand.getReg()));
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace regbudget::plugin
