// How often each block runs, where nobody measured it.
#pragma once

#include <regbudget/analysis/loops.hpp>
#include <span>
#include <vector>

namespace regbudget {

/// The largest frequency or cost that the library takes, so that no sum or product of them overflows.
inline constexpr double max_frequency = 1e100;

namespace detail {

constexpr bool is_frequency(double value) { return value >= 0 && value <= max_frequency; }

[[nodiscard]] inline Maybe<Error> check_frequencies(const ControlFlow& flow, std::span<const double> frequencies) {
  if (frequencies.size() != flow.blocks().size()) return Error{ErrorCode::wrong_size, "frequencies"};
  for (const BlockId block : flow.blocks()) {
    if (!is_frequency(frequencies[block.index])) return Error{ErrorCode::bad_frequency, "frequency", block.index};
  }
  return {};
}

// Pushes one unit of flow through each loop, inner ones first, to learn how often it repeats.
class FrequencyEstimate {
 public:
  explicit FrequencyEstimate(const ControlFlow& flow)
      : flow_(&flow),
        loops_(flow),
        traversal_(flow),
        repeats_(flow.blocks().size(), 1),
        mass_(repeats_.size()),
        members_(repeats_.size()) {
    for (const BlockId block : traversal_.reverse_postorder) {
      if (loops_.depth(block) > deepest) continue;
      for (Maybe<BlockId> loop = loops_.header(block); loop; loop = loops_.parent(*loop))
        members_[loop->index].push_back(block);
    }
  }

  std::vector<double> solve() && {
    for (u32 i = size_of(traversal_.preorder); i-- > 0;) {
      const BlockId header = traversal_.preorder[i];
      if (members_[header.index].empty()) continue;
      repeats_[header.index] = 1 / greater(1 - spread(header, members_[header.index]), 1 / most_repeats);
    }
    if (!mass_.empty()) spread({0}, traversal_.reverse_postorder);
    return std::move(mass_);
  }

 private:
  // An endless loop counts as this many rounds, and an unweighted branch stays in its loop 31 times out of 32.
  static constexpr double most_repeats = 4096;
  static constexpr double stay_weight = 31;
  // Loops nested deeper count as running once, which keeps the work linear.
  static constexpr u32 deepest = 64;

  [[nodiscard]] double weight(const Edge& edge, bool weighted) const {
    if (weighted) return edge.weight;
    const bool repeats_outer = traversal_.descends(edge.from, edge.to) && loops_.header(edge.from) != edge.to;
    return loops_.depth(edge.to) < loops_.depth(edge.from) || repeats_outer ? 1 : stay_weight;
  }

  // Returns the flow that comes back to `start`.
  double spread(BlockId start, const std::vector<BlockId>& blocks) {
    for (const BlockId block : blocks) mass_[block.index] = block == start ? 1 : 0;
    double returned = 0;
    for (const BlockId block : blocks) {
      const double mass = mass_[block.index] = lesser(mass_[block.index] * repeats_[block.index], max_frequency);
      const std::span<const Edge> edges = flow_->edges_from(block);
      const bool weighted = std::any_of(edges.begin(), edges.end(), [](const Edge& edge) { return edge.weight != 0; });
      double total = 0;
      for (const Edge& edge : edges) total += weight(edge, weighted);
      for (const Edge& edge : edges) {
        const double share = mass * weight(edge, weighted) / total;
        if (edge.to == start) returned += share;
        if (!traversal_.descends(block, edge.to)) mass_[edge.to.index] += share;
      }
    }
    return returned;
  }

  const ControlFlow* flow_;
  Loops loops_;
  Traversal traversal_;
  std::vector<double> repeats_;
  std::vector<double> mass_;
  std::vector<std::vector<BlockId>> members_;
};

}  // namespace detail

/// Runs of each block for one call of the function, from the loops and the edges' weights. An unreachable block gets 0.
/// A loop with several entries is only approximated.
inline std::vector<double> estimate_frequencies(const ControlFlow& flow) {
  return detail::FrequencyEstimate{flow}.solve();
}

}  // namespace regbudget
