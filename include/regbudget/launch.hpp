// The what-if question as a whole: can these counts launch, and what should change?
#pragma once

#include <concepts>
#include <regbudget/advice_list.hpp>
#include <regbudget/residency.hpp>

namespace regbudget {

/// A kernel's counts, and what is known of how it is compiled and launched.
struct Launch {
  Usage usage{};
  /// True if it is launched with `usage.workgroup.max` threads. Otherwise the size is open.
  bool has_size = false;
  /// amdgpu-waves-per-eu, if the kernel asks for it.
  Maybe<Request<Waves>> waves_per_eu{};
  /// The device that it runs on, and the workgroups of its grid.
  Maybe<ComputeUnits> compute_units{};
  Maybe<Workgroups> grid{};

  friend constexpr bool operator==(const Launch&, const Launch&) = default;
};

/// What the compiler is told of `launch`, for its `budget`.
constexpr Attributes attributes_of(const Launch& launch) {
  return {.workgroup = launch.usage.workgroup, .waves_per_eu = launch.waves_per_eu, .lds = launch.usage.lds};
}

namespace detail {

constexpr Usage launched_with(Usage usage, Threads size) {
  usage.workgroup = exactly(size);
  return usage;
}

// With an open size, the smallest launch decides whether any is possible.
constexpr Residency least_residency(const Target& target, const Launch& launch) {
  return residency(target, launch.has_size ? launch.usage : launched_with(launch.usage, Threads{1}));
}

constexpr void add_launch_failure(const Target& target, const Launch& launch, AdviceList& list) {
  const Residency resident = least_residency(target, launch);
  if (resident.workgroups != Workgroups{}) return;
  list.push_back({.code = AdviceCode::cannot_launch,
                  .resources = resident.limited_by,
                  .threads = launch.has_size ? launch.usage.workgroup.max : Maybe<Threads>{}});
  if (target.gpu().agpr_file == AgprFile::shared && launch.usage.vgprs > target.gpu().bank_vgprs)
    list.push_back({.code = AdviceCode::bank_exceeded, .total_vgprs = TotalVgprs{target.gpu().bank_vgprs.value()}});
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

constexpr void add_residency_advice(const Target& target, const Usage& usage, AdviceList& list) {
  const Residency resident = residency(target, usage);
  // Where the two figures agree, the advice on the next wave has said it all.
  if (resident.waves != occupancy(target, usage).waves.max * target.simds()) {
    if (resident.workgroups != Workgroups{}) add_residency_gaps(target, usage, list);
    if (const Maybe<NextStep> step = next_workgroup(target, usage))
      list.push_back(advice_for_step(AdviceCode::next_workgroup, target, usage, *step));
  }
  Usage any_size = usage;
  any_size.workgroup = any_workgroup;
  if (const Maybe<Threads> best = best_workgroup(target, any_size)) {
    const Waves most = residency(target, launched_with(usage, *best)).waves;
    if (most > resident.waves) list.push_back({.code = AdviceCode::better_workgroup, .waves = most, .threads = best});
  }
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

constexpr void add_next_wave(const Target& target, const Launch& launch, const NextStep& step, AdviceList& list) {
  const Advice advice = advice_for_step(AdviceCode::next_wave, target, as_compiled(launch.usage), step);
  list.push_back(advice);
  add_forcing(target, advice, launch.has_size ? launch.usage.workgroup : Maybe<Range<Threads>>{}, launch.usage.lds,
              list);
}

}  // namespace detail

/// An error if `launch` makes no sense on `target`. Being too big is no error.
template <std::same_as<Launch> AnyLaunch>  // Deduced, so that a list in braces is never taken for one.
constexpr Maybe<Error> validate(const Target& target, const AnyLaunch& launch) {
  if (const Maybe<Error> error = validate(target, launch.usage)) return error;
  if (const auto& wanted = launch.waves_per_eu; wanted && wanted->max && *wanted->max < wanted->min)
    return Error{ErrorCode::bad_wave_range, "waves-per-eu"};
  if (launch.grid == Workgroups{}) return Error{.code = ErrorCode::empty_grid, .subject = "grid", .value = 0U};
  if (const auto& units = launch.compute_units; units && *units < ComputeUnits{target.wgp_mode() ? 2 : 1})
    return Error{.code = ErrorCode::too_few_compute_units, .subject = "compute units", .value = units->value()};
  return {};
}

/// False if not even one workgroup fits; with an open size, if none of any size does.
constexpr bool can_launch(const Target& target, const Launch& launch) {
  return detail::least_residency(target, launch).workgroups != Workgroups{};
}

/// True if the kernel gets the least waves that it asks for. A request for none, or for no waves, is never met.
constexpr bool meets_waves_per_eu(const Target& target, const Launch& launch) {
  return launch.waves_per_eu && launch.waves_per_eu->min != Waves{} &&
         occupancy(target, launch.usage).waves.max >= launch.waves_per_eu->min;
}

/// Why it cannot launch, what becomes of its request for waves, and what would gain a wave or a workgroup.
constexpr AdviceList advise(const Target& target, const Launch& launch) {
  const Usage& usage = launch.usage;
  const Waves waves = occupancy(target, usage).waves.max;
  AdviceList list;
  detail::add_launch_failure(target, launch, list);
  if (const auto& asked = launch.waves_per_eu) {
    const Budget allowed = budget(target, attributes_of(launch));
    detail::add_notes(allowed.notes, list);
    if (waves < asked->min) list.push_back({.code = AdviceCode::waves_missed, .waves = waves, .wanted = asked->min});
    if (waves >= asked->min && !allowed.notes.ignored(Attribute::waves_per_eu)) {
      list.push_back({.code = AdviceCode::waves_met, .waves = waves, .wanted = asked->min});
      if (waves > allowed.waves_per_eu.max)
        list.push_back({.code = AdviceCode::padded, .waves = allowed.waves_per_eu.max, .wanted = waves});
    }
  }
  if (const Maybe<NextStep> step = next_wave(target, usage)) {
    detail::add_next_wave(target, launch, *step, list);
  } else if (waves < target.max_waves()) {
    list.push_back({.code = AdviceCode::no_next_wave});
  }
  if (launch.has_size) detail::add_residency_advice(target, usage, list);
  detail::add_grid_advice(target, launch, list);
  return list;
}

/// How one wave's share of a shared file is filled, from its first register on.
struct WaveShare {
  Vgprs vgprs{};
  /// Up to `accum_offset`.
  Vgprs padding{};
  Agprs agprs{};
  /// What it could still take at the same waves.
  TotalVgprs unused{};
  /// All four together.
  TotalVgprs size{};

  friend constexpr bool operator==(const WaveShare&, const WaveShare&) = default;
};

/// The share at the printed occupancy. Where the AGPRs have a file of their own, `size` is that of each file.
constexpr WaveShare wave_share(const Target& target, const Usage& usage) {
  const Occupancy now = occupancy(target, usage);
  const TotalVgprs size = detail::greater(now.total_vgprs, limits(target, now.waves.max).total_vgprs);
  const Vgprs padding = Vgprs{now.total_vgprs.value()} - usage.vgprs - Vgprs{usage.agprs.value()};
  return {usage.vgprs, padding, usage.agprs, size - now.total_vgprs, size};
}

}  // namespace regbudget
