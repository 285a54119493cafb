// Which registers of one bank are occupied in which columns. Like LLVM's LiveRegMatrix, it answers interference
// queries.
//
// Idea: a binary tree over the columns, whose nodes hold sets of registers. A segment marks the few nodes that together
// cover its columns.
// Invariant: `within_` of a node is the union of `covering_` over its subtree.
// Cost: logarithmic in the columns to add, remove or query a segment, however long it is.
#pragma once

#include <algorithm>
#include <bit>
#include <regbudget/analysis/detail/assign/problem.hpp>
#include <span>
#include <vector>

namespace regbudget::detail {

// A set of registers, 64 to a word.
using RegisterWords = std::span<u64>;

inline bool has(RegisterWords set, u32 number) { return ((set[number / 64] >> (number % 64)) & 1) != 0; }

// `into` gains each register n for which `from` has n + `shift`. The two may be the same set.
inline void add_shifted_down(RegisterWords into, std::span<const u64> from, u32 shift) {
  for (std::size_t word = 0; word < into.size(); ++word) {
    const u64 above = word + 1 < from.size() && shift != 0 ? from[word + 1] << (64 - shift) : 0;
    into[word] |= (from[word] >> shift) | above;
  }
}

class LiveRegMatrix {
 public:
  LiveRegMatrix(Column columns, u32 registers)
      : leaves_(std::bit_ceil(columns)),
        words_(divide_up(registers, 64)),
        covering_(std::size_t{2} * leaves_ * words_),
        within_(covering_.size()),
        taken_(words_),
        blocked_starts_(words_),
        blocked_(words_) {}

  [[nodiscard]] u32 registers() const { return 64 * words_; }

  void clear() {
    // The root has all that is marked anywhere.
    if (std::ranges::all_of(std::span{within_}.subspan(at(1, 0), words_), [](u64 word) { return word == 0; })) return;
    std::fill(covering_.begin(), covering_.end(), 0);
    std::fill(within_.begin(), within_.end(), 0);
  }

  void add(std::span<const ColumnSegment> segments, u32 first) {
    each_word(segments, first, [&](const ColumnSegment& segment, u32 word, u64 bits) {
      each_cover(segment, [&](u32 node) {
        covering_[at(node, word)] |= bits;
        within_[at(node, word)] |= bits;
      });
      each_above(segment, [&](u32 node) { within_[at(node, word)] |= bits; });
    });
  }

  // No two bundles have a register in the same column, so the marks are this bundle's alone.
  void remove(std::span<const ColumnSegment> segments, u32 first) {
    each_word(segments, first, [&](const ColumnSegment& segment, u32 word, u64 bits) {
      const auto recount = [&](u32 node) {
        const u64 below = node < leaves_ ? within_[at(2 * node, word)] | within_[at((2 * node) + 1, word)] : 0;
        within_[at(node, word)] = covering_[at(node, word)] | below;
      };
      each_cover(segment, [&](u32 node) {
        covering_[at(node, word)] &= ~bits;
        recount(node);
      });
      each_above(segment, recount);
    });
  }

  // The first registers at which a bundle with these segments would interfere. Valid until the next call.
  RegisterWords blocked(std::span<const ColumnSegment> segments) {
    std::fill(blocked_.begin(), blocked_.end(), 0);
    for (const ColumnSegment& segment : segments) {
      std::fill(taken_.begin(), taken_.end(), 0);
      each_cover(segment, [&](u32 node) { gather(within_, node); });
      each_above(segment, [&](u32 node) { gather(covering_, node); });
      for (u64 rest = segment.registers; rest != 0;) {
        const u32 offset = lowest_bit(rest);
        const u32 run = lowest_bit(~(rest >> offset));
        rest = rest >> (offset + run) << (offset + run);
        add_shifted_down(blocked_, run == 1 ? taken_ : blocked_starts(run), offset);
      }
    }
    return blocked_;
  }

 private:
  [[nodiscard]] std::size_t at(u32 node, u32 word) const { return (std::size_t{node} * words_) + word; }

  void gather(const std::vector<u64>& sets, u32 node) {
    const u64* set = &sets[at(node, 0)];
    for (u64& word : taken_) word |= *set++;
  }

  // The registers n for which one of n to n + `run` - 1 is in `taken_`. Each round doubles the length that is covered.
  const std::vector<u64>& blocked_starts(u32 run) {
    std::copy(taken_.begin(), taken_.end(), blocked_starts_.begin());
    for (u32 done = 1; done < run; done += lesser(done, run - done))
      add_shifted_down(blocked_starts_, blocked_starts_, lesser(done, run - done));
    return blocked_starts_;
  }

  template <class Visit>
  void each_word(std::span<const ColumnSegment> segments, u32 first, Visit visit) const {
    const u32 shift = first % 64;
    for (const ColumnSegment& segment : segments) {
      const u64 low = u64{segment.registers} << shift;
      const u64 high = shift == 0 ? 0 : u64{segment.registers} >> (64 - shift);
      if (low != 0 && first / 64 < words_) visit(segment, first / 64, low);
      if (high != 0 && (first / 64) + 1 < words_) visit(segment, (first / 64) + 1, high);
    }
  }

  // The fewest nodes that make up the columns of `segment`.
  template <class Visit>
  void each_cover(const ColumnSegment& segment, Visit visit) const {
    for (u32 left = leaves_ + segment.start, right = leaves_ + segment.stop; left < right; left /= 2, right /= 2) {
      if (left % 2 != 0) visit(left++);
      if (right % 2 != 0) visit(--right);
    }
  }

  // The ancestors of its first and last column, from the bottom up. They include all ancestors of `each_cover`'s nodes.
  template <class Visit>
  void each_above(const ColumnSegment& segment, Visit visit) const {
    for (u32 left = (leaves_ + segment.start) / 2, right = (leaves_ + segment.stop - 1) / 2; left != 0;
         left /= 2, right /= 2) {
      visit(left);
      if (right != left) visit(right);
    }
  }

  u32 leaves_;
  u32 words_;
  // By node: the registers of the segments that mark this node, and of those that mark it or a descendant.
  std::vector<u64> covering_;
  std::vector<u64> within_;
  std::vector<u64> taken_;
  std::vector<u64> blocked_starts_;
  std::vector<u64> blocked_;
};

}  // namespace regbudget::detail
