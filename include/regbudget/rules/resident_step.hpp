// The waves that the hardware holds of a launch, and the least saving that raises them. The printed occupancy can rise
// while nothing is gained, so all advice rests on these.
#pragma once

#include <regbudget/rules/launch.hpp>

namespace regbudget {

/// The waves on the fullest SIMD.
constexpr Waves per_simd(const Target& target, UnitWaves waves) {
  return Waves{detail::pools(target).workgroups.per_simd_up(waves.value())};
}

namespace detail {

constexpr Waves resident_by_vgprs(const Target& target, const Usage& usage) {
  return Waves{pools(target).hardware_vgprs.waves(total_vgprs(target, usage.vgprs, usage.agprs).value())};
}

constexpr Waves resident_by_sgprs(const Target& target, const Usage& usage) {
  return Waves{pools(target).sgprs.division().waves(usage.sgprs.value())};
}

// The fullest SIMD at the best of the sizes, as the compiler means to print it, but by the hardware's rules.
constexpr Waves best_case(const Target& target, const Usage& usage) {
  const WorkgroupSlots& unit = pools(target).workgroups;
  const u32 by_lds = resident_by_lds(target, usage.lds + usage.dynamic_lds);
  const u32 by_registers = lesser(resident_by_vgprs(target, usage), resident_by_sgprs(target, usage)).value();
  const u32 fewest = unit.waves_of(usage.workgroup.min.value());
  u32 best = 0;
  for (u32 waves = unit.waves_of(usage.workgroup.max.value()); waves >= fewest && best < by_registers; --waves) {
    const u32 groups = lesser(lesser(by_lds, unit.groups(waves)), by_registers * target.simds() / waves);
    best = greater(best, unit.per_simd_up(groups * waves));
  }
  return Waves{best};
}

constexpr Maybe<NextStep> next_best_case(const Target& target, const Usage& usage) {
  const Pools& pool = pools(target);
  const Waves now = best_case(target, usage);
  for (const Waves goal : each(Range{now + Waves{1}, target.max_waves()})) {
    NextStep step;
    if (resident_by_vgprs(target, usage) < goal) step.total_vgprs = TotalVgprs{pool.hardware_vgprs.share(goal.value())};
    if (resident_by_sgprs(target, usage) < goal) {
      if (target.gpu().has_fixed_sgprs) return {};
      step.sgprs = Sgprs{pool.sgprs.share(goal.value())};
    }
    // LDS goes last, a workgroup at a time.
    for (u32 groups = resident_by_lds(target, usage.lds + usage.dynamic_lds);;) {
      step.waves = best_case(target, after_saving(target, usage, step)) * target.simds();
      if (step.waves > now * target.simds()) return step;
      if (groups >= pool.workgroups.wave_slots()) break;
      step.lds = max_lds(target, Workgroups{++groups});
    }
  }
  return {};
}

}  // namespace detail

/// The waves that are resident. With an open size, that is the best case over the sizes.
constexpr UnitWaves resident_waves(const Target& target, const Launch& launch) {
  if (launch.has_size) return residency(target, launch.usage).waves;
  return can_launch(target, launch) ? detail::best_case(target, launch.usage) * target.simds() : Waves{};
}

/// The least saving that raises `resident_waves`, or nothing if no saving does. Its waves are per CU or WGP, and its
/// LDS is the static and the dynamic together.
constexpr Maybe<NextStep> next_resident(const Target& target, const Launch& launch) {
  if (launch.has_size) return next_workgroup(target, launch.usage);
  if (can_launch(target, launch)) return detail::next_best_case(target, launch.usage);
  Maybe<NextStep> launches = next_workgroup(target, detail::launched_with(launch.usage, Threads{1}));
  if (!launches) return {};
  NextStep step = *launches;
  step.waves = resident_waves(target, {detail::after_saving(target, launch.usage, step)});
  return step;
}

/// The launch to advise on for a kernel that is only known to allow the sizes of `usage`. Its author chose its bound,
/// so it is taken to run at that size. The default of 1024 says nothing, and leaves the size open.
constexpr Launch launch_at_bound(const Usage& usage) { return {usage, usage.workgroup != any_workgroup}; }

}  // namespace regbudget
