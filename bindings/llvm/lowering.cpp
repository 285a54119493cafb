#include "lowering.hpp"

#include <llvm/CodeGen/MachineInstrBundle.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

#include <map>
#include <regbudget/analysis/function_builder.hpp>

namespace regbudget::plugin {
namespace {

class Lowering {
 public:
  Lowering(const Subject& subject, Files files)
      : subject_(&subject),
        info_(&subject.machine->getRegInfo()),
        files_(files),
        ids_(info_->getNumVirtRegs()),
        blocks_(subject.machine->getNumBlockIDs()) {}

  Lowered run() && {
    llvm::MachineFunction& machine = *subject_->machine;
    std::uint32_t count = 0;
    for (const llvm::MachineBasicBlock& block : machine) id_of(block) = {count++};
    for (const auto& live_in : machine.front().liveins())
      each_single(live_in.PhysReg, [&](Register place) { fixed_value(place, /*is_argument=*/true); });
    for (llvm::MachineBasicBlock& block : machine) {
      builder_.add_block();
      for (auto* next = block.succ_begin(); next != block.succ_end(); ++next)
        builder_.add_edge({id_of(block), id_of(**next), block.getSuccProbability(next).getNumerator()});
      for (llvm::MachineInstr& instruction : block) {
        if (!instruction.isDebugOrPseudoInstr()) add_instruction(instruction);
      }
    }
    Result<Function> function = builder_.build();
    if (!function) return {};
    Result<Liveness> liveness = analyze(*std::move(function));
    if (liveness) result_.liveness = std::make_shared<const Liveness>(*std::move(liveness));
    return std::move(result_);
  }

 private:
  BlockId& id_of(const llvm::MachineBasicBlock& block) { return blocks_[static_cast<std::size_t>(block.getNumber())]; }

  template <class Visit>
  void each_single(llvm::MCRegister reg, Visit visit) const {
    const Maybe<Register> place = subject_->names->place_of(reg);
    if (!place || info_->isReserved(reg)) return;
    for (std::uint32_t i = 0; i < subject_->names->width_of(reg); ++i) visit(Register{place->kind, place->first + i});
  }

  ValueId add_value(const Value& value, llvm::Register reg) {
    result_.registers.push_back(reg);
    return builder_.add_value(value);
  }

  ValueId fixed_value(Register place, bool is_argument = false) {
    const auto [entry, is_new] = fixed_.try_emplace({place.kind, place.first});
    if (is_new) entry->second = add_value({.kind = place.kind, .argument = is_argument, .fixed = place.first}, {});
    return entry->second;
  }

  void add_virtual(const llvm::MachineOperand& given) {
    const Value value = subject_->names->value_of(*info_->getRegClass(given.getReg()));
    if (files_ == Files::vector && value.kind == RegisterKind::sgpr) return;
    Maybe<ValueId>& id = ids_[given.getReg().virtRegIndex()];
    if (!id) id = add_value(value, given.getReg());
    Operand operand{*id, given.isDef(), given.isUndef() || given.isInternalRead(), given.isEarlyClobber()};
    if (given.getSubReg() != 0)
      operand.parts = {info_->getTargetRegisterInfo()->getSubRegIndexLaneMask(given.getSubReg()).getAsInteger()};
    if (given.isUse() && given.isTied() && !given.getParent()->isBundled()) {
      const llvm::MachineInstr& parent = *given.getParent();
      const auto* const result =
          llvm::find(sources_, &parent.getOperand(parent.findTiedOperandIdx(given.getOperandNo())));
      if (result != sources_.end()) operand.tied_to = static_cast<std::uint32_t>(result - sources_.begin());
    }
    operands_.push_back(operand);
    sources_.push_back(&given);
  }

  void add_physical(const llvm::MachineOperand& given) {
    if (given.isRegMask()) {
      for (const llvm::MCRegister reg : subject_->names->singles()) {
        if (given.clobbersPhysReg(reg)) each_single(reg, [&](Register place) { add_fixed(def(fixed_value(place))); });
      }
    } else if (given.isReg() && given.getReg().isPhysical()) {
      each_single(given.getReg(), [&](Register place) {
        add_fixed({fixed_value(place), given.isDef(), given.isUndef() && given.isUse(), given.isEarlyClobber()});
      });
    }
  }

  // A call both clobbers and defines the registers of its result.
  void add_fixed(const Operand& operand) {
    if (!llvm::is_contained(operands_, operand)) operands_.push_back(operand);
  }

  void add_instruction(llvm::MachineInstr& instruction) {
    operands_.clear();
    sources_.clear();
    // The header of a bundle repeats the operands inside it.
    const auto each_operand = [&](auto visit) {
      for (const llvm::MachineOperand& operand : llvm::const_mi_bundle_ops(instruction)) {
        if (!operand.getParent()->isBundle()) visit(operand);
      }
    };
    each_operand([&](const llvm::MachineOperand& operand) {
      if (operand.isReg() && operand.getReg().isVirtual()) add_virtual(operand);
    });
    each_operand([&](const llvm::MachineOperand& operand) { add_physical(operand); });
    const bool is_copy = instruction.isCopy() && operands_.size() == 2 && operands_[0].is_def != operands_[1].is_def;
    builder_.add_like({.is_copy = is_copy}, operands_);
    result_.instructions.push_back(&instruction);
  }

  const Subject* subject_;
  const llvm::MachineRegisterInfo* info_;
  Files files_;
  FunctionBuilder builder_;
  Lowered result_;
  std::vector<Maybe<ValueId>> ids_;
  std::vector<BlockId> blocks_;
  std::map<std::pair<RegisterKind, std::uint32_t>, ValueId> fixed_;
  // Of the instruction at hand.
  std::vector<Operand> operands_;
  llvm::SmallVector<const llvm::MachineOperand*> sources_;
};

}  // namespace

Lowered lower(const Subject& subject, Files files) { return Lowering{subject, files}.run(); }

}  // namespace regbudget::plugin
