#include "constraints.hpp"

#include <llvm/CodeGen/MachineInstrBundle.h>
#include <llvm/CodeGen/ScheduleDAGInstrs.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/Config/llvm-config.h>

#include "formats/machine_traits.hpp"

namespace regbudget::plugin {
namespace {

using tool::Fact;

// LLVM's graph of a region, of which only the edges through memory and physical registers are taken. Without lane
// masks, building it leaves the `undef` flags alone.
class RegionGraph : public llvm::ScheduleDAGInstrs {
 public:
  explicit RegionGraph(llvm::MachineFunction& machine) : ScheduleDAGInstrs(machine, nullptr) {}

  void schedule() override {}

  void add_dependences(const Lowered& lowered, Region region, llvm::AAResults& aliases, std::vector<Dependence>& all) {
    llvm::MachineInstr* const first = lowered.instructions[region.first.index];
    const llvm::MachineBasicBlock::iterator last{lowered.instructions[region.last.index - 1]};
    startBlock(first->getParent());
    enterRegion(first->getParent(), first, std::next(last), region.size());
    buildSchedGraph(&aliases);
    for (const llvm::SUnit& unit : SUnits) {
      for (const llvm::SDep& edge : unit.Preds) {
        const bool is_of_value = edge.getKind() != llvm::SDep::Order && llvm::Register{edge.getReg()}.isVirtual();
        if (!is_of_value && !edge.getSUnit()->isBoundaryNode())
          all.push_back({{region.first.index + edge.getSUnit()->NodeNum}, {region.first.index + unit.NodeNum}});
      }
    }
    exitRegion();
    finishBlock();
  }
};

class Describer {
 public:
  explicit Describer(const Subject& subject)
      : subject_(&subject), instructions_(subject.machine->getSubtarget().getInstrInfo()) {
    model_.init(&subject.machine->getSubtarget());
  }

  tool::MachineFacts facts_of(const llvm::MachineInstr& instruction) {
    const bool is_single = !instruction.isBundled();
    tool::MachineFacts facts{
        .traits = {.recomputable = is_single && may_recompute(instruction),
                   .cost = instruction.mayLoad() ? tool::scalar_load_cost : 1,
                   .fixed_operands = !is_single,
                   .boundary = !is_single || is_boundary(instruction),
                   .latency = model_.computeInstrLatency(&instruction)},
        .is_terminator = instruction.isTerminator(),
        .has_own_lane = is_single && !instruction.isConvergent() && family_of(instruction).is(Fact::own_lane),
        .is_virtual_copy = is_single && instruction.isCopy() && instruction.getOperand(0).getReg().isVirtual(),
        .may_lead = instruction.isCopy() || instruction.isImplicitDef()};
    for (const llvm::MachineInstr& one :
         llvm::make_range(instruction.getIterator(), llvm::getBundleEnd(instruction.getIterator())))
      add_effects(facts, one);
    return facts;
  }

  // It asks LLVM's scheduler for an order of the region around it.
  bool orders_region(const llvm::MachineInstr& instruction) {
    return family_of(instruction).is(Fact::orders_region) && !is_boundary(instruction);
  }

 private:
  tool::Family family_of(const llvm::MachineInstr& instruction) {
    const auto [entry, is_new] = families_.try_emplace(instruction.getOpcode());
    if (is_new) entry->second = tool::family_of(instructions_->getName(instruction.getOpcode()));
    return entry->second;
  }

  [[nodiscard]] bool is_boundary(const llvm::MachineInstr& instruction) const {
    return instruction.isCall() || instruction.isFakeUse() ||
           instructions_->isSchedulingBoundary(instruction, instruction.getParent(), *subject_->machine);
  }

  // The library follows no physical register but EXEC and MODE, and an address may depend on where it is taken.
  [[nodiscard]] bool is_plain(const llvm::MachineOperand& operand) const {
    if (!operand.isReg()) return operand.isImm() || operand.isFPImm();
    return !operand.getReg().isPhysical() ||
           (operand.isUse() && operand.isImplicit() && subject_->names->state_in(operand.getReg()) != 0);
  }

  [[nodiscard]] bool may_recompute(const llvm::MachineInstr& instruction) const {
#if LLVM_VERSION_MAJOR < 22
    const bool is_repeatable = instructions_->isTriviallyReMaterializable(instruction);
#else
    const bool is_repeatable = instructions_->isReMaterializable(instruction);
#endif
    return is_repeatable && !instruction.isConvergent() &&
           llvm::all_of(instruction.operands(), [&](const llvm::MachineOperand& operand) { return is_plain(operand); });
  }

  void add_effects(tool::MachineFacts& facts, const llvm::MachineInstr& instruction) {
    const tool::Family family = family_of(instruction);
    const bool has_assembly = instruction.isInlineAsm() && *instruction.getOperand(0).getSymbolName() != '\0';
    facts.traits.writes_state |= tool::unnamed_state_writes(family, has_assembly);
    facts.uses_inactive_lanes = facts.uses_inactive_lanes || family.is(Fact::inactive_lanes);
    for (const llvm::MachineOperand& operand : instruction.operands()) {
      if (operand.isReg() && operand.getReg().isPhysical()) {
        (operand.isDef() ? facts.traits.writes_state : facts.traits.reads_state) |=
            subject_->names->state_in(operand.getReg());
      }
    }
  }

  const Subject* subject_;
  const llvm::TargetInstrInfo* instructions_;
  llvm::TargetSchedModel model_;
  llvm::DenseMap<unsigned, tool::Family> families_;
};

}  // namespace

Program constrained(const Subject& subject, const Lowered& lowered, llvm::AAResults& aliases) {
  const Function& function = lowered.liveness->function();
  Describer describer{subject};
  tool::TraitsBuilder builder{function};
  for (const llvm::MachineInstr* instruction : lowered.instructions) builder.add(describer.facts_of(*instruction));
  std::vector<InstructionTraits> traits = std::move(builder).finish();

  RegionGraph graph{*subject.machine};
  std::vector<Dependence> dependences;
  const auto add_region = [&](Region region) {
    if (llvm::any_of(region,
                     [&](InstructionId id) { return describer.orders_region(*lowered.instructions[id.index]); })) {
      for (const InstructionId id : region) {
        InstructionTraits& own = traits[id.index];
        own.boundary = own.fixed_operands = true;
        own.recomputable = false;
      }
    } else if (region.size() > 1) {
      graph.add_dependences(lowered, region, aliases, dependences);
    }
  };
  for (const BlockId block : function.blocks()) {
    Region region = function.instructions(block);
    for (const InstructionId id : function.instructions(block)) {
      if (traits[id.index].boundary) add_region({std::exchange(region.first, {id.index + 1}), id});
    }
    add_region(region);
  }
  return Program{lowered.liveness, std::move(traits)}.with_dependences(dependences);
}

}  // namespace regbudget::plugin
