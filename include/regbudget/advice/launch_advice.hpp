// The what-if question as a whole: can these counts launch, and what should change?
#pragma once

#include <regbudget/advice/advice_list.hpp>
#include <regbudget/detail/remedies.hpp>
#include <regbudget/rules/launch.hpp>

namespace regbudget {

namespace detail {

// The compiler cannot see dynamic LDS.
constexpr Usage as_compiled(Usage usage) {
  usage.dynamic_lds = {};
  return usage;
}

// Finds why the hardware holds other than the printed figure, by changing one thing at a time.
constexpr void add_residency_gaps(const Target& target, const Usage& usage, AdviceList& list) {
  const Waves printed = occupancy(target, usage).waves.max;
  const Waves resident = residency(target, usage).waves;
  const auto add = [&](AdviceCode code, Maybe<Bytes> lds = {}) {
    list.push_back({.code = code, .waves = resident, .wanted = printed * target.simds(), .lds = lds});
  };
  const Usage at_size = launched_with(usage, usage.workgroup.max);
  const Waves printed_at_size = occupancy(target, at_size).waves.max;
  const Residency compiled = residency(target, as_compiled(at_size));
  if (printed_at_size != printed) add(AdviceCode::printed_for_best_size);
  if (compiled.waves != resident) add(AdviceCode::dynamic_lds_unseen);
  if (compiled.waves == printed_at_size * target.simds()) return;

  if (compiled.limited_by.contains(Resource::sgprs) &&
      pools(target).sgprs.division().waves(usage.sgprs.value()) < printed_at_size.value()) {
    add(AdviceCode::trap_handler_sgprs);
  } else if (compiled.limited_by.contains(Resource::vgprs) &&
             pools(target).hardware_vgprs.waves(occupancy(target, usage).total_vgprs.value()) <
                 printed_at_size.value()) {
    add(AdviceCode::hardware_has_less);
  } else if (compiled.limited_by.contains(Resource::lds) &&
             compiled.workgroups.value() != groups_by_lds(target, usage.lds)) {
    add(AdviceCode::lds_granule, hardware_lds(target));
  } else {
    add(compiled.waves > printed_at_size * target.simds() ? AdviceCode::hardware_has_more
                                                          : AdviceCode::whole_workgroups);
  }
}

constexpr void add_better_workgroup(const Target& target, const Usage& usage, AdviceList& list) {
  Usage any_size = usage;
  any_size.workgroup = any_workgroup;
  const Maybe<Threads> best = best_workgroup(target, any_size);
  const Waves most = residency(target, launched_with(usage, *best)).waves;
  if (most > residency(target, usage).waves)
    list.push_back({.code = AdviceCode::better_workgroup, .waves = most, .threads = best});
}

constexpr void add_grid_advice(const Target& target, const Launch& launch, AdviceList& list) {
  if (!launch.grid) return;
  if (!launch.compute_units || !launch.has_size) {
    list.push_back({.code = AdviceCode::grid_unanswered, .grid = launch.grid});
    return;
  }
  const DeviceFill fill = device_fill(target, launch.usage, *launch.compute_units, launch.grid);
  if (!fill.rounds || fill.last_round == fill.workgroups) return;
  // The idle part of the last round matters once it is a tenth of the whole run.
  const u64 idle = (fill.workgroups - *fill.last_round).value();
  if (*fill.rounds > 1 && idle * 10 < u64{*fill.rounds} * fill.workgroups.value()) return;
  list.push_back({.code = *fill.rounds > 1 ? AdviceCode::partial_round : AdviceCode::small_grid,
                  .grid = fill.last_round,
                  .workgroups = fill.workgroups});
}

// Returns the most waves that the compiler then lets it have.
constexpr Waves add_request_advice(const Target& target, const Launch& launch, AdviceList& list) {
  const Waves waves = occupancy(target, launch.usage).waves.max;
  const Waves asked = launch.waves_per_eu->min;
  const Budget allowed = budget(target, attributes_of(launch));
  add_notes(allowed.notes, list);
  if (waves < asked) list.push_back({.code = AdviceCode::waves_missed, .waves = waves, .wanted = asked});
  if (allowed.notes.ignored(Attribute::waves_per_eu)) return target.max_waves();
  if (waves >= asked) list.push_back({.code = AdviceCode::waves_met, .waves = waves, .wanted = asked});
  if (waves > allowed.waves_per_eu.max)
    list.push_back({.code = AdviceCode::padded, .waves = allowed.waves_per_eu.max, .wanted = waves});
  return launch.waves_per_eu->max.value_or(target.max_waves());
}

}  // namespace detail

/// For a kernel that cannot launch, why and what would make it. For any other, what becomes of its request for waves,
/// and what would make more waves resident.
constexpr AdviceList advise(const Target& target, const Launch& launch) {
  const Usage& usage = launch.usage;
  AdviceList list;
  if (!can_launch(target, launch)) {
    detail::add_launch_failure(target, launch, list);
    return list;
  }
  detail::Circumstances known;
  if (launch.waves_per_eu) known.most_waves = detail::add_request_advice(target, launch, list);
  const Waves resident = resident_waves(target, launch);
  if (!detail::add_step(AdviceCode::next_wave, target, launch, known, list) &&
      resident < target.max_waves() * target.simds())
    list.push_back({.code = AdviceCode::no_next_wave});
  if (launch.has_size) {
    if (resident != occupancy(target, usage).waves.max * target.simds())
      detail::add_residency_gaps(target, usage, list);
    detail::add_better_workgroup(target, usage, list);
  }
  detail::add_grid_advice(target, launch, list);
  return list;
}

}  // namespace regbudget
