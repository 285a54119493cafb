// A graph of which values each value is computed from, with the two searches that roles need. Both take linear time.
#pragma once

#include <cstdint>
#include <regbudget/detail/arithmetic.hpp>
#include <vector>

namespace regbudget::detail {

class ValueFlow {
 public:
  explicit ValueFlow(u32 nodes) : first_(nodes, end) {}

  [[nodiscard]] u32 size() const { return static_cast<u32>(first_.size()); }

  u32 add_node() {
    first_.push_back(end);
    return size() - 1;
  }

  void add_source(u32 node, u32 source) {
    links_.push_back({source, first_[node]});
    first_[node] = static_cast<u32>(links_.size()) - 1;
  }

  // The `pending` nodes, and all that they are computed from.
  [[nodiscard]] std::vector<bool> with_sources(std::vector<u32> pending) const {
    std::vector<bool> found(size());
    while (!pending.empty()) {
      const u32 node = pending.back();
      pending.pop_back();
      if (found[node]) continue;
      found[node] = true;
      for (u32 link = first_[node]; link != end; link = links_[link].next) pending.push_back(links_[link].source);
    }
    return found;
  }

  // The nodes that share a cycle with one of `anchors`, none of which may be its own source.
  [[nodiscard]] std::vector<bool> on_cycles_with(const std::vector<u32>& anchors) const {
    const std::vector<u32> component = components(anchors);
    std::vector<u32> members(size());
    for (const u32 root : component) {
      if (root != end) ++members[root];
    }
    std::vector<bool> is_anchored(size());
    for (const u32 anchor : anchors) is_anchored[component[anchor]] = members[component[anchor]] > 1;
    std::vector<bool> found(size());
    for (u32 node = 0; node < size(); ++node) found[node] = component[node] != end && is_anchored[component[node]];
    return found;
  }

 private:
  static constexpr u32 end = u32_max;

  struct Link {
    u32 source;
    u32 next;
  };

  // Tarjan's method. Each node that `starts` lead to gets the root of its strongly connected component.
  [[nodiscard]] std::vector<u32> components(const std::vector<u32>& starts) const {
    std::vector<u32> component(size(), end);
    std::vector<u32> order(size(), end);
    std::vector<u32> lowest(size());
    std::vector<u32> cursor = first_;
    std::vector<u32> path;
    std::vector<u32> open;
    u32 visits = 0;
    const auto enter = [&](u32 node) {
      order[node] = lowest[node] = visits++;
      path.push_back(node);
      open.push_back(node);
    };
    for (const u32 start : starts) {
      if (order[start] == end) enter(start);
      while (!path.empty()) {
        const u32 node = path.back();
        if (cursor[node] == end) {
          for (; lowest[node] == order[node] && component[node] == end; open.pop_back()) component[open.back()] = node;
          path.pop_back();
        } else if (const Link link = links_[cursor[node]]; order[link.source] == end) {
          enter(link.source);
        } else {
          if (component[link.source] == end) lowest[node] = lesser(lowest[node], lowest[link.source]);
          cursor[node] = link.next;
        }
      }
    }
    return component;
  }

  std::vector<u32> first_;
  std::vector<Link> links_;
};

}  // namespace regbudget::detail
