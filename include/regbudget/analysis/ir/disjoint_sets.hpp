// Union-find over dense numbers, with path halving.
#pragma once

#include <cstdint>
#include <vector>

namespace regbudget {

/// Sets of the numbers below `size()`, which can be merged. Passing any other number is undefined.
class DisjointSets {
 public:
  /// Each of `count` numbers begins in a set of its own.
  explicit DisjointSets(std::uint32_t count = 0) : parents_(count) {
    for (std::uint32_t item = 0; item < count; ++item) parents_[item] = item;
  }

  /// How many numbers there are.
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(parents_.size()); }

  /// Adds the next number in a set of its own, and returns it.
  std::uint32_t add() { return parents_.emplace_back(size()); }

  /// The representative of the set that holds `item`.
  std::uint32_t find(std::uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  /// Joins two sets. That of `into` keeps its representative.
  void merge(std::uint32_t item, std::uint32_t into) { parents_[find(item)] = find(into); }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace regbudget
