// Why the printed occupancy is what it is, and what would change it.
#pragma once

#include <regbudget/base/maybe.hpp>
#include <regbudget/rules/occupancy.hpp>
#include <regbudget/rules/resource.hpp>

namespace regbudget {

namespace detail {

// The most LDS with which the compiler still counts `groups` workgroups.
constexpr Bytes compiler_lds_for(const Target& target, u32 groups) {
  return lesser(Bytes{round_down(target.lds_bytes().value() / groups, compiler_lds_granule(target))},
                compiler_knows_lds(target.gpu(), target.mode()) ? target.lds_bytes() : target.gpu().addressable_lds);
}

// The most SGPRs, special ones included, that keep `waves` under the target's own rules.
constexpr Sgprs compiler_sgprs_for(const Target& target, Waves waves) {
  const Gpu& gpu = target.gpu();
  return lesser(Sgprs{pools(target).sgprs.most_for(waves.value())},
                lesser(gpu.allocatable_sgprs, gpu.addressable_sgprs + gpu.reserved_sgprs));
}

// Over a range of sizes less LDS can print fewer waves, so this walks the steps and does not solve for them.
constexpr Maybe<Bytes> lds_saving_for(const Target& target, const Usage& usage, Waves goal) {
  const u32 wave_slots = pools(target).workgroups.wave_slots();
  for (u32 groups = lesser(groups_by_lds(target, usage.lds), wave_slots) + 1; groups <= wave_slots; ++groups) {
    const Bytes lds = compiler_lds_for(target, groups);
    if (waves_by_workgroup(target, lds, usage.workgroup).max >= goal) return lds;
  }
  return {};
}

constexpr Usage after_saving(const Target& target, Usage usage, const NextStep& step) {
  if (step.total_vgprs) usage = with_total_vgprs(target, usage, *step.total_vgprs);
  if (step.sgprs) usage.sgprs = *step.sgprs;
  if (step.lds) {
    usage.lds = *step.lds;
    usage.dynamic_lds = {};
  }
  return usage;
}

}  // namespace detail

/// Every resource that holds the printed occupancy where it is; only `Resource::wave_slots` once all are filled.
constexpr ResourceSet limited_by(const Target& target, const Usage& usage) {
  const Occupancy now = occupancy(target, usage);
  const Waves waves = now.waves.max;
  if (waves == target.max_waves()) return {Resource::wave_slots};
  ResourceSet limiters;
  if (now.by_vgprs == waves) limiters.insert(Resource::vgprs);
  if (now.by_sgprs == waves) limiters.insert(Resource::sgprs);
  if (now.by_workgroup.max == waves) {
    const detail::WorkgroupSlots& unit = detail::pools(target).workgroups;
    const bool size_limits = waves_by_workgroup(target, Bytes{}, usage.workgroup).max <= waves;
    const bool lds_binds =
        detail::groups_by_lds(target, usage.lds) <= unit.groups(unit.waves_of(usage.workgroup.max.value()));
    if (size_limits) limiters.insert(Resource::workgroup);
    if (!size_limits || lds_binds) limiters.insert(Resource::lds);
  }
  return limiters;
}

/// The least saving that raises the printed occupancy, or nothing if no saving does.
constexpr Maybe<NextStep> next_wave(const Target& target, const Usage& usage) {
  const Occupancy now = occupancy(target, usage);
  const Waves goal = now.waves.max + Waves{1};
  if (goal > target.max_waves()) return {};
  NextStep step;
  if (now.by_vgprs < goal) step.total_vgprs = limits(target, goal).total_vgprs;
  if (now.by_sgprs < goal) {
    if (target.gpu().has_fixed_sgprs && usage.sgprs == target.gpu().allocatable_sgprs) return {};
    step.sgprs = detail::compiler_sgprs_for(target, goal);
  }
  if (now.by_workgroup.max < goal) step.lds = detail::lds_saving_for(target, usage, goal);
  step.waves = occupancy(target, detail::after_saving(target, usage, step)).waves.max;
  if (step.waves < goal) return {};
  return step;
}

/// What must go of each resource.
struct Saving {
  TotalVgprs total_vgprs{};  ///< Of the footprint of both vector banks.
  Sgprs sgprs{};             ///< Of the SGPRs.
  Bytes lds{};               ///< Of the LDS.

  friend constexpr bool operator==(const Saving&, const Saving&) = default;
};

/// The distance from `usage` to the limits of `step`. Static and dynamic LDS count together.
constexpr Saving saving(const Target& target, const Usage& usage, const NextStep& step) {
  const TotalVgprs total = total_vgprs(target, usage.vgprs, usage.agprs);
  const Bytes lds = usage.lds + usage.dynamic_lds;
  return {total - step.total_vgprs.value_or(total), usage.sgprs - step.sgprs.value_or(usage.sgprs),
          lds - step.lds.value_or(lds)};
}

/// How much more of each resource a kernel may take.
struct Headroom {
  TotalVgprs total_vgprs{};  ///< In the footprint of both vector banks.
  Sgprs sgprs{};             ///< In SGPRs.
  Bytes lds{};               ///< In LDS.

  friend constexpr bool operator==(const Headroom&, const Headroom&) = default;
};

/// What can be added before the printed occupancy falls, or a resource is no longer addressable.
constexpr Headroom headroom(const Target& target, const Usage& usage) {
  const Occupancy now = occupancy(target, usage);
  const Waves waves = now.waves.max;
  Bytes lds = usage.lds;
  const detail::u32 wave_slots = detail::pools(target).workgroups.wave_slots();
  for (detail::u32 groups = detail::lesser(detail::groups_by_lds(target, lds), wave_slots); groups > 0; --groups) {
    const Bytes more = detail::compiler_lds_for(target, groups);
    if (waves_by_workgroup(target, more, usage.workgroup).max < waves) break;
    lds = more;
  }
  const TotalVgprs most = detail::vectors_addressable(target, usage) ? limits(target, waves).total_vgprs : TotalVgprs{};
  return {most - now.total_vgprs, detail::compiler_sgprs_for(target, waves) - usage.sgprs, lds - usage.lds};
}

}  // namespace regbudget
