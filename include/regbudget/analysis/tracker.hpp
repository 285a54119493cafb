// Pressure while a scheduler places the instructions of a region in a new order.
//
// The order must respect every dependence between parts of values. A tracker keeps a reference to its Liveness, and
// allocates only when it is made.
#pragma once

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

namespace detail {

class Tracker {
 public:
  /// What is live at the tracker's position.
  [[nodiscard]] Pressure pressure() const { return live_.counts().pressure(); }
  [[nodiscard]] Parts live_parts(ValueId value) const {
    if (!liveness_->function().values().contains(value)) fail("no such value");
    return {live_.parts(value.index)};
  }
  /// Each count's maximum since `reset`.
  [[nodiscard]] Pressure max_pressure() const { return most_.pressure(); }

 protected:
  explicit Tracker(const Liveness& liveness)
      : liveness_(&liveness), live_(liveness.function()), placed_(liveness.function().instructions().size()) {}

  // Moves to the end of `region`.
  void start(Region region) {
    const Function& function = liveness_->function();
    const BlockId block = function.instruction(region.first).block;
    if (region.empty() || region.last > function.instructions(block).last) fail("a region is some of one block");
    move_to(live_, *liveness_, block, region.last);
    region_ = region;
    for (const InstructionId id : region) placed_[id.index] = 0;
  }

  [[nodiscard]] std::span<const Access> unplaced(InstructionId id) const {
    if (!region_.contains(id) || placed_[id.index] != 0)
      fail("the instruction is outside the region, or placed already");
    return accesses(*liveness_, id);
  }

  void record(InstructionId id, const Moments& moments) {
    placed_[id.index] = 1;
    most_.raise_to(moments.larger());
  }

  const Liveness* liveness_;
  LiveSet live_;
  Counts most_;

 private:
  Region region_;
  std::vector<u8> placed_;
};

}  // namespace detail

/// Places instructions from the bottom of a region up. It has `pressure`, `live_parts` and `max_pressure` too.
class UpwardTracker : public detail::Tracker {
 public:
  explicit UpwardTracker(const Liveness& liveness) : Tracker(liveness) {}
  UpwardTracker(const Liveness&&) = delete;

  /// Starts at the end of `region`, which is one or more instructions of one block.
  void reset(Region region) {
    start(region);
    most_ = live_.counts();
  }

  /// What `place(id)` would do.
  [[nodiscard]] TrackerStep peek(InstructionId id) const {
    detail::Counts next = live_.counts();
    for (const detail::Access& access : unplaced(id)) {
      const detail::u64 after = live_.parts(access.value);
      next.change(access.kind, access.weight, after, detail::live_before(access, after));
    }
    return {live_.look_up(unplaced(id)).larger().pressure(), next.pressure()};
  }

  /// Puts `id` above those placed so far.
  void place(InstructionId id) {
    const auto accesses = unplaced(id);
    record(id, live_.look_up(accesses));
    live_.step_up(accesses);
  }
};

/// Places instructions from the top of a region down. It has `pressure`, `live_parts` and `max_pressure` too.
class DownwardTracker : public detail::Tracker {
 public:
  explicit DownwardTracker(const Liveness& liveness)
      : Tracker(liveness), heads_(liveness.function().values().size()), live_at_end_(heads_.size()) {
    std::size_t count = 0;
    for (const InstructionId id : liveness.function().instructions()) count += detail::accesses(liveness, id).size();
    links_.resize(count);
    if (count != 0) base_ = detail::accesses(liveness, {0}).data();
  }
  DownwardTracker(const Liveness&&) = delete;

  /// Starts at the top of `region`, which is one or more instructions of one block.
  void reset(Region region) {
    start(region);
    for (const InstructionId id : region) {
      for (const detail::Access& access : unplaced(id)) {
        heads_[access.value] = detail::none;
        live_at_end_[access.value] = live_.parts(access.value);
      }
    }
    for (detail::u32 i = region.last.index; i-- > region.first.index;) {
      for (const detail::Access& access : unplaced({i})) link_first(access);
      live_.step_up(unplaced({i}));
    }
    most_ = live_.counts();
  }

  /// What `place(id)` would do.
  [[nodiscard]] TrackerStep peek(InstructionId id) const {
    detail::Counts next = live_.counts();
    for (const detail::Access& access : unplaced(id)) {
      next.change(access.kind, access.weight, live_.parts(access.value), live_after(access));
    }
    return {look_down(id).larger().pressure(), next.pressure()};
  }

  /// Puts `id` below those placed so far.
  void place(InstructionId id) {
    const auto accesses = unplaced(id);
    record(id, look_down(id));
    for (const detail::Access& access : accesses) {
      live_.set(access, live_after(access));
      unlink(access);
    }
  }

 private:
  // Each value's accesses that are not placed yet form a list, in their first order.
  struct Link {
    detail::u32 previous;
    detail::u32 next;
  };

  [[nodiscard]] detail::u32 number(const detail::Access& access) const {
    return static_cast<detail::u32>(&access - base_);
  }

  void link_first(const detail::Access& access) {
    detail::u32& head = heads_[access.value];
    links_[number(access)] = {detail::none, head};
    if (head != detail::none) links_[head].previous = number(access);
    head = number(access);
  }

  void unlink(const detail::Access& access) {
    const Link link = links_[number(access)];
    (link.previous == detail::none ? heads_[access.value] : links_[link.previous].next) = link.next;
    if (link.next != detail::none) links_[link.next].previous = link.previous;
  }

  // A part stays live if its next access reads it, or if it has none and is live at the region's end.
  [[nodiscard]] detail::u64 live_after(const detail::Access& access) const {
    detail::u64 open = access.written | access.read;
    detail::u64 live = live_.parts(access.value) & ~open;
    for (detail::u32 i = heads_[access.value]; i != detail::none && open != 0; i = links_[i].next) {
      if (i == number(access)) continue;
      live |= base_[i].read & open;
      open &= ~(base_[i].read | base_[i].written);
    }
    return live | (open & live_at_end_[access.value]);
  }

  [[nodiscard]] detail::Moments look_down(InstructionId id) const {
    detail::Moments moments{live_.counts()};
    for (const detail::Access& access : unplaced(id)) {
      const detail::u64 before = live_.parts(access.value);
      moments.apply(access, before, {before, live_after(access)});
    }
    return moments;
  }

  const detail::Access* base_ = nullptr;
  std::vector<Link> links_;
  std::vector<detail::u32> heads_;
  std::vector<detail::u64> live_at_end_;
};

}  // namespace regbudget
