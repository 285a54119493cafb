// A kernel with what is known of its launch.
#pragma once

#include <concepts>
#include <regbudget/rules/attributes.hpp>
#include <regbudget/rules/residency.hpp>

namespace regbudget {

/// A kernel's counts, and what is known of how it is compiled and launched.
struct Launch {
  /// Its counts, and its workgroup sizes.
  Usage usage{};
  /// True if it is launched with `usage.workgroup.max` threads. Otherwise the size is open.
  bool has_size = false;
  /// amdgpu-waves-per-eu, if the kernel asks for it.
  Maybe<Request<Waves>> waves_per_eu{};
  /// The CUs of the device that it runs on.
  Maybe<ComputeUnits> compute_units{};
  /// The workgroups of its grid.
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

}  // namespace detail

/// An error if `launch` makes no sense on `target`. Being too big is no error.
template <std::same_as<Launch> AnyLaunch>  // Deduced, so that a list in braces is never taken for one.
[[nodiscard]] constexpr Maybe<Error> validate(const Target& target, const AnyLaunch& launch) {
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

/// How one wave's share of a shared file is filled, from its first register on.
struct WaveShare {
  /// The ArchVGPRs.
  Vgprs vgprs{};
  /// Up to `accum_offset`.
  Vgprs padding{};
  /// From `accum_offset` on.
  Agprs agprs{};
  /// What it could still take at the same waves.
  TotalVgprs unused{};
  /// All four together.
  TotalVgprs size{};

  friend constexpr bool operator==(const WaveShare&, const WaveShare&) = default;
};

/// The share among `waves`, or else at the printed occupancy. Where the AGPRs have a file of their own, `size` is that
/// of each file.
constexpr WaveShare wave_share(const Target& target, const Usage& usage, Maybe<Waves> waves = {}) {
  const Occupancy now = occupancy(target, usage);
  const TotalVgprs size = detail::greater(now.total_vgprs, limits(target, waves.value_or(now.waves.max)).total_vgprs);
  const Vgprs padding = Vgprs{now.total_vgprs.value()} - usage.vgprs - Vgprs{usage.agprs.value()};
  return {usage.vgprs, padding, usage.agprs, size - now.total_vgprs, size};
}

}  // namespace regbudget
