#pragma once

#include <array>
#include <map>
#include <regbudget/analysis/detail/max_flow.hpp>
#include <vector>

namespace regbudget::detail {

// Gives each node the side 0 or 1 at the least cost. A node with at most two neighbours can be folded into them
// exactly, which dissolves structured control flow in linear time. A maximum flow decides what is left.
class MinCut {
 public:
  explicit MinCut(u32 nodes) : bias_(nodes), neighbours_(nodes) {}

  // Costs `cost` unless `node` is on `side`.
  void prefer(u32 node, bool side, double cost) { bias_[node] += side ? -cost : cost; }

  // Costs `cost` unless both are on one side.
  void join(u32 a, u32 b, double cost) {
    if (a == b || cost <= 0) return;
    neighbours_[a][b] += cost;
    neighbours_[b][a] += cost;
  }

  std::vector<bool> solve() && {
    std::vector<bool> folded(bias_.size());
    std::vector<Fold> folds;
    std::vector<u32> pending;
    for (u32 start = 0; start < bias_.size(); ++start) {
      for (pending.push_back(start); !pending.empty();) {
        const u32 node = pending.back();
        pending.pop_back();
        if (folded[node] || neighbours_[node].size() > 2) continue;
        folded[node] = true;
        folds.push_back(fold(node));
        pending.insert(pending.end(), folds.back().ends.begin(), folds.back().ends.end());
      }
    }
    std::vector<bool> sides = cut_the_rest(folded);
    for (; !folds.empty(); folds.pop_back()) {
      const Fold& step = folds.back();
      const auto pull = [&](u32 i) { return sides[step.ends[i]] ? -step.costs[i] : step.costs[i]; };
      sides[step.node] = bias_[step.node] + (pull(0) + pull(1)) < 0;
    }
    return sides;
  }

 private:
  // A missing neighbour is the node itself, at no cost.
  struct Fold {
    u32 node;
    std::array<u32, 2> ends;
    std::array<double, 2> costs;
  };

  Fold fold(u32 node) {
    Fold step{node, {node, node}, {0, 0}};
    u32 count = 0;
    for (const auto& [other, cost] : neighbours_[node]) {
      neighbours_[other].erase(node);
      step.ends[count] = other;
      step.costs[count++] = cost;
    }
    neighbours_[node].clear();
    // What the node pays at best when only one neighbour, or both, are against its own preference.
    const bool side = bias_[node] < 0;
    const double wish = side ? -bias_[node] : bias_[node];
    const auto [a, b] = step.costs;
    const double only_a = lesser(a, wish + b);
    const double only_b = lesser(b, wish + a);
    const double both = lesser(a + b, wish);
    const double coupling = (lesser(only_a, only_b) + (greater(only_a, only_b) - both)) / 2;
    if (count > 0) prefer(step.ends[0], side, only_a - coupling);
    if (count > 1) {
      prefer(step.ends[1], side, only_b - coupling);
      join(step.ends[0], step.ends[1], coupling);
    }
    return step;
  }

  [[nodiscard]] std::vector<bool> cut_the_rest(const std::vector<bool>& folded) const {
    const u32 side0 = size_of(bias_);
    const u32 side1 = side0 + 1;
    MaxFlow flow{side1 + 1};
    for (u32 node = 0; node < side0; ++node) {
      if (folded[node]) continue;
      flow.connect(node, bias_[node] < 0 ? side1 : side0, greater(bias_[node], -bias_[node]));
      for (const auto& [other, cost] : neighbours_[node]) {
        if (other < node) flow.connect(node, other, cost);
      }
    }
    flow.solve(side1, side0);
    std::vector<bool> sides(side0);
    for (u32 node = 0; node < side0; ++node) sides[node] = flow.reached(node);
    return sides;
  }

  // How much more side 1 costs than side 0.
  std::vector<double> bias_;
  std::vector<std::map<u32, double>> neighbours_;
};

}  // namespace regbudget::detail
