// Turns moves that happen at once into a sequence of moves that the GPU has.
//
// Idea: a move whose destination no other still reads can go at once. What remains is cycles, which are swapped, or
// opened through a spare place.
#pragma once

#include <regbudget/analysis/detail/allocate/places.hpp>
#include <regbudget/analysis/detail/sorting.hpp>
#include <vector>

namespace regbudget::detail {

class ParallelMove {
 public:
  // Nothing else may have a register at `points` that the moves borrow.
  ParallelMove(const Target& target, Places& places, Interval points)
      : target_(&target), places_(&places), points_(points) {}

  void add(MachinePlace from, MachinePlace to) {
    if (from != to) moves_.push_back({from, to});
  }

  // False if a move needs a temporary, and every register is pinned.
  bool sequence(std::vector<MachineStep>& steps) && {
    steps_ = &steps;
    sort_stably(moves_, &Move::to);
    moves_.erase(std::ranges::unique(moves_, {}, &Move::to).begin(), moves_.end());
    for (const Move& move : moves_) {
      if (Move* const writer = writer_of(move.from)) ++writer->readers;
    }
    for (Move& first : moves_) {
      for (Move* move = &first; move != nullptr && !move->is_done && move->readers == 0;) {
        append(move->from, move->to);
        move->is_done = true;
        move = writer_of(move->from);
        if (move != nullptr) --move->readers;
      }
    }
    for (Move& move : moves_) {
      if (!move.is_done) rotate(move);
    }
    return !is_stuck_;
  }

 private:
  struct Move {
    MachinePlace from;
    MachinePlace to;
    // The moves that have yet to read `to`.
    u32 readers = 0;
    bool is_done = false;
  };

  Move* writer_of(MachinePlace place) {
    const auto found = std::ranges::lower_bound(moves_, place, {}, &Move::to);
    return found != moves_.end() && found->to == place ? &*found : nullptr;
  }

  void rotate(Move& first) {
    // Each gets what the next one holds.
    std::vector<MachinePlace> cycle;
    for (Move* move = &first; !std::exchange(move->is_done, true); move = writer_of(move->from))
      cycle.push_back(move->to);
    const auto is_vgpr = [](MachinePlace place) { return place.kind == PlaceKind::vgpr; };
    if (target_->gpu().has_vgpr_swap && std::ranges::all_of(cycle, is_vgpr)) {
      for (std::size_t i = 1; i < cycle.size(); ++i)
        steps_->push_back({.kind = StepKind::swap, .from = cycle[i], .to = cycle[i - 1]});
      return;
    }
    spare_ = places_->spare(points_, {});
    append(cycle.front(), *spare_);
    cycle.push_back(*spare_);
    for (std::size_t i = 1; i < cycle.size(); ++i) append(cycle[i], cycle[i - 1]);
    spare_ = {};
  }

  void append(MachinePlace from, MachinePlace to) {
    const auto move = [&](MachinePlace source, MachinePlace target) {
      steps_->push_back({.kind = StepKind::move, .from = source, .to = target});
    };
    if (has_move(*target_, from.kind, to.kind)) {
      move(from, to);
      return;
    }
    const Maybe<MachinePlace> free = places_->temporary(points_, spare_);
    const Maybe<MachinePlace> between = free ? free : places_->victim(points_);
    is_stuck_ |= !between;
    if (!between) return;
    const MachinePlace saved = free ? *free : places_->spare(points_, spare_);
    if (!free) move(*between, saved);
    move(from, *between);
    move(*between, to);
    if (!free) move(saved, *between);
  }

  const Target* target_;
  Places* places_;
  Interval points_;
  std::vector<Move> moves_;
  std::vector<MachineStep>* steps_ = nullptr;
  Maybe<MachinePlace> spare_;
  bool is_stuck_ = false;
};

}  // namespace regbudget::detail
