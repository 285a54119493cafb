// A number for each instruction, with the least of a range and an addition to a range.
//
// Idea: a binary tree over the instructions, walked up from both ends of the range. An addition stays at the nodes that
// cover the range, and is never pushed down.
// Invariant: a node's `least` counts what was added at it and below it, but not above.
// Cost: linear to build, and logarithmic for each call.
#pragma once

#include <bit>
#include <regbudget/analysis/detail/table.hpp>
#include <vector>

namespace regbudget::detail {

class RangeMin {
 public:
  RangeMin() = default;

  explicit RangeMin(const std::vector<int>& numbers)
      : leaves_(std::bit_ceil(size_of(numbers))), nodes_(2 * u64{leaves_}) {
    for (u32 i = 0; i < numbers.size(); ++i) nodes_[leaves_ + i].least = numbers[i];
    for (u32 node = leaves_; node-- > 1;) refresh(node);
  }

  // Here and in `add`, `insts` must not be empty.
  template <class AnyId>
  [[nodiscard]] int least(IdRange<AnyId> insts) const {
    u32 left = leaves_ + insts.first.index;
    u32 right = leaves_ + insts.last.index - 1;
    int on_left = nodes_[left].least;
    int on_right = nodes_[right].least;
    for (; left > 1; left /= 2, right /= 2) {
      const bool apart = left / 2 != right / 2;
      if (apart && left % 2 == 0) on_left = lesser(on_left, nodes_[left + 1].least);
      if (apart && right % 2 == 1) on_right = lesser(on_right, nodes_[right - 1].least);
      on_left += nodes_[left / 2].added;
      on_right += nodes_[right / 2].added;
    }
    return lesser(on_left, on_right);
  }

  template <class AnyId>
  void add(IdRange<AnyId> insts, int amount) {
    u32 left = leaves_ + insts.first.index;
    u32 right = leaves_ + insts.last.index - 1;
    raise(left, amount);
    if (right != left) raise(right, amount);
    for (; left > 1; left /= 2, right /= 2) {
      const bool apart = left / 2 != right / 2;
      if (apart && left % 2 == 0) raise(left + 1, amount);
      if (apart && right % 2 == 1) raise(right - 1, amount);
      refresh(left / 2);
      if (apart) refresh(right / 2);
    }
  }

 private:
  struct Node {
    int least = 0;
    int added = 0;
  };

  void raise(u32 node, int amount) {
    nodes_[node].least += amount;
    nodes_[node].added += amount;
  }

  void refresh(u64 node) {
    nodes_[node].least = lesser(nodes_[2 * node].least, nodes_[(2 * node) + 1].least) + nodes_[node].added;
  }

  u32 leaves_ = 0;
  std::vector<Node> nodes_;
};

}  // namespace regbudget::detail
