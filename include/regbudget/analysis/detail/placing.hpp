// What the two trackers share: the instructions placed so far, and a way back from each.
//
// Idea: each value's accesses that are not placed yet form a list, in their first order. Placing an instruction
// unlinks its accesses, and undoing it links them in again, which works because undoing is last in, first out.
// Invariant: with every placement undone, the live set is the cursor's own, so the cursor can move on from there.
// Cost: a reset takes the placements that it undoes, the new region, and the distance from the last one.
#pragma once

#include <regbudget/analysis/detail/cursor.hpp>
#include <vector>

namespace regbudget::detail {

class Placing {
 protected:
  struct Link {
    u32 previous;
    u32 next;
  };

  // An instruction waits for the accesses on one side of its own.
  Placing(const Liveness& liveness, u32 Link::* waits_for)
      : liveness_(&liveness),
        cursor_(liveness),
        links_(all_accesses(liveness).size()),
        heads_(liveness.function().values().size()),
        waits_for_(waits_for),
        replaced_(links_.size()),
        placed_(liveness.function().instructions().size()) {
    u32 longest = 0;
    for (const BlockId block : liveness.function().blocks())
      longest = greater(longest, liveness.function().instructions(block).size());
    history_.resize(longest);
  }

  [[nodiscard]] BlockId block_of(Region region) const {
    const Function& function = liveness_->function();
    const bool at_very_end = region.empty() && region.first == function.instructions().last;
    return at_very_end ? BlockId{saturating_sub(function.blocks().size(), 1U)}
                       : function.instruction(region.first).block;
  }

  [[nodiscard]] bool is_ready(InstructionId id) const {
    if (!region_.contains(id) || placed_[id.index] != 0) return false;
    const std::span<const Access> all = all_accesses(*liveness_);
    for (const Access& access : accesses(*liveness_, id)) {
      for (u32 i = links_[cursor_.number(access)].*waits_for_; i != none; i = links_[i].*waits_for_) {
        if (conflicts(access, all[i]) || conflicts(all[i], access)) return false;
      }
    }
    return true;
  }

  InstructionId take_back() {
    if (depth_ == 0) fail("there is no placement to undo");
    const Placement& last = history_[--depth_];
    for (const Access& access : accesses(*liveness_, last.id)) {
      const u32 number = cursor_.number(access);
      cursor_.live.set(access, replaced_[number]);
      join(access.value, links_[number].previous, number);
      join(access.value, number, links_[number].next);
    }
    placed_[last.id.index] = 0;
    most_ = last.most;
    return last.id;
  }

  // Moves to the end of `region`, with nothing placed.
  void start(BlockId block, Region region) {
    const Region whole = liveness_->function().instructions(block);
    if (region.first < whole.first || region.last < region.first || region.last > whole.last)
      fail("a region is some of one block");
    while (depth_ > 0) take_back();
    cursor_.move_to(block, region.last);
    region_ = region;
    const Lists<Access>& lists = access_lists(*liveness_);
    const u32 first = lists.start(region.first.index);
    const u32 last = lists.start(region.last.index);
    for (u32 i = first; i < last; ++i) heads_[lists.all()[i].value] = none;
    for (u32 i = last; i-- > first;) {
      const u32 value = lists.all()[i].value;
      join(value, i, heads_[value]);
      join(value, none, i);
    }
  }

  void restart_peaks() {
    most_ = {};
    most_.raise_to(cursor_.live.counts());
  }

  [[nodiscard]] std::span<const Access> unplaced(InstructionId id) const {
    if (!region_.contains(id) || placed_[id.index] != 0)
      fail("the instruction is outside the region, or placed already");
    return access_lists(*liveness_)[id.index];
  }

  // `next` gives the parts of an access's value that are live at the new position.
  template <class Next>
  void advance(InstructionId id, const Moments& moments, Next next) {
    if (checks_order_ && !is_ready(id)) fail("the instruction is placed before one that it depends on");
    history_[depth_++] = {id, most_};
    most_.raise_to(moments.larger());
    for (const Access& access : unplaced(id)) {
      const u32 number = cursor_.number(access);
      replaced_[number] = cursor_.live.parts(access.value);
      cursor_.live.set(access, next(access));
      join(access.value, links_[number].previous, links_[number].next);
    }
    placed_[id.index] = 1;
  }

  const Liveness* liveness_;
  Cursor cursor_;
  std::vector<Link> links_;
  std::vector<u32> heads_;

  // The footprint is kept for both sorts of file, so that a tracker needs no target.
  struct Peaks {
    Counts counts;
    TotalVgprs stacked;
    TotalVgprs side_by_side;

    void raise_to(const Counts& now) {
      counts.raise_to(now);
      const Pressure here = now.pressure();
      stacked = greater(stacked, footprint(u32_max, arch_vgprs(here), here.agprs));
      side_by_side = greater(side_by_side, footprint(0, arch_vgprs(here), here.agprs));
    }
  };

  struct Placement {
    InstructionId id;
    Peaks most;
  };

  static bool conflicts(const Access& writer, const Access& other) {
    return writer.discards || (writer.written & (other.read | other.written)) != 0;
  }

  void join(u32 value, u32 previous, u32 next) {
    (previous == none ? heads_[value] : links_[previous].next) = next;
    if (next != none) links_[next].previous = previous;
  }

  u32 Link::* waits_for_;
  bool checks_order_ = false;
  Region region_;
  Peaks most_;
  std::vector<u64> replaced_;
  std::vector<u8> placed_;
  std::vector<Placement> history_;
  u32 depth_ = 0;
};

}  // namespace regbudget::detail
