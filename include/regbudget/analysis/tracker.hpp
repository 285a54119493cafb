// Pressure while a scheduler places the instructions of a region in a new order.
#pragma once

#include <regbudget/analysis/detail/placing.hpp>
#include <regbudget/analysis/liveness.hpp>
#include <vector>

namespace regbudget {

/// What placing one instruction does.
struct TrackerStep {
  /// The pressure at the instruction.
  Pressure at{};
  /// What is live at the tracker's new position: before the instruction going up, after it going down.
  Pressure live{};

  friend constexpr bool operator==(const TrackerStep&, const TrackerStep&) = default;
};

/// What both trackers can do. The new order must respect every dependence between parts of values. A tracker keeps a
/// reference to its `Liveness`, and allocates only when it is made.
class Tracker : protected detail::Placing {
 public:
  /// What is live at the tracker's position.
  [[nodiscard]] Pressure pressure() const { return cursor_.live.counts().pressure(); }
  /// The parts of `value` that are live there.
  [[nodiscard]] Parts live_parts(ValueId value) const {
    if (!liveness_->function().values().contains(value)) detail::fail("no such value");
    return {cursor_.live.parts(value.index)};
  }
  /// Each count's maximum since `reset`.
  [[nodiscard]] Pressure max_pressure() const { return most_.counts.pressure(); }
  /// The largest footprint since `reset`. It can be less than that of `max_pressure`, since the banks can peak apart.
  [[nodiscard]] TotalVgprs max_total_vgprs(const Target& target) const {
    return detail::pools(target).stacked_agpr_mask != 0 ? most_.stacked : most_.side_by_side;
  }

  /// True if `id` is in the region, is not placed, and waits for no other instruction through a value.
  [[nodiscard]] bool ready(InstructionId id) const { return is_ready(id); }

  /// While this is on, placing an instruction that is not `ready` traps.
  void check_order(bool on = true) { checks_order_ = on; }

  /// Takes back the last placement, and returns its instruction. Something must have been placed.
  InstructionId undo() { return take_back(); }

 protected:
  using Placing::Placing;
};

/// Places instructions from the bottom of a region up.
class UpwardTracker : public Tracker {
 public:
  /// Call `reset` before anything else.
  explicit UpwardTracker(const Liveness& liveness) : Tracker(liveness, &Link::next) {}
  UpwardTracker(const Liveness&&) = delete;

  /// Starts at the end of `region`, which is some instructions of one block. An empty region stands just before its
  /// `first`; name its block if it is at the end of one.
  void reset(Region region) { reset(block_of(region), region); }
  /// The same for a region of `block`.
  void reset(BlockId block, Region region) {
    start(block, region);
    restart_peaks();
  }

  /// What `place(id)` would do.
  [[nodiscard]] TrackerStep peek(InstructionId id) const {
    detail::Counts next = cursor_.live.counts();
    for (const detail::Access& access : unplaced(id))
      next.change(access.kind, access.weight, cursor_.live.parts(access.value), live_above(access));
    return {look_up(id).larger().pressure(), next.pressure()};
  }

  /// Puts `id` above those placed so far.
  void place(InstructionId id) {
    advance(id, look_up(id), [this](const detail::Access& access) { return live_above(access); });
  }

 private:
  [[nodiscard]] detail::u64 live_above(const detail::Access& access) const {
    return detail::live_before(access, cursor_.live.parts(access.value));
  }

  [[nodiscard]] detail::Moments look_up(InstructionId id) const {
    return detail::look_up(detail::ties_of(*liveness_), id, unplaced(id), cursor_.live.parts(), cursor_.live.counts());
  }
};

/// Places instructions from the top of a region down.
class DownwardTracker : public Tracker {
 public:
  /// Call `reset` before anything else.
  explicit DownwardTracker(const Liveness& liveness)
      : Tracker(liveness, &Link::previous), live_at_end_(heads_.size()) {}
  DownwardTracker(const Liveness&&) = delete;

  /// Starts at the top of `region`, which is as for `UpwardTracker`.
  void reset(Region region) { reset(block_of(region), region); }
  /// The same for a region of `block`.
  void reset(BlockId block, Region region) {
    start(block, region);
    for (const InstructionId id : region) {
      for (const detail::Access& access : unplaced(id)) live_at_end_[access.value] = cursor_.live.parts(access.value);
    }
    cursor_.move_to(block, region.first);
    restart_peaks();
  }

  /// What `place(id)` would do.
  [[nodiscard]] TrackerStep peek(InstructionId id) const {
    detail::Counts next = cursor_.live.counts();
    for (const detail::Access& access : unplaced(id))
      next.change(access.kind, access.weight, cursor_.live.parts(access.value), live_below(access));
    return {look_down(id).larger().pressure(), next.pressure()};
  }

  /// Puts `id` below those placed so far.
  void place(InstructionId id) {
    advance(id, look_down(id), [this](const detail::Access& access) { return live_below(access); });
  }

 private:
  // A part stays live if its next access reads it, or if it has none and is live at the region's end.
  [[nodiscard]] detail::u64 live_below(const detail::Access& access) const {
    const std::span<const detail::Access> all = detail::all_accesses(*liveness_);
    detail::u64 open = access.written | access.read;
    detail::u64 live = cursor_.live.parts(access.value) & ~open;
    for (detail::u32 i = heads_[access.value]; i != detail::none && open != 0; i = links_[i].next) {
      if (i == cursor_.number(access)) continue;
      live |= all[i].read & open;
      open &= ~(all[i].read | all[i].written);
    }
    return live | (open & live_at_end_[access.value]);
  }

  [[nodiscard]] detail::Moments look_down(InstructionId id) const {
    const std::span<const detail::Access> accesses = unplaced(id);
    detail::Moments moments{cursor_.live.counts()};
    for (const detail::Access& access : accesses) {
      const detail::u64 before = cursor_.live.parts(access.value);
      moments.apply(access, before, {before, live_below(access)});
    }
    detail::ties_of(*liveness_).add_results(moments, id, accesses, [this](const detail::Access& access) {
      return live_below(access);
    });
    return moments;
  }

  std::vector<detail::u64> live_at_end_;
};

}  // namespace regbudget
