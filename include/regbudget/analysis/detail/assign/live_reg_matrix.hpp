// Which registers of one bank are occupied in which columns. Like LLVM's LiveRegMatrix, it answers interference
// queries.
//
// Idea: a tree over the columns, with 8 children to a node,, whose nodes hold sets of registers. A segment marks the
// few nodes that together cover its columns. Invariant: `within_` of a node is the union of `covering_` over its
// subtree. Cost: logarithmic in the columns to add, remove or query a segment, however long it is.
#pragma once

#include <algorithm>
#include <bit>
#include <regbudget/analysis/detail/assign/problem.hpp>
#include <span>
#include <utility>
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
      : levels_(levels_for(columns)),
        words_(divide_up(registers, 64)),
        covering_(std::size_t{levels_.back() + 1} * words_),
        within_(covering_.size()),
        taken_(words_),
        blocked_starts_(words_),
        blocked_(words_) {}

  [[nodiscard]] u32 registers() const { return 64 * words_; }

  void clear() {
    if (std::exchange(used_words_, 0) == 0) return;
    std::fill(covering_.begin(), covering_.end(), 0);
    std::fill(within_.begin(), within_.end(), 0);
  }

  void add(std::span<const ColumnSegment> segments, u32 first) {
    each_word(segments, first, [&](const ColumnSegment& segment, u32 word, u64 bits) {
      used_words_ = greater(used_words_, word + 1);
      each_cover(segment, [&](u32 /*level*/, u32 node) {
        covering_[at(node, word)] |= bits;
        within_[at(node, word)] |= bits;
      });
      each_above(segment, [&](u32 /*level*/, u32 node) { within_[at(node, word)] |= bits; });
    });
  }

  // No two bundles have a register in the same column, so the marks are this bundle's alone.
  void remove(std::span<const ColumnSegment> segments, u32 first) {
    each_word(segments, first, [&](const ColumnSegment& segment, u32 word, u64 bits) {
      const auto recount = [&](u32 level, u32 node) {
        u64 below = 0;
        const u32 child = level == 0 ? 0 : levels_[level - 1] + (arity * (node - levels_[level]));
        for (u32 number = 0; level != 0 && number < arity; ++number) below |= within_[at(child + number, word)];
        within_[at(node, word)] = covering_[at(node, word)] | below;
      };
      each_cover(segment, [&](u32 level, u32 node) {
        covering_[at(node, word)] &= ~bits;
        recount(level, node);
      });
      each_above(segment, recount);
    });
  }

  // The first registers at which a bundle with these segments would interfere. Valid until the next call.
  RegisterWords blocked(std::span<const ColumnSegment> segments) {
    std::fill(blocked_.begin(), blocked_.end(), 0);
    for (const ColumnSegment& segment : segments) {
      std::fill(taken_.begin(), taken_.end(), 0);
      each_cover(segment, [&](u32 /*level*/, u32 node) { gather(within_, node); });
      each_above(segment, [&](u32 /*level*/, u32 node) { gather(covering_, node); });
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
  // Most segments are short, so a flat tree has them pass the fewest nodes.
  static constexpr u32 arity = 8;

  static std::vector<u32> levels_for(Column columns) {
    std::vector<u32> starts{0};
    for (u32 nodes = columns; nodes > 1; nodes = divide_up(nodes, arity))
      starts.push_back(starts.back() + saturate(round_up(nodes, arity)));
    return starts;
  }

  [[nodiscard]] std::size_t at(u32 node, u32 word) const { return (std::size_t{node} * words_) + word; }

  void gather(const std::vector<u64>& sets, u32 node) {
    const u64* set = &sets[at(node, 0)];
    for (u64& word : std::span{taken_}.first(used_words_)) word |= *set++;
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
    for (u32 level = 0, left = segment.start, right = segment.stop; left < right;
         ++level, left /= arity, right /= arity) {
      const u32 inner_left = lesser(saturate(round_up(left, arity)), right);
      const u32 inner_right = greater(round_down(right, arity), inner_left);
      for (; left < inner_left; ++left) visit(level, levels_[level] + left);
      for (; right > inner_right; --right) visit(level, levels_[level] + right - 1);
    }
  }

  // The ancestors of its first and last column, from the bottom up. They include all ancestors of `each_cover`'s nodes.
  template <class Visit>
  void each_above(const ColumnSegment& segment, Visit visit) const {
    u32 left = segment.start;
    u32 right = segment.stop - 1;
    for (u32 level = 1; level < levels_.size(); ++level) {
      visit(level, levels_[level] + (left /= arity));
      visit(level, levels_[level] + (right /= arity));
    }
  }

  // The first node of each level, from the columns up. The last level is the root.
  std::vector<u32> levels_;
  u32 words_;
  // No set has a register in a later word.
  u32 used_words_ = 0;
  // By node: the registers of the segments that mark this node, and of those that mark it or a descendant.
  std::vector<u64> covering_;
  std::vector<u64> within_;
  std::vector<u64> taken_;
  std::vector<u64> blocked_starts_;
  std::vector<u64> blocked_;
};

}  // namespace regbudget::detail
