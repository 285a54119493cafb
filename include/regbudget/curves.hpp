// Opt-in: the printed waves against each resource, with the others as the kernel has them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <regbudget/what_if.hpp>

namespace regbudget {

/// `waves` hold for the counts above the stair before, up to `last`.
struct Stair {
  std::uint32_t last = 0;
  Waves waves{};
};

/// The stairs from a count of 1 on.
class Staircase {
 public:
  [[nodiscard]] constexpr const Stair* begin() const { return stairs_.data(); }
  [[nodiscard]] constexpr const Stair* end() const { return stairs_.data() + size_; }
  /// The count at which it ends.
  [[nodiscard]] constexpr std::uint32_t last() const { return size_ == 0 ? 0 : stairs_[size_ - 1].last; }

  /// Adds the counts up to `last`.
  constexpr void extend(std::uint32_t last, Waves waves) {
    if (size_ == 0 || stairs_[size_ - 1].waves != waves) ++size_;
    stairs_[size_ - 1] = {last, waves};
  }

 private:
  // LDS has the most: one for each number of workgroups, from none to one in every slot of four SIMDs.
  std::array<Stair, (std::size_t{4} * detail::WorkgroupSlots::most_slots_per_simd) + 1> stairs_{};
  std::size_t size_ = 0;
};

/// The waves against one resource. A range of workgroup sizes keeps its least size, and its largest varies.
struct Curve {
  Resource resource{};
  /// The kernel's own count and waves, and those of its next step if this resource has a part in that.
  Stair now{};
  Maybe<Stair> next{};
  Staircase result{};
  /// The limit that this resource sets alone.
  Staircase alone{};
};

namespace detail {

constexpr Usage with_count(const Target& target, Usage usage, Resource resource, u32 count) {
  if (resource == Resource::vgprs) return with_total_vgprs(target, usage, TotalVgprs{count});
  if (resource == Resource::sgprs) usage.sgprs = Sgprs{count};
  if (resource == Resource::lds) usage.lds = Bytes{count};
  if (resource == Resource::workgroup) {
    const bool one_size = usage.workgroup.min == usage.workgroup.max;
    usage.workgroup = {one_size ? Threads{count} : usage.workgroup.min, Threads{count}};
  }
  return usage;
}

constexpr Waves own_limit(const Occupancy& printed, Resource resource) {
  if (resource == Resource::vgprs) return printed.by_vgprs;
  return resource == Resource::sgprs ? printed.by_sgprs : printed.by_workgroup.max;
}

// The waves depend on LDS only through the workgroups that it allows, so most byte counts need no visit.
constexpr u32 last_alike(const Target& target, Resource resource, u32 count) {
  if (resource != Resource::lds) return count;
  const u32 groups = lesser(groups_by_lds(target, Bytes{count}), pools(target).workgroups.slots());
  return groups == 0 ? target.gpu().addressable_lds.value() : compiler_lds_for(target, groups).value();
}

template <class AnyCount>
constexpr Curve curve(const WhatIf& answer, Resource resource, AnyCount used, AnyCount most, Maybe<AnyCount> next) {
  const Target& target = answer.target;
  Curve line{resource, {used.value(), answer.occupancy.waves.max}};
  if (next) line.next = Stair{next->value(), answer.next->waves};
  for (u32 count = 1; count <= most.value(); ++count) {
    count = last_alike(target, resource, count);
    const Occupancy there = occupancy(target, with_count(target, answer.launch.usage, resource, count));
    line.result.extend(count, there.waves.max);
    line.alone.extend(count, lesser(own_limit(there, resource), target.max_waves()));
  }
  return line;
}

}  // namespace detail

/// The curves for VGPRs, SGPRs, LDS and workgroup size, each up to the most that a kernel can have.
constexpr std::array<Curve, 4> curves(const WhatIf& answer) {
  const Target& target = answer.target;
  const Usage& usage = answer.launch.usage;
  const NextStep next = answer.next.value_or({});
  return {detail::curve(answer, Resource::vgprs, answer.occupancy.total_vgprs, target.addressable_vgprs(),
                        next.total_vgprs),
          detail::curve(answer, Resource::sgprs, usage.sgprs, target.gpu().allocatable_sgprs, next.sgprs),
          detail::curve(answer, Resource::lds, usage.lds, target.gpu().addressable_lds, next.lds),
          detail::curve(answer, Resource::workgroup, usage.workgroup.max, any_workgroup.max, Maybe<Threads>{})};
}

constexpr void each_figure(const Stair& stair, auto visit) {
  visit("last", stair.last);
  visit("waves", stair.waves);
}

constexpr void each_figure(const Curve& line, auto visit) {
  visit("resource", line.resource);
  visit("now", line.now);
  visit("next", line.next);
  visit("result", line.result);
  visit("alone", line.alone);
}

}  // namespace regbudget
