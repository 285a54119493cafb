// Writes the machine code of a lowered function, from the places and the moves of its two files.
#pragma once

#include <regbudget/analysis/detail/allocate/file_allocator.hpp>
#include <regbudget/analysis/ir/program.hpp>
#include <vector>

namespace regbudget::detail {

class Emitter {
 public:
  Emitter(const Program& program, const FileTask& task, FileAllocator& scalars, FileAllocator& vectors)
      : source_(&program.function()), task_(&task), files_{&scalars, &vectors} {}

  MachineCode run() && {
    const Function& function = task_->function();
    code_.blocks.resize(source_->blocks().size());
    for (const Edge& edge : source_->control_flow().edges())
      code_.blocks[edge.from.index].successors.push_back(edge.to);
    for (const BlockId block : function.blocks()) add_block(block);
    for (const ValueId id : function.values()) {
      if (function.value(id).argument) code_.arguments.push_back({task_->lowered->holds[id.index], place(use(id), 0)});
    }
    std::ranges::sort(code_.arguments, {}, &ArgumentPlace::value);
    return std::move(code_);
  }

 private:
  [[nodiscard]] MachinePlace place(const Operand& operand, ProgPoint point) const {
    return files_[static_cast<u8>(file_of(task_->function().value(operand.value).kind))]->place(operand, point);
  }

  void add_block(BlockId block) {
    const LoweredBlock& lowered = task_->lowered->blocks[block.index];
    const Region region = task_->function().instructions(block);
    std::vector<MachineStep> steps;
    steps.reserve(region.size());
    for (const InstructionId id : region) {
      add_moves(id, /*is_copy=*/false, steps);
      add_moves(id, /*is_copy=*/true, steps);
      add_instruction(id, steps);
    }
    for (const MachineStep& step : steps) {
      if (step.kind == StepKind::instruction) continue;
      const bool is_memory = step.from.kind == PlaceKind::scratch || step.to.kind == PlaceKind::scratch;
      (is_memory ? code_.added.scratch_accesses : code_.added.moves) += lowered.frequency;
    }
    MachineBlock& source = code_.blocks[lowered.source.index];
    if (!lowered.edge) {
      source.steps = std::move(steps);
    } else if (!steps.empty()) {
      const BlockId to = std::exchange(source.successors[*lowered.edge], {size_of(code_.blocks)});
      code_.blocks.push_back({{to}, std::move(steps)});
    }
  }

  void add_moves(InstructionId id, bool is_copy, std::vector<MachineStep>& steps) {
    for (const u32 file : {0U, 1U}) {
      std::vector<MoveGroup>& groups = files_[file]->moves;
      if (next_[file] == groups.size() || groups[next_[file]].instruction != id ||
          groups[next_[file]].is_copy != is_copy)
        continue;
      for (MachineStep& step : groups[next_[file]++].steps) {
        for (MachinePlace* end : {&step.from, &step.to}) {
          const u32 lanes = task_->target->wave_size();
          if (end->kind == PlaceKind::lane)
            *end = {PlaceKind::lane, files_[1]->lane_vgpr(end->first / lanes), end->first % lanes};
        }
        steps.push_back(std::move(step));
      }
    }
  }

  void add_instruction(InstructionId id, std::vector<MachineStep>& steps) const {
    const LoweredInstruction& instruction = (*task_)[id];
    const std::span<const Operand> operands = task_->function().operands(id);
    const ProgPoint point = task_->reads(id);
    if (instruction.opcode == Opcode::instruction) {
      std::vector<MachinePlace>& places = steps.emplace_back().operands;
      steps.back().origin = instruction.origin;
      places.resize(source_->operands(instruction.origin).size());
      for (u32 number = 0; number < places.size(); ++number) places[number] = place(operands[number], point);
    }
    if (instruction.opcode == Opcode::transfer && !files_[0]->is_idle(id) && !files_[1]->is_idle(id))
      steps.push_back({.kind = StepKind::move, .from = place(operands[1], point), .to = place(operands[0], point)});
  }

  const Function* source_;
  const FileTask* task_;
  // By file, its allocator and the next of its groups of moves.
  std::array<FileAllocator*, 2> files_;
  std::array<std::size_t, 2> next_{};
  MachineCode code_;
};

}  // namespace regbudget::detail
