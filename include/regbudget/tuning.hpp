// Opt-in: which builds of a kernel are worth trying, and which of those that were tried is the best.
#pragma once

#include <cstddef>
#include <cstdint>
#include <regbudget/advice/assessment.hpp>
#include <span>

namespace regbudget {

/// The resident waves of `kernel` on a CU or WGP, at the launch that advice is for.
constexpr UnitWaves held_waves(const Target& target, const FinishedKernel& kernel) {
  if (detail::is_above_bound(kernel)) return {};
  return resident_waves(target, {detail::as_allocated(target, kernel), launch_to_advise(kernel).has_size});
}

/// The least value of amdgpu-waves-per-eu above `after` whose budget makes more waves resident than the kernel has, and
/// more than `after` would. Nothing if LDS, the launch or the wave slots are the limit.
constexpr Maybe<Waves> more_waves_to_try(const Target& target, const FinishedKernel& kernel, Waves after = {}) {
  if (detail::is_above_bound(kernel)) return {};
  const Launch launch = launch_to_advise(kernel);
  const auto held_with = [&](Waves waves) {
    const Limits most = limits(target, waves);
    Usage usage = launch.usage;
    usage = with_total_vgprs(target, usage,
                             detail::lesser(total_vgprs(target, usage.vgprs, usage.agprs), most.total_vgprs));
    if (most.sgprs < target.addressable_sgprs()) usage.sgprs = detail::lesser(usage.sgprs, most.sgprs);
    return resident_waves(target, {usage, launch.has_size});
  };
  const UnitWaves now = held_waves(target, kernel);
  const UnitWaves reached = after == Waves{} ? now : detail::greater(now, held_with(after));
  // The compiler drops a request that its launch bound exceeds, and a padded kernel needs no smaller budget.
  const Waves least =
      budget(target, Attributes{.workgroup = Range{Threads{1}, kernel.launch_bound.value_or(any_workgroup.max)}})
          .waves_per_eu.min;
  const Waves allocated = per_simd(target, now);
  for (const Waves waves :
       each(Range{detail::greater(detail::greater(after, allocated) + Waves{1}, least), target.max_waves()})) {
    if (held_with(waves) > reached) return waves;
  }
  return {};
}

/// For a kernel that spills: the greatest value of amdgpu-waves-per-eu that gives it a budget above `more_than`, under
/// a launch bound of `bound`.
constexpr Maybe<Waves> fewer_waves_to_try(const Target& target, TotalVgprs more_than, Threads bound) {
  const Waves least = budget(target, Attributes{.workgroup = Range{Threads{1}, bound}}).waves_per_eu.min;
  for (Waves waves = waves_by_vgprs(target, more_than) - Waves{1}; waves >= least; --waves) {
    if (limits(target, waves).total_vgprs > more_than) return waves;
  }
  return {};
}

/// The waves per SIMD to aim for, if the vector registers of `kernel` are within a tenth of making more resident.
constexpr Maybe<Waves> waves_in_reach(const Target& target, const FinishedKernel& kernel) {
  const Launch launch = launch_to_advise(kernel);
  const Maybe<NextStep> step = next_resident(target, launch);
  if (!step || step->lds || step->sgprs || !step->total_vgprs ||
      total_vgprs(target, launch.usage.vgprs, launch.usage.agprs) * 10 > *step->total_vgprs * 11)
    return {};
  return per_simd(target, step->waves);
}

/// What one build made of a kernel.
struct Attempt {
  /// As `held_waves` counts them.
  UnitWaves resident{};
  /// The footprint of both vector banks.
  TotalVgprs total_vgprs{};
  /// The spilled VGPRs. In every count of spills, those of its callees count too.
  Vgprs vgpr_spills{};
  /// The spilled SGPRs.
  Sgprs sgpr_spills{};
  /// The spills and reloads in loops.
  std::uint32_t loop_spills = 0;
  /// For each thread.
  Bytes scratch{};
  /// With those of its callees.
  std::uint32_t instructions = 0;
  /// How much its recipe asks of the author. Less is plainer.
  std::uint32_t effort = 0;
};

/// `attempt` with the instructions and the spills in loops of all waves of a workgroup. Builds that divide the same
/// work among different numbers of waves compare only so.
constexpr Attempt of_workgroup(const Target& target, Attempt attempt, Threads size) {
  const detail::u64 waves = detail::divide_up(size.value(), target.wave_size());
  attempt.instructions = detail::saturate(waves * attempt.instructions);
  attempt.loop_spills = detail::saturate(waves * attempt.loop_spills);
  return attempt;
}

/// True if `attempt` has no more spills and no more scratch than `original`.
constexpr bool costs_nothing(const Attempt& attempt, const Attempt& original) {
  return attempt.vgpr_spills <= original.vgpr_spills && attempt.sgpr_spills <= original.sgpr_spills &&
         attempt.loop_spills <= original.loop_spills && attempt.scratch <= original.scratch;
}

/// True if `attempt` should replace `best` without asking anybody: it is worse than `original` by no count, and better
/// than `best` by the first in which they differ.
constexpr bool is_better_build(const Attempt& attempt, const Attempt& best, const Attempt& original) {
  if (attempt.resident < original.resident || !costs_nothing(attempt, original)) return false;
  if (attempt.resident != best.resident) return attempt.resident > best.resident;
  if (attempt.scratch != best.scratch) return attempt.scratch < best.scratch;
  if (attempt.loop_spills != best.loop_spills) return attempt.loop_spills < best.loop_spills;
  return attempt.vgpr_spills != best.vgpr_spills ? attempt.vgpr_spills < best.vgpr_spills
                                                 : attempt.sgpr_spills < best.sgpr_spills;
}

/// True if `attempt` moved the right way, so that it may pay together with another remedy.
constexpr bool is_promising(const Attempt& attempt, const Attempt& original) {
  return attempt.resident > original.resident || attempt.loop_spills < original.loop_spills ||
         attempt.vgpr_spills < original.vgpr_spills || attempt.total_vgprs < original.total_vgprs;
}

/// The index of the best of `attempts`, of which the first is the original: the most resident waves that cost nothing,
/// or else the fewest spills in loops. Of equals it is the plainest, and so 0 if nothing beats the original.
constexpr std::size_t best_attempt(std::span<const Attempt> attempts) {
  const Attempt& original = attempts.front();
  bool gains_waves = false;
  for (const Attempt& attempt : attempts)
    gains_waves = gains_waves || (attempt.resident > original.resident && costs_nothing(attempt, original));
  const auto beats = [&](const Attempt& a, const Attempt& b) {
    if (a.loop_spills != b.loop_spills && (!gains_waves || a.resident == b.resident))
      return a.loop_spills < b.loop_spills;
    if (a.resident != b.resident) return a.resident > b.resident;
    if (a.effort != b.effort) return a.effort < b.effort;
    return a.scratch != b.scratch ? a.scratch < b.scratch : a.instructions < b.instructions;
  };
  std::size_t best = 0;
  for (std::size_t i = 1; i < attempts.size(); ++i) {
    const Attempt& attempt = attempts[i];
    const bool counts = gains_waves ? costs_nothing(attempt, original)
                                    : attempt.loop_spills < original.loop_spills && attempt.resident != UnitWaves{};
    if (counts && beats(attempt, attempts[best])) best = i;
  }
  return best;
}

/// True unless another of `attempts` is at least as good in resident waves, spills in loops, scratch and instructions.
/// Of equals, the plainest is worth having.
constexpr bool is_worth_having(std::span<const Attempt> attempts, std::size_t index) {
  const Attempt& own = attempts[index];
  const auto covers = [](const Attempt& a, const Attempt& b) {
    return a.resident >= b.resident && a.loop_spills <= b.loop_spills && a.scratch <= b.scratch &&
           a.instructions <= b.instructions;
  };
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    const Attempt& other = attempts[i];
    const bool is_plainer = other.effort != own.effort ? other.effort < own.effort : i < index;
    if (covers(other, own) && (!covers(own, other) || is_plainer)) return false;
  }
  return true;
}

}  // namespace regbudget
