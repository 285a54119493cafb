// Opt-in: the resident and the printed waves against each resource, with the others as the kernel has them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <regbudget/what_if.hpp>

namespace regbudget {

/// `waves` hold for the counts above the stair before, up to `last`.
struct Stair {
  std::uint32_t last = 0;  ///< The largest count of this stair.
  Waves waves{};           ///< The waves per SIMD on it.
};

/// The stairs from a count of 1 on.
class Staircase {
 public:
  /// The first stair.
  [[nodiscard]] constexpr const Stair* begin() const { return stairs_.data(); }
  /// One past the last stair.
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

/// The waves against one resource. LDS is the static and the dynamic together. A range of workgroup sizes keeps its
/// least size, and its largest varies.
struct Curve {
  /// What varies.
  Resource resource{};
  /// The kernel's own count and waves, and those of its next step if this resource has a part in that.
  Stair now{};
  /// Absent if this resource has no part in the next step.
  Maybe<Stair> next{};
  /// The waves of the fullest SIMD, and those that the compiler prints.
  Staircase resident{};
  /// As the compiler prints them.
  Staircase printed{};
};

namespace detail {

constexpr Usage with_count(const Target& target, Usage usage, Resource resource, u32 count) {
  if (resource == Resource::vgprs) return with_total_vgprs(target, usage, TotalVgprs{count});
  if (resource == Resource::sgprs) usage.sgprs = Sgprs{count};
  if (resource == Resource::lds) {
    usage.dynamic_lds = lesser(usage.dynamic_lds, Bytes{count});
    usage.lds = Bytes{count} - usage.dynamic_lds;
  }
  if (resource == Resource::workgroup) {
    const bool one_size = usage.workgroup.min == usage.workgroup.max;
    usage.workgroup = {one_size ? Threads{count} : usage.workgroup.min, Threads{count}};
  }
  return usage;
}

// The waves depend on LDS only through the workgroups that it allows, so most byte counts need no visit.
constexpr u32 last_alike(const Target& target, const Usage& usage, u32 count) {
  const u32 wave_slots = pools(target).workgroups.wave_slots();
  const u32 printed = lesser(groups_by_lds(target, Bytes{count} - usage.dynamic_lds), wave_slots);
  const Bytes resident = max_lds(target, Workgroups{lesser(resident_by_lds(target, Bytes{count}), wave_slots)});
  // A compiler that does not know all the LDS counts no workgroup beyond its own pool.
  if (printed == 0) return resident.value();
  return greater(count, lesser(compiler_lds_for(target, printed) + usage.dynamic_lds, resident).value());
}

constexpr Curve curve(const WhatIf& answer, Resource resource, u32 used, u32 most) {
  const Target& target = answer.target;
  const auto waves_of = [&](const Usage& usage) {
    return per_simd(target, resident_waves(target, {usage, answer.launch.has_size}));
  };
  Curve line{resource, {used, waves_of(answer.launch.usage)}};
  for (u32 count = 1; count <= most; ++count) {
    if (resource == Resource::lds) count = last_alike(target, answer.launch.usage, count);
    const Usage there = with_count(target, answer.launch.usage, resource, count);
    line.resident.extend(count, waves_of(there));
    line.printed.extend(count, occupancy(target, there).waves.max);
  }
  return line;
}

}  // namespace detail

/// The curves for VGPRs, SGPRs, LDS and workgroup size, each up to the most that a kernel can have.
constexpr std::array<Curve, 4> curves(const WhatIf& answer) {
  const Target& target = answer.target;
  const Usage& usage = answer.launch.usage;
  std::array lines{
      detail::curve(answer, Resource::vgprs, answer.occupancy.total_vgprs.value(), target.addressable_vgprs().value()),
      detail::curve(answer, Resource::sgprs, usage.sgprs.value(), target.gpu().allocatable_sgprs.value()),
      detail::curve(answer, Resource::lds, (usage.lds + usage.dynamic_lds).value(),
                    max_lds(target, Workgroups{1}).value()),
      detail::curve(answer, Resource::workgroup, usage.workgroup.max.value(), any_workgroup.max.value())};
  const AdviceList advice = answer.advice();
  if (!advice.find(AdviceCode::next_wave) && !advice.find(AdviceCode::next_workgroup)) return lines;
  const NextStep step = *next_resident(target, answer.launch);
  const Waves waves = per_simd(target, step.waves);
  if (step.total_vgprs) lines[0].next = Stair{step.total_vgprs->value(), waves};
  if (step.sgprs) lines[1].next = Stair{step.sgprs->value(), waves};
  if (step.lds) lines[2].next = Stair{step.lds->value(), waves};
  return lines;
}

/// The resident waves of the fullest SIMD against the footprint alone, for the levels in a chart of pressure.
constexpr Staircase vgpr_stairs(const Target& target, Launch launch) {
  Staircase stairs;
  // Every granule is a multiple of this.
  constexpr std::uint32_t stride = detail::RegisterFile::stride;
  for (std::uint32_t count = stride; count <= target.addressable_vgprs().value(); count += stride) {
    launch.usage = with_total_vgprs(target, launch.usage, TotalVgprs{count});
    stairs.extend(count, per_simd(target, resident_waves(target, launch)));
  }
  return stairs;
}

/// As in figures.hpp, for a stair.
constexpr void each_figure(const Stair& stair, auto visit) {
  visit("last", stair.last);
  visit("waves", stair.waves);
}

/// As in figures.hpp, for a curve.
constexpr void each_figure(const Curve& line, auto visit) {
  visit("resource", line.resource);
  visit("now", line.now);
  visit("next", line.next);
  visit("resident", line.resident);
  visit("printed", line.printed);
}

}  // namespace regbudget
