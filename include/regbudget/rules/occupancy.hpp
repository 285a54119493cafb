// Occupancy as the compiler prints it, and its inverse.
#pragma once

#include <regbudget/hardware/count.hpp>
#include <regbudget/hardware/target.hpp>
#include <regbudget/hardware/usage.hpp>

namespace regbudget {

/// Waves that a footprint allows, from 1 to the slots.
constexpr Waves waves_by_vgprs(const Target& target, TotalVgprs total_vgprs) {
  return Waves{detail::pools(target).vgprs.waves(total_vgprs.value())};
}

/// Waves that `sgprs`, special ones included, allow. Under `Rules::llvm22` this can exceed the slots, as in LLVM 22.
constexpr Waves waves_by_sgprs(const Target& target, Sgprs sgprs) {
  return Waves{detail::pools(target).sgprs.waves(sgprs.value())};
}

namespace detail {

constexpr u32 compiler_lds_granule(const Target& target) { return pools(target).lds_granule; }

// Workgroups that fit the compiler's LDS pool.
constexpr u32 groups_by_lds(const Target& target, Bytes lds) {
  const u32 bytes = greater(lds.value(), 1U);
  if (is_before_llvm23(target.mode().rules)) return target.lds_bytes().value() / bytes;
  // No LDS must not round up to a granule, which could be a limit on a chip with little LDS and many slots.
  return lds == Bytes{} ? u32_max
                        : target.lds_bytes().value() / saturate(round_up(bytes, compiler_lds_granule(target)));
}

constexpr u32 legal_waves(const Target& target, Waves waves) {
  return within(waves.value(), 1U, target.max_waves().value());
}

}  // namespace detail

/// The fewest and the most waves that `lds` bytes allow over the sizes in `workgroup`.
constexpr Range<Waves> waves_by_workgroup(const Target& target, Bytes lds, Range<Threads> workgroup) {
  using detail::u32;
  const detail::WorkgroupSlots& unit = detail::pools(target).workgroups;
  const u32 by_lds = detail::groups_by_lds(target, lds);
  const u32 largest = detail::within(workgroup.max.value(), 1U, detail::largest_workgroup);
  const u32 most = unit.waves_of_legal(largest);
  const u32 fewest =
      unit.waves_of_legal(detail::within(workgroup.min.value(), detail::pools(target).least_size_counted, largest));
  const u32 large_groups = detail::lesser(by_lds, unit.groups(most));
  const u32 small_groups = detail::lesser(by_lds, unit.groups(fewest));
  const u32 at_large = most * large_groups;
  const u32 at_small = fewest * small_groups;

  // Where small groups fill more slots, a size in between may do worse or better at the same number of groups.
  const u32 worst = large_groups * detail::within(unit.share_up(large_groups + 1), fewest, most);
  const u32 best = small_groups * detail::lesser(unit.share(small_groups), most);
  const bool widens = at_large < at_small;
  const u32 low = detail::branchless_select(widens, worst, at_small);
  const u32 high = detail::branchless_select(widens, best, at_large);
  return {Waves{unit.shown(low)}, Waves{unit.shown_up(high)}};
}

/// The compiler's occupancy, and the limit that each resource sets.
struct Occupancy {
  /// The footprint that `by_vgprs` follows from.
  TotalVgprs total_vgprs{};
  /// What the vector registers alone allow.
  Waves by_vgprs{};
  /// What the SGPRs alone allow.
  Waves by_sgprs{};
  /// By LDS, barriers and workgroup size together.
  Range<Waves> by_workgroup{};
  /// The result over the kernel's workgroup sizes. The compiler prints `waves.max`.
  Range<Waves> waves{};

  friend constexpr bool operator==(const Occupancy&, const Occupancy&) = default;
};

/// Occupancy as the compiler prints it. This is the hot query: the reasons and remedies are in advice.hpp.
constexpr Occupancy occupancy(const Target& target, const Usage& usage) {
  const TotalVgprs total = total_vgprs(target, usage.vgprs, usage.agprs);
  const Waves by_vgprs = waves_by_vgprs(target, total);
  const Waves by_sgprs = waves_by_sgprs(target, usage.sgprs);
  const Range<Waves> by_workgroup = waves_by_workgroup(target, usage.lds, usage.workgroup);
  const detail::u32 cap = detail::lesser(by_vgprs.value(), by_sgprs.value());
  return {total,
          by_vgprs,
          by_sgprs,
          by_workgroup,
          {Waves{detail::lesser(by_workgroup.min.value(), cap)}, Waves{detail::lesser(by_workgroup.max.value(), cap)}}};
}

/// `waves` per SIMD as a percentage of the wave slots.
constexpr double occupancy_percent(const Target& target, Waves waves) {
  return 100.0 * waves.value() / target.max_waves().value();
}
double occupancy_percent(const Target&, UnitWaves) = delete;  // These are a whole CU's waves: pass the Residency.

/// The most registers that allow some number of waves.
struct Limits {
  /// The footprint of both vector banks.
  TotalVgprs total_vgprs{};
  /// The special SGPRs must fit in these too.
  Sgprs sgprs{};

  friend constexpr bool operator==(const Limits&, const Limits&) = default;
};

/// The most registers for `waves`, at most what is addressable. As in LLVM, the SGPR figure is the same under all
/// rule sets; it is tight only from `Rules::llvm23` on.
constexpr Limits limits(const Target& target, Waves waves) {
  const detail::u32 wanted = detail::legal_waves(target, waves);
  const detail::Pools& pools = detail::pools(target);
  return {detail::lesser(TotalVgprs{pools.vgprs.share(wanted)}, target.addressable_vgprs()),
          detail::lesser(Sgprs{pools.sgprs.share(wanted)}, target.addressable_sgprs())};
}

}  // namespace regbudget
