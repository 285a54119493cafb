#pragma once

#include <algorithm>
#include <regbudget/analysis/ir/control_flow.hpp>
#include <vector>

namespace regbudget::detail {

// A depth-first search from the entry, and then from each block that it did not reach.
struct Traversal {
  std::vector<BlockId> preorder;
  std::vector<BlockId> reverse_postorder;
  // For each block, its place in `preorder`, and the place after its last descendant.
  std::vector<u32> first;
  std::vector<u32> last;

  explicit Traversal(const ControlFlow& flow) : first(flow.blocks().size(), none), last(first.size()) {
    struct Frame {
      BlockId block;
      u32 next_edge;
    };
    std::vector<Frame> stack;
    const auto enter = [&](BlockId block) {
      if (first[block.index] != none) return;
      first[block.index] = size_of(preorder);
      preorder.push_back(block);
      stack.push_back({block, 0});
    };
    for (const BlockId root : flow.blocks()) {
      enter(root);
      while (!stack.empty()) {
        Frame& frame = stack.back();
        if (const auto edges = flow.edges_from(frame.block); frame.next_edge < edges.size()) {
          enter(edges[frame.next_edge++].to);
          continue;
        }
        last[frame.block.index] = size_of(preorder);
        reverse_postorder.push_back(frame.block);
        stack.pop_back();
      }
    }
    std::reverse(reverse_postorder.begin(), reverse_postorder.end());
  }

  [[nodiscard]] bool descends(BlockId block, BlockId ancestor) const {
    return first[ancestor.index] <= first[block.index] && first[block.index] < last[ancestor.index];
  }
};

// A number for each block that no edge lowers: that of its strongly connected component, in topological order.
inline std::vector<u32> component_order(const ControlFlow& flow, const Traversal& traversal) {
  std::vector<u32> order(flow.blocks().size(), none);
  std::vector<BlockId> pending;
  u32 count = 0;
  for (const BlockId root : traversal.reverse_postorder) {
    for (pending.push_back(root); !pending.empty();) {
      const BlockId block = pending.back();
      pending.pop_back();
      if (order[block.index] != none) continue;
      order[block.index] = count;
      for (const Edge& edge : flow.edges_to(block)) pending.push_back(edge.from);
    }
    ++count;
  }
  return order;
}

}  // namespace regbudget::detail
