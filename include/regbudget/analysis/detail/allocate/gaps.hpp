// Where moves may go in a program: before which instructions, and on which edges.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/assign/operands.hpp>
#include <regbudget/analysis/detail/file.hpp>
#include <regbudget/analysis/detail/two_graphs.hpp>
#include <regbudget/analysis/ir/program.hpp>
#include <vector>

namespace regbudget::detail {

constexpr TakenBy taker_of(File file) { return file == File::scalar ? TakenBy::wave : TakenBy::thread; }

// A phi, or a copy that becomes moves. A copy of half a register stays an instruction.
inline bool dissolves(const Function& function, InstructionId id) {
  return function.instruction(id).is_phi ||
         (function.instruction(id).is_copy &&
          moves_whole_registers(function, copy_input(function, id), copy_result(function, id)));
}

class Gaps {
 public:
  explicit Gaps(const Program& program)
      : function_(&program.function()), before_(program.traits().size()), ends_(function_->blocks().size()) {
    for (const BlockId block : function_->blocks()) find_in(block, program.traits());
    for (const Edge& edge : function_->control_flow().edges())
      ends_[edge.from.index].diverges |= edge.taken_by != TakenBy::both || ends_[edge.to.index].restores_exec;
  }

  [[nodiscard]] bool is_before(InstructionId id) const { return before_[id.index]; }
  // What follows the last gap of a block: its terminators, or all of it if it has no gap.
  [[nodiscard]] Region tail(BlockId block) const {
    return {ends_[block.index].tail, function_->instructions(block).last};
  }
  [[nodiscard]] bool has_gap(BlockId block) const { return tail(block).empty() || is_before(tail(block).first); }

  // True if the moves of phis in `file` get a block of their own on this edge.
  [[nodiscard]] bool splits(const Edge& edge, File file) const {
    const ControlFlow& flow = function_->control_flow();
    const Region target = function_->instructions(edge.to);
    // Threads that leave the wave never run a block on their edge.
    if (target.empty() || !function_->instruction(target.first).is_phi || !takes(taker_of(file), edge) ||
        (file == File::vector && ends_[edge.from.index].diverges))
      return false;
    if (ends_[edge.from.index].tail_writes || !has_gap(edge.from)) return true;
    // A back edge runs about as often as its block, and a block on it would cost a jump in each round.
    return edge.to > edge.from && flow.edges_from(edge.from).size() > 1 && flow.edges_to(edge.to).size() > 1;
  }

 private:
  struct Ends {
    InstructionId tail{};
    bool tail_writes = false;
    bool restores_exec = false;
    bool diverges = false;
  };

  // The moves of a copy stand right before the next instruction that stays, so the two have the same answer.
  void find_in(BlockId block, std::span<const InstructionTraits> traits) {
    const Region region = function_->instructions(block);
    Ends& ends = ends_[block.index];
    std::vector<InstructionId> staying;
    for (const InstructionId id : region) {
      if (!dissolves(*function_, id)) staying.push_back(id);
    }
    std::size_t body = staying.size();
    while (body > 0 && traits[staying[body - 1].index].boundary && !traits[staying[body - 1].index].call) --body;
    ends.restores_exec = !staying.empty() && traits[staying.front().index].attached;
    ends.tail = region.last;
    if (body < staying.size()) {
      std::size_t first = body;
      while (first > 0 && traits[staying[first].index].attached) --first;
      ends.tail = traits[staying[first].index].attached ? region.first : staying[first];
    }
    std::size_t next = 0;
    for (const InstructionId id : region) {
      before_[id.index] = next <= body && (next == staying.size() || !traits[staying[next].index].attached);
      next += next < staying.size() && staying[next] == id ? 1U : 0U;
      if (id >= ends.tail) ends.tail_writes |= std::ranges::any_of(function_->operands(id), &Operand::is_def);
    }
  }

  const Function* function_;
  std::vector<bool> before_;
  // By block.
  std::vector<Ends> ends_;
};

}  // namespace regbudget::detail
