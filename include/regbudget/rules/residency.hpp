// What the hardware holds at once. These rules follow published sources, and were not measured on a GPU.
#pragma once

#include <concepts>
#include <regbudget/base/maybe.hpp>
#include <regbudget/rules/limiters.hpp>
#include <regbudget/rules/occupancy.hpp>
#include <regbudget/rules/resource.hpp>

namespace regbudget {

/// The whole workgroups on one CU, or on one WGP in that mode.
struct Residency {
  /// 0 if the kernel cannot launch.
  Workgroups workgroups{};
  /// Their waves over all SIMDs of the CU or WGP.
  UnitWaves waves{};
  /// What keeps out a further workgroup.
  ResourceSet limited_by{};

  friend constexpr bool operator==(const Residency&, const Residency&) = default;
};

namespace detail {

constexpr Bytes hardware_lds(const Target& target) { return target.gpu().hardware_lds * (target.wgp_mode() ? 2 : 1); }

constexpr Bytes workgroup_lds(const Target& target) {
  return target.gpu().addresses_all_lds ? hardware_lds(target) : target.gpu().addressable_lds;
}

}  // namespace detail

/// The most LDS, static and dynamic together, with which `workgroups` are resident.
constexpr Bytes max_lds(const Target& target, Workgroups workgroups) {
  const Gpu& gpu = target.gpu();
  const detail::u32 share = detail::hardware_lds(target).value() / detail::greater(workgroups.value(), 1U);
  return detail::lesser(Bytes{detail::round_down(share, gpu.hardware_lds_granule.value())},
                        detail::workgroup_lds(target));
}

namespace detail {

// The workgroups that each resource would allow alone. One that never limits allows `u32_max`.
struct ResidentLimits {
  u32 group_waves;
  u32 vgprs;
  u32 sgprs;
  u32 lds;
  u32 workgroup;

  [[nodiscard]] constexpr u32 least() const { return lesser(lesser(vgprs, sgprs), lesser(lds, workgroup)); }
};

constexpr u32 resident_by_lds(const Target& target, Bytes lds) {
  if (lds == Bytes{}) return u32_max;
  if (lds > workgroup_lds(target)) return 0;
  return hardware_lds(target).value() / saturate(round_up(lds.value(), target.gpu().hardware_lds_granule.value()));
}

constexpr ResidentLimits resident_limits(const Target& target, const Usage& usage) {
  const Gpu& gpu = target.gpu();
  const Pools& pool = pools(target);
  const u32 group_waves = pool.workgroups.waves_of(usage.workgroup.max.value());
  const auto by_registers = [&](bool addressable, u32 waves) {
    if (!addressable) return 0U;
    return waves == target.max_waves().value() ? u32_max : waves * target.simds() / group_waves;
  };
  const TotalVgprs total = total_vgprs(target, usage.vgprs, usage.agprs);
  const u32 by_lds = resident_by_lds(target, usage.lds + usage.dynamic_lds);
  return {group_waves, by_registers(vectors_addressable(target, usage), pool.hardware_vgprs.waves(total.value())),
          by_registers(usage.sgprs <= gpu.allocatable_sgprs, pool.sgprs.division().waves(usage.sgprs.value())), by_lds,
          usage.workgroup.max > any_workgroup.max ? 0 : pool.workgroups.groups(group_waves)};
}

}  // namespace detail

/// What is resident in a launch of `usage.workgroup.max` threads. The rule set has no effect on it.
constexpr Residency residency(const Target& target, const Usage& usage) {
  const detail::ResidentLimits limit = detail::resident_limits(target, usage);
  const detail::u32 groups = limit.least();
  Residency result{Workgroups{groups}, Waves{groups * limit.group_waves}, {}};
  if (result.waves == target.max_waves() * target.simds()) {
    result.limited_by.insert(Resource::wave_slots);
    return result;
  }
  if (limit.vgprs == groups) result.limited_by.insert(Resource::vgprs);
  if (limit.sgprs == groups) result.limited_by.insert(Resource::sgprs);
  if (limit.lds == groups) result.limited_by.insert(Resource::lds);
  if (limit.workgroup == groups) result.limited_by.insert(Resource::workgroup);
  return result;
}

/// The resident waves as a percentage of the wave slots.
template <std::same_as<Residency> AnyResidency>  // Deduced, so that a list in braces is never taken for one.
constexpr double occupancy_percent(const Target& target, const AnyResidency& resident) {
  return occupancy_percent(target, Waves{resident.waves.value()}) / target.simds();
}

/// How a grid runs on a whole device.
struct DeviceFill {
  /// What is resident at once.
  Workgroups workgroups{};
  /// How often the device fills. Absent without a grid, or if it cannot launch.
  Maybe<std::uint32_t> rounds{};
  /// The workgroups of the last round.
  Maybe<Workgroups> last_round{};

  friend constexpr bool operator==(const DeviceFill&, const DeviceFill&) = default;
};

/// The workgroups on a device with that many CUs, and the rounds for `grid` if all workgroups take equally long.
constexpr DeviceFill device_fill(const Target& target, const Usage& usage, ComputeUnits compute_units,
                                 Maybe<Workgroups> grid = {}) {
  const ComputeUnits units = compute_units / (target.wgp_mode() ? 2 : 1);
  const Workgroups at_once = residency(target, usage).workgroups * units.value();
  if (!grid || at_once == Workgroups{}) return {at_once};
  const detail::u32 rounds = detail::divide_up(grid->value(), at_once.value());
  return {at_once, rounds, *grid - (at_once * detail::saturating_sub(rounds, 1U))};
}

/// The least saving that makes one more workgroup resident, or nothing if no saving does.
constexpr Maybe<NextStep> next_workgroup(const Target& target, const Usage& usage) {
  const detail::ResidentLimits limit = detail::resident_limits(target, usage);
  const detail::u32 goal = limit.least() + 1;
  if (limit.workgroup < goal) return {};
  const detail::Pools& pools = detail::pools(target);
  const Waves per_simd{pools.workgroups.per_simd_up(goal * limit.group_waves)};
  NextStep step;
  if (limit.vgprs < goal) {
    // A footprint that would fit is no help while one bank is over what a wave addresses.
    const Vgprs bank = target.gpu().bank_vgprs;
    const TotalVgprs in_banks =
        total_vgprs(target, detail::lesser(usage.vgprs, bank), detail::lesser(usage.agprs, Agprs{bank.value()}));
    const TotalVgprs share{pools.hardware_vgprs.share(per_simd.value())};
    step.total_vgprs = detail::lesser(detail::lesser(share, target.addressable_vgprs()), in_banks);
  }
  if (limit.sgprs < goal) {
    step.sgprs = detail::lesser(Sgprs{pools.sgprs.share(per_simd.value())}, target.gpu().allocatable_sgprs);
    if (target.gpu().has_fixed_sgprs && *step.sgprs < target.gpu().allocatable_sgprs) return {};
  }
  if (limit.lds < goal) step.lds = max_lds(target, Workgroups{goal});
  step.waves = residency(target, detail::after_saving(target, usage, step)).waves;
  return step;
}

/// The size in `usage.workgroup` that keeps the most waves resident, the largest on a tie; or nothing if none can
/// launch. LDS is taken not to depend on the size.
constexpr Maybe<Threads> best_workgroup(const Target& target, Usage usage) {
  const Range<Threads> sizes = usage.workgroup;
  Maybe<Threads> best;
  Waves most{1};
  for (Threads whole{target.wave_size()}; whole <= any_workgroup.max; whole += Threads{target.wave_size()}) {
    const Threads size = detail::lesser(whole, sizes.max);
    if (size < sizes.min) continue;
    usage.workgroup = exactly(size);
    const Waves waves = residency(target, usage).waves;
    if (waves >= most) {
      most = waves;
      best = size;
    }
  }
  return best;
}

}  // namespace regbudget
