// The edges of machine code, each with the edge of the program that it is, or is half of.
#pragma once

#include <regbudget/analysis/fault_code.hpp>
#include <regbudget/analysis/machine_code.hpp>
#include <vector>

namespace regbudget::detail::checker {

struct CodeEdge {
  BlockId from{};
  BlockId to{};
  Edge given{};

  [[nodiscard]] constexpr bool carries(bool is_scalar) const {
    return given.taken_by != (is_scalar ? TakenBy::thread : TakenBy::wave);
  }
};

struct Graph {
  Graph(const ControlFlow& flow, std::span<const MachineBlock> blocks)
      : leaving(blocks.size()), entering(blocks.size()) {
    if (blocks.size() < flow.blocks().size()) wrong = BlockId{size_of(blocks)};
    for (const BlockId block : wrong ? IdRange<BlockId>{} : flow.blocks()) {
      const std::span<const Edge> edges = flow.edges_from(block);
      if (edges.size() != blocks[block.index].successors.size()) wrong = block;
      for (std::size_t number = 0; number < edges.size() && !wrong; ++number) {
        const BlockId next = blocks[block.index].successors[number];
        const bool splits = !flow.blocks().contains(next) && next.index < blocks.size() &&
                            entering[next.index].empty() &&
                            blocks[next.index].successors == std::vector{edges[number].to};
        if (splits || next == edges[number].to) add({block, next, edges[number]});
        if (splits) add({next, edges[number].to, edges[number]});
        if (!splits && next != edges[number].to) wrong = block;
      }
    }
    for (u32 index = flow.blocks().size(); index < blocks.size() && !wrong; ++index) {
      if (entering[index].empty()) wrong = BlockId{index};
    }
  }

  void add(const CodeEdge& edge) {
    leaving[edge.from.index].push_back(edge);
    entering[edge.to.index].push_back(edge);
  }

  // By block.
  std::vector<std::vector<CodeEdge>> leaving;
  std::vector<std::vector<CodeEdge>> entering;
  // A block whose successors are not right.
  Maybe<BlockId> wrong;
};

}  // namespace regbudget::detail::checker
