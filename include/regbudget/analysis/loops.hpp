// Which loops a block is in.
#pragma once

#include <cstdint>
#include <regbudget/analysis/detail/traversal.hpp>
#include <regbudget/analysis/ir/control_flow.hpp>
#include <regbudget/analysis/ir/disjoint_sets.hpp>
#include <regbudget/base/maybe.hpp>
#include <vector>

namespace regbudget {

/// The loop nest of a graph. A loop with several entries counts too, headed by the one that a depth-first search
/// reaches first.
class Loops {
 public:
  Loops() = default;

  // Havlak's method: inner loops first, each collapsed into its header.
  /// Finds the loops of `flow`.
  explicit Loops(const ControlFlow& flow) : nodes_(flow.blocks().size()) {
    const detail::Traversal traversal{flow};
    DisjointSets collapsed{flow.blocks().size()};
    std::vector<std::vector<BlockId>> side_entries(nodes_.size());
    std::vector<BlockId> pending;
    for (auto header = traversal.preorder.rbegin(); header != traversal.preorder.rend(); ++header) {
      for (const Edge& edge : flow.edges_to(*header)) {
        if (traversal.descends(edge.from, *header)) pending.push_back(edge.from);
      }
      nodes_[header->index].is_header = !pending.empty();
      while (!pending.empty()) {
        const BlockId block{collapsed.find(pending.back().index)};
        pending.pop_back();
        if (block == *header) continue;
        if (!traversal.descends(block, *header)) {
          side_entries[header->index].push_back(block);
          continue;
        }
        collapsed.merge(block.index, header->index);
        nodes_[block.index].outer = *header;
        for (const Edge& edge : flow.edges_to(block)) pending.push_back(edge.from);
        pending.insert(pending.end(), side_entries[block.index].begin(), side_entries[block.index].end());
        side_entries[block.index] = std::vector<BlockId>{};
      }
    }
    for (const BlockId block : traversal.preorder) {
      Node& node = nodes_[block.index];
      node.depth = (node.outer ? depth(*node.outer) : 0) + (node.is_header ? 1 : 0);
    }
  }

  /// The header of the innermost loop that holds `block`.
  [[nodiscard]] Maybe<BlockId> header(BlockId block) const { return node(block).is_header ? block : node(block).outer; }
  /// The header of the next loop out from the one that `loop_header` heads.
  [[nodiscard]] Maybe<BlockId> parent(BlockId loop_header) const { return node(loop_header).outer; }
  /// How many loops hold `block`.
  [[nodiscard]] std::uint32_t depth(BlockId block) const { return node(block).depth; }

 private:
  struct Node {
    Maybe<BlockId> outer;
    std::uint32_t depth = 0;
    bool is_header = false;
  };

  [[nodiscard]] const Node& node(BlockId block) const {
    if (block.index >= nodes_.size()) detail::fail("no such block");
    return nodes_[block.index];
  }

  std::vector<Node> nodes_;
};

}  // namespace regbudget
