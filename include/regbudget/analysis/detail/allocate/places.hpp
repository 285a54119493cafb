// The places of the pieces and the slots of one file, and the registers that those leave free.
//
// A slot takes a register of either bank if one is free for all its life, the most used slots first. The others go to
// memory, which for SGPRs is the lanes of VGPRs.
#pragma once

#include <numeric>
#include <queue>
#include <regbudget/analysis/detail/allocate/pieces.hpp>
#include <regbudget/analysis/detail/assign/live_reg_matrix.hpp>
#include <regbudget/analysis/detail/sorting.hpp>
#include <vector>

namespace regbudget::detail {

class Places {
 public:
  Places(const FileTask& task, const Variables& variables, const Pieces& pieces, const RegMap& map)
      : used(map.used), task_(&task), variables_(&variables), pieces_(&pieces) {
    const Banks& banks = task.banks;
    sizes_[0] = banks.most_at(banks.allowed, 0, map.used);
    sizes_[1] = banks.most_at(banks.allowed, 1, {sizes_[0], 0});
    for (const PhysReg reg : map.regs) places_.push_back(register_at(reg.bank, reg.first));
    if (pieces.slot_count != 0) place_slots();
  }

  // The `first` of a lane counts all the lanes before it, since their VGPRs are not known yet.
  [[nodiscard]] MachinePlace of(BundleRegister own) const {
    const MachinePlace first = places_[own.bundle.index];
    return {first.kind, first.first + own.offset};
  }

  // A register of the first bank, through which every move can pass, that is free at `points` and not `taken`.
  Maybe<MachinePlace> temporary(Interval points, Maybe<MachinePlace> taken) {
    // The budget of gfx908 keeps a VGPR back for this.
    const bool has_one_more = task_->banks.file == File::vector && task_->target->gpu().agpr_file == AgprFile::separate;
    return lowest_free(occupied(), 0, sizes_[0] + (has_one_more ? 1 : 0),
                       std::array{ColumnSegment{points.start, points.stop, 1}}, taken);
  }

  // Any place that is free at `points` and not `taken`.
  MachinePlace spare(Interval points, Maybe<MachinePlace> taken) {
    const std::array segment{ColumnSegment{points.start, points.stop, 1}};
    if (const Maybe<MachinePlace> free = lowest_free(occupied(), 0, sizes_[0], segment, taken)) return *free;
    if (const Maybe<MachinePlace> free = lowest_free(occupied(), 1, sizes_[1], segment, taken)) return *free;
    if (const Maybe<MachinePlace> free = temporary(points, taken)) return *free;
    const MachinePlace emergency = in_memory(memory_slots_ + (taken == in_memory(memory_slots_) ? 1 : 0));
    memory = greater(memory, emergency.first + 1);
    return emergency;
  }

  // A register of the first bank that may be saved, used and restored at `points`.
  Maybe<MachinePlace> victim(Interval points) {
    if (pinned_.empty()) {
      pinned_.assign(1, empty_matrix(0));
      for (const BundleSegment& segment : variables_->live.segments) {
        if (variables_->is_rigid[segment.bundle.index]) pin(segment);
      }
      for (const BundleSegment& flight : variables_->flights) pin(flight);
    }
    return lowest_free(pinned_, 0, sizes_[0], std::array{ColumnSegment{points.start, points.stop, 1}}, {});
  }

  // With the slots, and all that was given out.
  ByBank used{};
  u32 memory = 0;

 private:
  [[nodiscard]] MachinePlace register_at(u32 bank, u32 number) const {
    if (task_->banks.file == File::scalar) return {PlaceKind::sgpr, number};
    return {bank == 0 ? PlaceKind::vgpr : PlaceKind::agpr, number};
  }
  [[nodiscard]] MachinePlace in_memory(u32 number) const {
    return {task_->banks.file == File::scalar ? PlaceKind::lane : PlaceKind::scratch, number};
  }
  static u32 bank_of(MachinePlace place) { return place.kind == PlaceKind::agpr ? 1 : 0; }

  // Its columns are the program points.
  [[nodiscard]] LiveRegMatrix empty_matrix(u32 bank) const {
    return {point_count(task_->function()), sizes_[bank] + 1};
  }

  std::vector<LiveRegMatrix>& occupied() {
    if (!occupied_.empty()) return occupied_;
    occupied_ = {empty_matrix(0), empty_matrix(1)};
    for (const BundleSegment& segment : pieces_->segments) {
      const MachinePlace first = places_[segment.bundle.index];
      occupied_[bank_of(first)].add(std::array{ColumnSegment{segment.start, segment.stop, segment.registers}},
                                    first.first);
    }
    return occupied_;
  }

  void pin(const BundleSegment& segment) {
    for (RegisterMask rest = segment.registers; rest != 0; rest &= rest - 1) {
      const MachinePlace place = of(pieces_->at({segment.bundle, lowest_bit(rest)}, segment.start));
      if (bank_of(place) == 0) pinned_[0].add(std::array{ColumnSegment{segment.start, segment.stop, 1}}, place.first);
    }
  }

  Maybe<MachinePlace> lowest_free(std::vector<LiveRegMatrix>& matrices, u32 bank, u32 size,
                                  std::span<const ColumnSegment> segments, Maybe<MachinePlace> taken) {
    const RegisterWords blocked = matrices[bank].blocked(segments);
    for (u32 number = 0; number < size; ++number) {
      if (has(blocked, number) || taken == register_at(bank, number)) continue;
      used[bank] = greater(used[bank], number + 1);
      return register_at(bank, number);
    }
    return {};
  }

  void place_slots() {
    const u32 first = size_of(places_);
    const Lists<ColumnSegment> lives{
        pieces_->slot_count, pieces_->slot_segments,
        [&](const BundleSegment& segment) { return segment.bundle.index - first; },
        [](const BundleSegment& segment) { return ColumnSegment{segment.start, segment.stop, 1}; }};
    std::vector<double> weights(pieces_->slot_count);
    // A slot in the register that it is stored from, or reloaded to, needs no move there.
    std::vector<std::vector<BundleRegister>> partners(pieces_->slot_count);
    for (const PieceMove& move : pieces_->moves) {
      for (const auto& [own, other] : {std::pair{move.from, move.to}, {move.to, move.from}}) {
        if (!pieces_->is_slot(own.bundle)) continue;
        weights[own.bundle.index - first] += task_->weight(move.instruction);
        if (!pieces_->is_slot(other.bundle)) partners[own.bundle.index - first].push_back(other);
      }
    }
    std::vector<u32> order(pieces_->slot_count);
    std::iota(order.begin(), order.end(), 0);
    sort_stably(order, [&](u32 slot) { return std::pair{-weights[slot], lives[slot].front().start}; });
    places_.resize(first + pieces_->slot_count);
    std::erase_if(order, [&](u32 slot) {
      const Maybe<MachinePlace> place = free_register(lives[slot], partners[slot]);
      if (place) occupied_[bank_of(*place)].add(lives[slot], (places_[first + slot] = *place).first);
      return place.has_value();
    });

    // A linear scan, in which a slot counts as live from its first point to its last.
    sort_stably(order, [&](u32 slot) { return lives[slot].front().start; });
    std::priority_queue<std::pair<ProgPoint, u32>, std::vector<std::pair<ProgPoint, u32>>, std::greater<>> free_from;
    for (const u32 slot : order) {
      const bool reuses = !free_from.empty() && free_from.top().first <= lives[slot].front().start;
      places_[first + slot] = in_memory(reuses ? free_from.top().second : memory++);
      if (reuses) free_from.pop();
      free_from.emplace(lives[slot].back().stop, places_[first + slot].first);
    }
    memory_slots_ = memory;
  }

  Maybe<MachinePlace> free_register(std::span<const ColumnSegment> life, std::span<const BundleRegister> partners) {
    const std::array blocked{occupied()[0].blocked(life), occupied()[1].blocked(life)};
    for (const BundleRegister partner : partners) {
      if (!has(blocked[bank_of(of(partner))], of(partner).first)) return of(partner);
    }
    const Maybe<MachinePlace> in_first_bank = lowest_free(occupied_, 0, sizes_[0], life, {});
    return in_first_bank ? in_first_bank : lowest_free(occupied_, 1, sizes_[1], life, {});
  }

  const FileTask* task_;
  const Variables* variables_;
  const Pieces* pieces_;
  ByBank sizes_{};
  // By piece, and then by slot.
  std::vector<MachinePlace> places_;
  u32 memory_slots_ = 0;
  // By bank. Both are filled when first needed.
  std::vector<LiveRegMatrix> occupied_;
  std::vector<LiveRegMatrix> pinned_;
};

}  // namespace regbudget::detail
