// Blocks and the edges between them.
#pragma once

#include <cstdint>
#include <regbudget/analysis/detail/lists.hpp>
#include <regbudget/analysis/ir/ids.hpp>
#include <regbudget/base/result.hpp>
#include <span>
#include <string_view>

namespace regbudget {

/// Who takes an edge. A wave runs both sides of a divergent branch in turn, and each of its threads only one. ACO calls
/// the two graphs linear and logical.
enum class TakenBy : std::uint8_t {
  both,    ///< The wave and its threads.
  wave,    ///< Only the wave, so only SGPRs flow along it.
  thread,  ///< Only a thread, so only vector values flow along it.
};

/// The enumerator's name.
constexpr std::string_view name(TakenBy taker) {
  if (taker == TakenBy::both) return "both";
  return taker == TakenBy::wave ? "wave" : "thread";
}

/// A possible jump.
struct Edge {
  /// The block that jumps.
  BlockId from{};
  /// The block that it reaches.
  BlockId to{};
  /// How likely it is beside the other edges from that block. If all of those are 0, the likelihood is unknown.
  std::uint32_t weight = 0;
  /// `assign` and `allocate` heed this for a `Program`. The other analyses follow every edge, which is safe but may
  /// count more.
  TakenBy taken_by = TakenBy::both;

  friend constexpr bool operator==(const Edge&, const Edge&) = default;
};

class ControlFlow;

/// A graph of `blocks` blocks. Fails on an edge from or to no block. Any shape is allowed.
Result<ControlFlow> make_control_flow(std::uint32_t blocks, std::span<const Edge> edges);

/// A validated graph. Asking about a block that it lacks is a caller's bug.
class ControlFlow {
 public:
  /// The id of every block.
  [[nodiscard]] IdRange<BlockId> blocks() const { return {{0}, {out_.size()}}; }
  /// The edges that leave `block`, in the order given.
  [[nodiscard]] std::span<const Edge> edges_from(BlockId block) const { return out_[checked(block)]; }
  /// The edges that enter `block`, in the order given.
  [[nodiscard]] std::span<const Edge> edges_to(BlockId block) const { return in_[checked(block)]; }
  /// Every edge, by source block.
  [[nodiscard]] std::span<const Edge> edges() const { return out_.all(); }

 private:
  friend Result<ControlFlow> make_control_flow(std::uint32_t blocks, std::span<const Edge> edges);

  [[nodiscard]] std::uint32_t checked(BlockId block) const {
    if (block.index >= out_.size()) detail::fail("no such block");
    return block.index;
  }

  detail::Lists<Edge> out_;
  detail::Lists<Edge> in_;
};

inline Result<ControlFlow> make_control_flow(std::uint32_t blocks, std::span<const Edge> edges) {
  for (const Edge& edge : edges) {
    if (edge.from.index >= blocks || edge.to.index >= blocks)
      return Error{ErrorCode::unknown_block, "edge", edge.from.index};
  }
  const auto same = [](const Edge& edge) { return edge; };
  ControlFlow flow;
  flow.out_ = {blocks, edges, [](const Edge& edge) { return edge.from.index; }, same};
  flow.in_ = {blocks, edges, [](const Edge& edge) { return edge.to.index; }, same};
  return flow;
}

}  // namespace regbudget
