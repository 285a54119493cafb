#pragma once

#include <regbudget/analysis/detail/lists.hpp>
#include <vector>

namespace regbudget::detail {

// Dinic's method on an undirected graph, without recursion.
class MaxFlow {
 public:
  explicit MaxFlow(u32 nodes) : first_(nodes, none) {}

  void connect(u32 a, u32 b, double capacity) {
    add_arc(a, b, capacity);
    add_arc(b, a, capacity);
  }

  void solve(u32 source, u32 sink) {
    for (find_levels(source); reached(sink); find_levels(source)) saturate_paths(source, sink);
  }

  // After `solve`: true on the source's side of a minimum cut.
  [[nodiscard]] bool reached(u32 node) const { return levels_[node] != none; }

 private:
  struct Arc {
    u32 to;
    u32 next;
    double room;
  };

  void add_arc(u32 from, u32 to, double capacity) {
    arcs_.push_back({to, first_[from], capacity});
    first_[from] = size_of(arcs_) - 1;
  }

  void find_levels(u32 source) {
    levels_.assign(first_.size(), none);
    levels_[source] = 0;
    std::vector<u32> queue{source};
    for (u32 head = 0; head < queue.size(); ++head) {
      for (u32 arc = first_[queue[head]]; arc != none; arc = arcs_[arc].next) {
        if (arcs_[arc].room <= 0 || reached(arcs_[arc].to)) continue;
        levels_[arcs_[arc].to] = levels_[queue[head]] + 1;
        queue.push_back(arcs_[arc].to);
      }
    }
  }

  void saturate_paths(u32 source, u32 sink) {
    std::vector<u32> untried = first_;
    std::vector<u32> path;
    while (true) {
      const u32 node = path.empty() ? source : arcs_[path.back()].to;
      u32& arc = untried[node];
      if (node == sink) {
        push_along(path);
        path.clear();
      } else if (arc == none) {
        if (path.empty()) return;
        levels_[node] = none;
        path.pop_back();
      } else if (arcs_[arc].room > 0 && levels_[arcs_[arc].to] == levels_[node] + 1) {
        path.push_back(arc);
      } else {
        arc = arcs_[arc].next;
      }
    }
  }

  // The narrowest arc drops to exactly 0, so rounding cannot keep the search going.
  void push_along(const std::vector<u32>& path) {
    double flow = arcs_[path.front()].room;
    for (const u32 arc : path) flow = lesser(flow, arcs_[arc].room);
    for (const u32 arc : path) {
      arcs_[arc].room -= flow;
      arcs_[arc ^ 1].room += flow;
    }
  }

  std::vector<u32> first_;
  std::vector<Arc> arcs_;
  std::vector<u32> levels_;
};

}  // namespace regbudget::detail
