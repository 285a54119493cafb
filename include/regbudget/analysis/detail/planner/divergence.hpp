// Temporal divergence: the loops out of which a vector value may not be rematerialized.
//
// Idea: lanes leave a divergent loop in different iterations, and each keeps what it computed in its own last one.
// After the loop, an operand that the loop defines may hold something else: a scalar counter has the count of the
// slowest lane.
// Invariant: where a search gives up, the answer is the conservative one.
// Cost: a search goes through at most `reach` levels of the loop nest.
#pragma once

#include <regbudget/analysis/detail/planner/indices.hpp>
#include <regbudget/analysis/loops.hpp>

namespace regbudget::detail {

class TemporalDivergence {
 public:
  explicit TemporalDivergence(const ControlFlow& flow) : loops_(flow), back_edges_(flow.blocks().size()) {
    for (const Edge& edge : flow.edges()) {
      if (loops_.header(edge.to) == edge.to && (holds(edge.to, edge.from) || is_far(edge.to, edge.from)))
        ++back_edges_[edge.to];
    }
  }

  // The innermost loop around `def` that may also hold `writer`. Without a writer, any loop may.
  [[nodiscard]] Maybe<BlockId> shared_loop(BlockId def, Maybe<BlockId> writer) const {
    Maybe<BlockId> loop = loops_.header(def);
    if (!writer) return loop;
    if (!loops_.header(*writer)) return {};
    for (u32 level = 0; loop && level < reach; ++level, loop = loops_.parent(*loop)) {
      if (is_far(*loop, *writer) || holds(*loop, *writer)) break;
    }
    return loop;
  }

  [[nodiscard]] Maybe<BlockId> inner(Maybe<BlockId> a, Maybe<BlockId> b) const {
    return !a || (b && loops_.depth(*b) > loops_.depth(*a)) ? b : a;
  }

  // Loops merges the cycles that share a header. With several back edges, `to` might be outside an inner one.
  [[nodiscard]] bool stays_in(BlockId loop, BlockId from, BlockId to) const {
    return from == to || (back_edges_[loop] == 1 && holds(loop, to));
  }

 private:
  static constexpr u32 reach = 16;

  [[nodiscard]] bool is_far(BlockId loop, BlockId block) const {
    return loops_.depth(block) > loops_.depth(loop) + reach;
  }

  [[nodiscard]] bool holds(BlockId loop, BlockId block) const {
    if (is_far(loop, block)) return false;
    Maybe<BlockId> around = loops_.header(block);
    while (around && loops_.depth(*around) > loops_.depth(loop)) around = loops_.parent(*around);
    return around == loop;
  }

  Loops loops_;
  Table<BlockId, u32> back_edges_;
};

}  // namespace regbudget::detail
