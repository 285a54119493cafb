// Which registers of one bank are taken, column by column.
//
// It is a segment tree over the columns whose nodes hold sets of registers. A piece marks the few nodes that cover its
// columns, so adding, removing or asking about one costs the logarithm of the columns, however long it is.
#pragma once

#include <algorithm>
#include <bit>
#include <regbudget/analysis/detail/assign/problem.hpp>
#include <span>
#include <vector>

namespace regbudget::detail {

// A set of registers, 64 to a word.
using RegisterWords = std::span<u64>;

// `into` gains each register n for which `from` has n + `shift`. The two may be the same set.
inline void add_shifted_down(RegisterWords into, std::span<const u64> from, u32 shift) {
  for (std::size_t word = 0; word < into.size(); ++word) {
    const u64 above = word + 1 < from.size() && shift != 0 ? from[word + 1] << (64 - shift) : 0;
    into[word] |= (from[word] >> shift) | above;
  }
}

class Board {
 public:
  Board(Column columns, u32 registers)
      : leaves_(std::bit_ceil(columns)),
        words_(divide_up(registers, 64)),
        covering_(std::size_t{2} * leaves_ * words_),
        within_(covering_.size()),
        taken_(words_),
        smeared_(words_),
        blocked_(words_) {}

  [[nodiscard]] u32 registers() const { return 64 * words_; }

  void clear() {
    std::fill(covering_.begin(), covering_.end(), 0);
    std::fill(within_.begin(), within_.end(), 0);
  }

  void add(std::span<const Piece> pieces, u32 first) {
    each_word(pieces, first, [&](const Piece& piece, u32 word, u64 bits) {
      each_cover(piece, [&](u32 node) {
        covering_[at(node, word)] |= bits;
        within_[at(node, word)] |= bits;
      });
      each_above(piece, [&](u32 node) { within_[at(node, word)] |= bits; });
    });
  }

  // No two webs have a register in the same column, so the marks are this web's alone.
  void remove(std::span<const Piece> pieces, u32 first) {
    each_word(pieces, first, [&](const Piece& piece, u32 word, u64 bits) {
      const auto recount = [&](u32 node) {
        const u64 below = node < leaves_ ? within_[at(2 * node, word)] | within_[at((2 * node) + 1, word)] : 0;
        within_[at(node, word)] = covering_[at(node, word)] | below;
      };
      each_cover(piece, [&](u32 node) {
        covering_[at(node, word)] &= ~bits;
        recount(node);
      });
      each_above(piece, recount);
    });
  }

  // The registers at which a web with these pieces cannot begin. They are valid until the next call.
  RegisterWords blocked(std::span<const Piece> pieces) {
    std::fill(blocked_.begin(), blocked_.end(), 0);
    for (const Piece& piece : pieces) {
      std::fill(taken_.begin(), taken_.end(), 0);
      each_cover(piece, [&](u32 node) { gather(within_, node); });
      each_above(piece, [&](u32 node) { gather(covering_, node); });
      for (u64 rest = piece.registers; rest != 0;) {
        const u32 offset = lowest_bit(rest);
        const u32 run = lowest_bit(~(rest >> offset));
        rest = rest >> (offset + run) << (offset + run);
        add_shifted_down(blocked_, run == 1 ? taken_ : smear(run), offset);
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

  // The registers from which a run of that length meets a taken one. Each step doubles the length.
  const std::vector<u64>& smear(u32 run) {
    std::copy(taken_.begin(), taken_.end(), smeared_.begin());
    for (u32 done = 1; done < run; done += lesser(done, run - done))
      add_shifted_down(smeared_, smeared_, lesser(done, run - done));
    return smeared_;
  }

  template <class Visit>
  void each_word(std::span<const Piece> pieces, u32 first, Visit visit) const {
    const u32 shift = first % 64;
    for (const Piece& piece : pieces) {
      const u64 low = u64{piece.registers} << shift;
      const u64 high = shift == 0 ? 0 : u64{piece.registers} >> (64 - shift);
      if (low != 0 && first / 64 < words_) visit(piece, first / 64, low);
      if (high != 0 && (first / 64) + 1 < words_) visit(piece, (first / 64) + 1, high);
    }
  }

  // The fewest nodes that make up the columns of `piece`.
  template <class Visit>
  void each_cover(const Piece& piece, Visit visit) const {
    for (u32 left = leaves_ + piece.start, right = leaves_ + piece.stop; left < right; left /= 2, right /= 2) {
      if (left % 2 != 0) visit(left++);
      if (right % 2 != 0) visit(--right);
    }
  }

  // The nodes above its two ends, from the bottom up. Among them is every node above a cover.
  template <class Visit>
  void each_above(const Piece& piece, Visit visit) const {
    for (u32 left = (leaves_ + piece.start) / 2, right = (leaves_ + piece.stop - 1) / 2; left != 0;
         left /= 2, right /= 2) {
      visit(left);
      if (right != left) visit(right);
    }
  }

  u32 leaves_;
  u32 words_;
  // By node: what is taken in all of its columns through a mark of its own, and what in any of them through a mark at
  // or below it.
  std::vector<u64> covering_;
  std::vector<u64> within_;
  std::vector<u64> taken_;
  std::vector<u64> smeared_;
  std::vector<u64> blocked_;
};

}  // namespace regbudget::detail
