// Lowers the excess of an order by moving instructions across the slots that have some. It ignores latency.
//
// Idea: a live range stops crossing a slot if its definition sinks below it, or its last use rises above it. What must
// stay ahead of the instruction is pushed along, and what only serves it may follow. A move is kept unless the excess
// rises, so the search also walks over plateaus.
// Invariant: the order keeps every dependence.
// Cost: a move costs the slots that it crosses, and the caller says how many all moves may cross.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/scheduler/counted_order.hpp>
#include <vector>

namespace regbudget::detail {

class LocalSearch {
 public:
  LocalSearch(const ScheduleDag& dag, CountedOrder& order) : dag_(&dag), order_(&order), marks_(dag.size()) {}

  void run(u64 work) && {
    u64 least = order_->excess();
    for (u64 last_gain = 0; order_->excess() != 0 && spent_ < work && spent_ - last_gain < work / 4;) {
      for (const Slot slot : order_->all_slots()) {
        if (order_->excess_at(slot) != 0 && spent_ < work) try_move(slot);
      }
      spent_ += (dag_->size() / 16) + 1;
      // Gains that are too slow to reach the limit do not keep it going.
      if (order_->excess() >= least - (least / 32)) continue;
      least = order_->excess();
      last_gain = spent_;
    }
  }

 private:
  // How far along the direction of the move a slot lies.
  using Rank = u32;

  // Each holds the number of the last move for which it was true.
  struct Marks {
    u32 moves = 0;
    u32 is_ahead = 0;
  };

  u32 random_below(u32 bound) {
    noise_ = (noise_ * 6'364'136'223'846'793'005U) + 1'442'695'040'888'963'407U;
    return static_cast<u32>(((noise_ >> 32) * bound) >> 32);
  }

  // Short distances are the likeliest, since they cost least.
  u32 random_distance(u32 bits) { return random_below(2U << random_below(bits)); }

  [[nodiscard]] Rank rank_of(Slot slot) const { return sinks_ ? slot.index : dag_->size() - 1 - slot.index; }
  [[nodiscard]] Rank rank_of(SUnitId unit) const { return rank_of(order_->slot_of(unit)); }
  [[nodiscard]] Slot slot_at(Rank rank) const { return {sinks_ ? rank : dag_->size() - 1 - rank}; }
  [[nodiscard]] std::span<const SDep> ahead(SUnitId unit) const {
    return (sinks_ ? dag_->succs : dag_->preds)[unit.index];
  }
  [[nodiscard]] std::span<const SDep> behind(SUnitId unit) const {
    return (sinks_ ? dag_->preds : dag_->succs)[unit.index];
  }
  [[nodiscard]] bool moves(SUnitId unit) const { return marks_[unit].moves == move_; }

  // True if a range that `unit` begins or ends crosses `slot`.
  [[nodiscard]] bool frees(SUnitId unit, Slot slot) const {
    const auto crosses = [&](RangeId id) {
      const LiveRange& range = dag_->ranges[id];
      if (sinks_) return range.is_live_out || order_->last_use(id) > slot;
      return order_->last_use(id) == order_->slot_of(unit) && (!range.def || order_->slot_of(*range.def) < slot);
    };
    return std::ranges::any_of((sinks_ ? dag_->defs : dag_->uses)[unit.index], crosses);
  }

  Maybe<SUnitId> choose_unit(Slot slot) {
    for (u32 draws = 0; draws < 8; ++draws, ++spent_) {
      sinks_ = random_below(2) == 0;
      const u32 distance = random_distance(/*bits=*/10) + 1;
      if (distance > rank_of(slot)) continue;
      const SUnitId unit = order_->at(slot_at(rank_of(slot) - distance));
      if (frees(unit, slot)) return unit;
    }
    return {};
  }

  void take(SUnitId unit) {
    marks_[unit].moves = move_;
    moved_.push_back(unit);
    for (const SDep& next : ahead(unit)) marks_[next.unit].is_ahead = move_;
    spent_ += ahead(unit).size() / 4;
  }

  // Returns the rank before which the moved units stop, or nothing if too many would have to move.
  Maybe<Rank> push(SUnitId first, Rank across) {
    const u32 most_moved = random_distance(/*bits=*/7) + 2;
    const Rank furthest = lesser(across + 1 + random_distance(/*bits=*/9), dag_->size());
    take(first);
    Rank rank = rank_of(first) + 1;
    for (; rank < furthest && moved_.size() <= most_moved; ++rank) {
      const SUnitId unit = order_->at(slot_at(rank));
      if (marks_[unit].is_ahead != move_) continue;
      if (rank > across) break;
      take(unit);
    }
    spent_ += (rank - rank_of(first)) / 4;
    return moved_.size() <= most_moved ? rank : Maybe<Rank>{};
  }

  // Adds the units that nothing but the moved ones keeps from `stop`.
  void pull(Rank stop) {
    constexpr std::size_t most_neighbours = 16;
    constexpr u32 reach = 2048;
    const std::size_t most_moved = moved_.size() + random_distance(/*bits=*/5);
    const auto gives_way = [&](const SDep& next) { return moves(next.unit) || rank_of(next.unit) >= stop; };
    for (std::size_t i = 0; i < moved_.size() && moved_.size() < most_moved; ++i) {
      const std::span<const SDep> others = behind(moved_[i]);
      for (const SDep& other : others.first(lesser(others.size(), most_neighbours))) {
        ++spent_;
        if (moved_.size() < most_moved && !moves(other.unit) && ahead(other.unit).size() <= most_neighbours &&
            stop - rank_of(other.unit) < reach && std::ranges::all_of(ahead(other.unit), gives_way))
          take(other.unit);
      }
    }
  }

  void try_move(Slot slot) {
    const Maybe<SUnitId> first = choose_unit(slot);
    if (!first) return;
    ++move_;
    moved_.clear();
    const Maybe<Rank> stop = push(*first, rank_of(slot));
    if (!stop) return;
    if (random_below(2) == 0) pull(*stop);
    std::sort(moved_.begin(), moved_.end(), [&](SUnitId a, SUnitId b) { return rank_of(a) < rank_of(b); });
    const Rank start = rank_of(moved_.front());
    window_.clear();
    for (Rank rank = start; rank < *stop; ++rank) {
      if (const SUnitId unit = order_->at(slot_at(rank)); !moves(unit)) window_.push_back(unit);
    }
    window_.insert(window_.end(), moved_.begin(), moved_.end());
    if (!sinks_) std::reverse(window_.begin(), window_.end());
    spent_ += window_.size();
    order_->replace(slot_at(sinks_ ? start : *stop - 1), window_);
  }

  const ScheduleDag* dag_;
  CountedOrder* order_;
  u64 spent_ = 0;
  u64 noise_ = 0;

  // These are of the move at hand.
  u32 move_ = 0;
  bool sinks_ = true;
  Table<SUnitId, Marks> marks_;
  Order moved_;
  Order window_;
};

}  // namespace regbudget::detail
