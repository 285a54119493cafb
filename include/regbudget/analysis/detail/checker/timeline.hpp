// Machine code and its program in one order: each step, and between them the instructions that the code leaves out.
#pragma once

#include <regbudget/analysis/detail/checker/operand_rules.hpp>
#include <regbudget/analysis/ir/program.hpp>
#include <vector>

namespace regbudget::detail::checker {

using Time = u32;

// A phi, or a copy of whole registers. The code has moves for it, or nothing.
inline bool is_move(const Function& function, InstructionId id) {
  if (!function.instruction(id).is_copy) return function.instruction(id).is_phi;
  const Operand& result = copy_result(function, id);
  const Operand& input = copy_input(function, id);
  bool is_whole = result.parts.mask >> base_half(result) == input.parts.mask >> base_half(input);
  each_half(result.parts.mask, [&](u32 half) {
    is_whole = is_whole &&
               ((half ^ 1) >= function.value(result.value).bits / 16 || ((result.parts.mask >> (half ^ 1)) & 1) != 0);
  });
  return is_whole;
}

constexpr bool is_repeatable(const InstructionTraits& traits) {
  return traits.recomputable && traits.writes_state == 0;
}

// A block's first event has neither a step nor an instruction, and stands for all its phis.
struct Event {
  BlockId block{};
  // What the code does.
  const MachineStep* step = nullptr;
  // What the program does. It is absent for a move and for a repeat.
  Maybe<InstructionId> instruction{};
};

class Timeline {
 public:
  Timeline(const Program& program, std::span<const MachineBlock> blocks) : program_(&program) {
    for (u32 index = 0; index < blocks.size() && !fault; ++index) {
      starts.push_back(size_of(events));
      events.push_back({{index}});
      add({index}, blocks[index].steps);
    }
    starts.push_back(size_of(events));
  }

  std::vector<Event> events;
  // By block, and then the end.
  std::vector<Time> starts;
  Maybe<CodeFault> fault;

 private:
  [[nodiscard]] const InstructionTraits& traits(InstructionId id) const { return program_->traits()[id.index]; }

  // The first of the branches and the like that end a block.
  [[nodiscard]] InstructionId first_terminator(Region region) const {
    InstructionId first = region.last;
    for (InstructionId id = region.last; id.index-- > region.first.index;) {
      if (is_move(program_->function(), id)) continue;
      if (!traits(id).boundary || traits(id).call) break;
      first = id;
    }
    return first;
  }

  void add(BlockId block, std::span<const MachineStep> steps) {
    const Function& function = program_->function();
    Region rest = function.blocks().contains(block) ? function.instructions(block) : Region{};
    const InstructionId terminator = first_terminator(rest);
    // The next instruction that the code cannot leave out.
    InstructionId due = rest.first;
    const auto pass_to = [&](InstructionId stop) {
      for (; rest.first < stop; ++rest.first.index) {
        if (!function.instruction(rest.first).is_phi) events.push_back({block, nullptr, rest.first});
      }
    };
    const auto find_due = [&] {
      due = greater(due, rest.first);
      while (due < rest.last && (is_move(function, due) || is_repeatable(traits(due)))) ++due.index;
    };
    bool follows_added_step = false;
    for (u32 index = 0; index < steps.size() && !fault; ++index) {
      const MachineStep& step = steps[index];
      find_due();
      const bool runs = step.kind == StepKind::instruction;
      const bool is_original = runs && rest.contains(step.origin) && step.origin <= due;
      if (runs && (!function.instructions().contains(step.origin) || is_move(function, step.origin) ||
                   (!is_original && !is_repeatable(traits(step.origin))))) {
        fault = CodeFault{FaultCode::wrong_order, block, index};
      } else if (is_original ? follows_added_step && traits(step.origin).attached : rest.first > terminator) {
        fault = CodeFault{FaultCode::misplaced_move, block, is_original ? index - 1 : index};
      }
      if (is_original) {
        pass_to(step.origin);
        ++rest.first.index;
      }
      events.push_back({block, &step, is_original ? step.origin : Maybe<InstructionId>{}});
      follows_added_step = !is_original;
    }
    find_due();
    if (due < rest.last && !fault) fault = CodeFault{FaultCode::wrong_order, block};
    pass_to(rest.last);
  }

  const Program* program_;
};

}  // namespace regbudget::detail::checker
