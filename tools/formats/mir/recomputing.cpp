#include "formats/mir/recomputing.hpp"

namespace regbudget::tool::mir {
namespace {

class Recomputer {
 public:
  Recomputer(const Program& program, MachineFunction& machine)
      : program_(&program),
        machine_(&machine),
        lives_longer_(machine.values.size()),
        is_removed_(machine.values.size()) {
    for (const BodyLine& line : machine.lines) {
      if (line.starts_instruction()) originals_.push_back(&line);
    }
  }

  void apply() && {
    // The copies come first, while their originals are as they were written.
    const Function& function = program_->function();
    std::vector<BodyLine> edited;
    std::vector<bool> is_kept(originals_.size());
    for (const InstructionId id : function.instructions()) {
      const Origin origin = *program_->origin(id);
      const BodyLine& original = *originals_[origin.instruction.index];
      edited.push_back(origin.is_copy ? copy_of(original, *originals_[origin.position.index]) : original);
      is_reordered_ |= id.index > 0 && origin.position < program_->origin(InstructionId{id.index - 1})->position;
      if (!origin.is_copy) is_kept[origin.instruction.index] = true;
    }
    for (const InstructionId id : function.instructions()) {
      if (!edited[id.index].opens_bundle) rename(edited[id.index], function.operands(id));
    }
    lay_out(edited, is_kept);
    forget_stale_liveness();
  }

 private:
  BodyLine copy_of(const BodyLine& original, const BodyLine& position) {
    BodyLine copy = machine_->duplicate(original);
    copy.number = position.number;
    for (MachineOperand& operand : machine_->operands(copy)) {
      // A debug number must name one instruction.
      if (operand.name.starts_with("debug-instr-number")) operand.state = MachineOperand::State::dropped;
      if (operand.is_virtual()) lives_longer_[operand.value] = true;
    }
    return copy;
  }

  void rename(const BodyLine& line, std::span<const Operand> renamed) {
    const Operand* next = renamed.data();
    for (MachineOperand& operand : machine_->operands(line)) {
      if (!operand.is_virtual()) continue;
      // The flag belongs to the first definition of a tuple's parts, which may now be another.
      if (operand.is_def && !operand.subregister.empty() && operand.undef != next->undef)
        operand.change().undef = next->undef;
      const std::uint32_t value = next++->value.index;
      if (value == operand.value) continue;
      operand.change().value = value;
      operand.name = machine_->values[value].name;
      operand.register_class = operand.is_def ? machine_->values[value].register_class : "";
    }
  }

  // Debug instructions and comments stay where they are.
  void lay_out(const std::vector<BodyLine>& edited, const std::vector<bool>& is_kept) {
    std::vector<BodyLine> lines;
    lines.reserve(machine_->lines.size() + edited.size() - std::min(edited.size(), originals_.size()));
    InstructionId position;
    InstructionId next;
    for (const BodyLine& line : machine_->lines) {
      if (!line.starts_instruction()) {
        lines.push_back(line);
        continue;
      }
      for (; next.index < edited.size() && program_->origin(next)->position <= position; ++next.index)
        lines.push_back(edited[next.index]);
      if (is_kept[position.index++]) continue;
      const MachineOperand& result = machine_->operands(line).front();
      is_removed_[result.value] = true;
      lines.push_back(
          {machine_->keep(fmt::format("{}; %{} is recomputed where it is used", line.indent(), result.name))});
    }
    machine_->lines = std::move(lines);
  }

  void forget_stale_liveness() {
    for (const BodyLine& line : machine_->lines) {
      for (MachineOperand& operand : machine_->operands(line)) {
        if (operand.killed && is_reordered_) operand.change().killed = false;
        if (operand.value == none) continue;
        // A last use may no longer be the last.
        if (operand.killed && lives_longer_[program_->origin(ValueId{operand.value})->index])
          operand.change().killed = false;
        if (!line.is_code() && is_removed_[operand.value]) {
          operand = {.whole = operand.whole, .name = "noreg", .sort = MachineOperand::Sort::physical_register};
          operand.change();
        }
      }
    }
  }

  const Program* program_;
  MachineFunction* machine_;
  // The line of each instruction that the function had.
  std::vector<const BodyLine*> originals_;
  bool is_reordered_ = false;
  // By value.
  std::vector<bool> lives_longer_;
  std::vector<bool> is_removed_;
};

}  // namespace

void name_new_values(const Program& program, MachineFunction& machine) {
  const IdRange<ValueId> added{{size_of(machine.values)}, program.function().values().last};
  std::uint64_t number = added.empty() ? 0 : machine.unused_number();
  for (const ValueId id : added) {
    const VirtualRegister original = machine.values[program.origin(id)->index];
    machine.values.push_back({machine.keep(std::to_string(number++)), original.register_class, original.line});
  }
}

void apply_recomputation(const Program& program, MachineFunction& machine) {
  name_new_values(program, machine);
  Recomputer{program, machine}.apply();
}

}  // namespace regbudget::tool::mir
