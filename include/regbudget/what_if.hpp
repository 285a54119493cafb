// Opt-in: the what-if question from the request to the answer. Every front end asks it through this header.
#pragma once

#include <array>
#include <regbudget/advice/figures.hpp>
#include <regbudget/regbudget.hpp>

namespace regbudget {

/// A launch as a person or a script states it.
struct LaunchRequest {
  Vgprs vgprs{};                         ///< The ArchVGPRs.
  Agprs agprs{};                         ///< The AGPRs.
  Maybe<TotalVgprs> total_vgprs{};       ///< In place of `vgprs`: the footprint, which includes the AGPRs.
  Sgprs sgprs{};                         ///< With the special ones.
  Bytes lds{};                           ///< The static LDS.
  Bytes dynamic_lds{};                   ///< The LDS that the launch adds.
  Maybe<Range<Threads>> workgroup{};     ///< The launch size, or the range that the kernel allows.
  Maybe<Request<Waves>> waves_per_eu{};  ///< The kernel's amdgpu-waves-per-eu.
  Maybe<Workgroups> grid{};              ///< The workgroups of the grid.
  Maybe<ComputeUnits> compute_units{};   ///< The CUs of the device.
};

/// Calls `visit(key, field, help)` for each field. The key names it in JSON, in Python, in a link and as a flag.
constexpr void each_field(LaunchRequest& request, auto visit) {
  visit("vgprs", request.vgprs, "ArchVGPRs, without the AGPRs");
  visit("agprs", request.agprs, "AGPRs");
  visit("total_vgprs", request.total_vgprs, "Both together, as in a code object's .vgpr_count");
  visit("sgprs", request.sgprs, "SGPRs, with the special ones");
  visit("lds", request.lds, "Static LDS of a workgroup: 16384, 16K or 16KiB");
  visit("dynamic_lds", request.dynamic_lds, "LDS added at launch");
  visit("workgroup", request.workgroup, "Threads in a workgroup, or their range");
  visit("waves_per_eu", request.waves_per_eu, "Say whether this target is met");
  visit("grid", request.grid, "Workgroups in the grid, for its rounds on the card");
  visit("compute_units", request.compute_units, "CUs of the device, in place of the card's");
}

/// The launch that `request` states, on `card` if one was named. Fails if it makes no sense on `target`.
constexpr Result<Launch> make_launch(const Target& target, const LaunchRequest& request, const Maybe<Card>& card = {}) {
  Launch launch{.usage = {request.vgprs, request.agprs, request.sgprs, request.lds, request.dynamic_lds,
                          request.workgroup.value_or(any_workgroup)},
                .has_size = request.workgroup.has_value(),
                .waves_per_eu = request.waves_per_eu,
                .compute_units = request.compute_units || !card ? request.compute_units : card->compute_units,
                .grid = request.grid};
  if (request.total_vgprs) {
    if (request.vgprs != Vgprs{} || request.agprs != Agprs{}) return Error{ErrorCode::total_and_banks, "total_vgprs"};
    launch.usage = with_total_vgprs(target, launch.usage, *request.total_vgprs);
  }
  if (const Maybe<Error> error = validate(target, launch)) return *error;
  return launch;
}

/// The GPUs on which to try the same request, to see how a kernel would port.
inline constexpr std::array headline_gpus{gfx900.name(), gfx908.name(), gfx90a.name(), gfx942.name()};

/// What is resident at one workgroup size.
struct SizedResidency {
  Threads threads{};     ///< The workgroup size.
  Residency resident{};  ///< What is resident at it.
};

/// What is resident on the SIMD that has the most waves.
struct FullestSimd {
  Waves waves{};             ///< Its waves.
  ResourceSet limited_by{};  ///< What keeps out more.
};

/// All that the library says of a launch.
struct WhatIf {
  /// What was asked about.
  Target target;
  /// The launch that was asked about.
  Launch launch{};
  /// What the compiler prints.
  Occupancy occupancy{};
  /// What holds that where it is.
  ResourceSet limited_by{};
  /// The saving that raises it.
  Maybe<NextStep> next{};
  /// What may be added before it falls.
  Headroom headroom{};
  /// True if one workgroup fits.
  bool can_launch = false;
  /// On a shared file with AGPRs in use.
  Maybe<Vgprs> accum_offset{};
  /// If the launch asks for waves.
  Maybe<bool> meets_waves_per_eu{};
  /// With a launch size.
  Maybe<Residency> resident{};
  /// The saving that makes one more workgroup resident.
  Maybe<NextStep> next_workgroup{};
  /// With the CUs too.
  Maybe<DeviceFill> device{};

  /// These two cost more than all the rest, so they are worked out on demand.
  [[nodiscard]] constexpr AdviceList advice() const { return advise(target, launch); }
  /// For a launch whose size is open.
  [[nodiscard]] constexpr std::array<SizedResidency, 5> usual_sizes() const {
    std::array<SizedResidency, 5> sizes{};
    Threads threads{64};
    for (SizedResidency& size : sizes) {
      size = {threads, residency(target, detail::launched_with(launch.usage, threads))};
      threads = threads * 2;
    }
    return sizes;
  }
  /// The figure that a report leads with. With an open size, it is the best case over the sizes.
  [[nodiscard]] constexpr FullestSimd fullest_simd() const {
    const Waves waves = per_simd(target, resident_waves(target, launch));
    if (resident) return {waves, resident->limited_by};
    // Where the compiler agrees, its limiters hold at every size, and those of the best size may not.
    if (waves == occupancy.waves.max) return {waves, limited_by};
    const Threads best = best_workgroup(target, launch.usage).value_or(launch.usage.workgroup.min);
    return {waves, residency(target, detail::launched_with(launch.usage, best)).limited_by};
  }
};

/// The answer for `launch`.
constexpr WhatIf what_if(const Target& target, const Launch& launch) {
  const Usage& usage = launch.usage;
  WhatIf answer{target,
                launch,
                occupancy(target, usage),
                limited_by(target, usage),
                next_wave(target, usage),
                headroom(target, usage),
                can_launch(target, launch)};
  if (target.gpu().agpr_file == AgprFile::shared && usage.agprs != Agprs{})
    answer.accum_offset = accum_offset(usage.vgprs);
  if (launch.waves_per_eu) answer.meets_waves_per_eu = meets_waves_per_eu(target, launch);
  if (!launch.has_size) return answer;
  answer.resident = residency(target, usage);
  answer.next_workgroup = next_workgroup(target, usage);
  if (launch.compute_units) answer.device = device_fill(target, usage, *launch.compute_units, launch.grid);
  return answer;
}

/// As in figures.hpp, for one size.
constexpr void each_figure(const SizedResidency& size, auto visit) {
  visit("threads", size.threads);
  each_figure(size.resident, visit);
}

/// As in figures.hpp, for the fullest SIMD.
constexpr void each_figure(const FullestSimd& simd, auto visit) {
  visit("waves", simd.waves);
  visit("limited_by", simd.limited_by);
}

/// As in figures.hpp, for the whole answer.
constexpr void each_figure(const WhatIf& answer, auto visit) {
  each_figure(answer.occupancy, visit);
  visit("max_waves", answer.target.max_waves());
  visit("percent", occupancy_percent(answer.target, answer.occupancy.waves.max));
  visit("accum_offset", answer.accum_offset);
  visit("limited_by", answer.limited_by);
  visit("next", answer.next);
  visit("headroom", answer.headroom);
  visit("can_launch", answer.can_launch);
  if (answer.meets_waves_per_eu) visit("meets_waves_per_eu", answer.meets_waves_per_eu);
  if (answer.resident) {
    visit("resident", [&](auto inner) {
      each_figure(*answer.resident, inner);
      inner("next", answer.next_workgroup);
    });
  }
  if (answer.device) {
    visit("device", [&](auto inner) {
      each_figure(*answer.device, inner);
      inner("compute_units", answer.launch.compute_units);
    });
  }
  visit("advice", WordedAdvice{&answer.target, answer.advice()});
}

}  // namespace regbudget
