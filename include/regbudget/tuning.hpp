// Opt-in: which builds of a kernel are worth trying, and which of those that were tried is the best.
#pragma once

#include <array>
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
  /// It keeps private variables in scratch.
  bool has_arrays = false;
  /// It uses those in a loop.
  bool has_arrays_in_loops = false;
  /// It was built with less unrolling than the original.
  bool unrolls_less = false;

  friend constexpr bool operator==(const Attempt&, const Attempt&) = default;
};

/// `attempt` with the instructions and the spills in loops of all waves of a workgroup. Builds that divide the same
/// work among different numbers of waves compare only so.
constexpr Attempt of_workgroup(const Target& target, Attempt attempt, Threads size) {
  const detail::u64 waves = detail::divide_up(size.value(), target.wave_size());
  attempt.instructions = detail::saturate(waves * attempt.instructions);
  attempt.loop_spills = detail::saturate(waves * attempt.loop_spills);
  return attempt;
}

/// True if `attempt` keeps in scratch what `original` keeps in registers, as a loop that is not unrolled does with its
/// arrays. That ends spills, and is no remedy.
constexpr bool adds_arrays(const Attempt& attempt, const Attempt& original) {
  // Spills can share their slots, so this may be too low. It is therefore asked only where more arrays are likely.
  const auto array_bytes = [](const Attempt& one) { return one.scratch - (Bytes{one.vgpr_spills.value()} * 4); };
  if (attempt.unrolls_less && attempt.has_arrays && array_bytes(attempt) > array_bytes(original)) return true;
  return (attempt.has_arrays && !original.has_arrays) || (attempt.has_arrays_in_loops && !original.has_arrays_in_loops);
}

/// True if `attempt` has no more spills and no more scratch than `original`, and adds no array.
constexpr bool costs_nothing(const Attempt& attempt, const Attempt& original) {
  return attempt.vgpr_spills <= original.vgpr_spills && attempt.sgpr_spills <= original.sgpr_spills &&
         attempt.loop_spills <= original.loop_spills && attempt.scratch <= original.scratch &&
         !adds_arrays(attempt, original);
}

/// True if `attempt` is worse than `original` by no count.
constexpr bool is_harmless(const Attempt& attempt, const Attempt& original) {
  return attempt.resident >= original.resident && costs_nothing(attempt, original);
}

/// True if it spills vector registers.
constexpr bool has_spills(const Attempt& attempt) { return attempt.vgpr_spills != Vgprs{} || attempt.loop_spills != 0; }

/// True if `attempt` should replace `best` without asking anybody: it is worse than `original` by no count, and better
/// than `best` by the first in which they differ.
constexpr bool is_better_build(const Attempt& attempt, const Attempt& best, const Attempt& original) {
  if (!is_harmless(attempt, original)) return false;
  if (attempt.resident != best.resident) return attempt.resident > best.resident;
  if (attempt.scratch != best.scratch) return attempt.scratch < best.scratch;
  if (attempt.loop_spills != best.loop_spills) return attempt.loop_spills < best.loop_spills;
  return attempt.vgpr_spills != best.vgpr_spills ? attempt.vgpr_spills < best.vgpr_spills
                                                 : attempt.sgpr_spills < best.sgpr_spills;
}

/// True if `attempt` moved the right way, so that it may pay together with another remedy.
constexpr bool is_promising(const Attempt& attempt, const Attempt& original) {
  if (adds_arrays(attempt, original)) return false;
  return attempt.resident > original.resident || attempt.loop_spills < original.loop_spills ||
         attempt.vgpr_spills < original.vgpr_spills || attempt.total_vgprs < original.total_vgprs;
}

namespace detail {

// Less is better.
constexpr std::array<u32, 8> rank_of(const Attempt& attempt, const Attempt& original) {
  const u32 lacking = u32_max - attempt.resident.value();
  const u32 loops = attempt.loop_spills;
  const u32 spills = attempt.vgpr_spills.value();
  const auto ranked = [&](u32 tier, u32 first, u32 second, u32 third) {
    return std::array{tier,
                      first,
                      second,
                      third,
                      attempt.sgpr_spills.value(),
                      attempt.scratch.value(),
                      attempt.effort,
                      attempt.instructions};
  };
  if (adds_arrays(attempt, original)) return ranked(4, 0, 0, 0);
  const bool is_free = is_harmless(attempt, original);
  if (!has_spills(attempt) && (has_spills(original) ? attempt.resident >= original.resident : is_free))
    return ranked(0, lacking, 0, 0);
  if (is_free && loops == 0 && original.loop_spills != 0) return ranked(1, lacking, spills, 0);
  if (is_free && attempt.resident > original.resident) return ranked(2, lacking, loops, spills);
  const bool spills_less =
      loops != original.loop_spills ? loops < original.loop_spills : attempt.vgpr_spills < original.vgpr_spills;
  return ranked(is_free || (spills_less && attempt.resident != UnitWaves{}) ? 3 : 4, loops, spills, lacking);
}

}  // namespace detail

/// True if `attempt` is a better remedy for `original` than `other` is. The best is to end all spills and lose no wave.
/// Next come ending those in loops, and then gaining waves, both at no cost. Last comes spilling less, in loops first,
/// even with fewer waves. Of equals, the plainest is preferred.
constexpr bool is_preferred(const Attempt& attempt, const Attempt& other, const Attempt& original) {
  return detail::rank_of(attempt, original) < detail::rank_of(other, original);
}

/// The index of the most preferred of `attempts`, of which the first is the original.
constexpr std::size_t best_attempt(std::span<const Attempt> attempts) {
  std::size_t best = 0;
  for (std::size_t i = 1; i < attempts.size(); ++i) {
    if (is_preferred(attempts[i], attempts[best], attempts.front())) best = i;
  }
  return best;
}

/// How much a harmless `attempt` helps, in a form that adds up over the kernels of a file. It is the share of waves
/// that it adds and of spills that it ends, where those in loops count most, and SGPRs and plain scratch least.
constexpr double gain_of(const Attempt& attempt, const Attempt& original) {
  const auto ended = [](double now, double before) { return before == 0 ? 0 : 1 - (now / before); };
  return ((attempt.resident - original.resident).value() / detail::greater<double>(original.resident.value(), 1)) +
         (2 * ended(attempt.loop_spills, original.loop_spills)) +
         ended(attempt.vgpr_spills.value(), original.vgpr_spills.value()) +
         ((ended(attempt.sgpr_spills.value(), original.sgpr_spills.value()) +
           ended(attempt.scratch.value(), original.scratch.value())) /
          10);
}

/// The times of several runs of one build.
struct Timing {
  double median = 0;  ///< The middle one.
  double spread = 0;  ///< The longest less the shortest.
};

/// True if `timing` beats `original` by more than the runs of either differ among themselves.
constexpr bool is_faster(const Timing& timing, const Timing& original) {
  return original.median - timing.median > detail::greater(timing.spread, original.spread);
}

/// True unless another of `attempts` is at least as good in resident waves, spilled VGPRs, spills in loops, scratch and
/// instructions. Of equals, the plainest is worth having.
constexpr bool is_worth_having(std::span<const Attempt> attempts, std::size_t index) {
  const Attempt& own = attempts[index];
  const auto covers = [](const Attempt& a, const Attempt& b) {
    return a.resident >= b.resident && a.vgpr_spills <= b.vgpr_spills && a.loop_spills <= b.loop_spills &&
           a.scratch <= b.scratch && a.instructions <= b.instructions && !adds_arrays(a, b);
  };
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    const Attempt& other = attempts[i];
    const bool is_plainer = other.effort != own.effort ? other.effort < own.effort : i < index;
    if (covers(other, own) && (!covers(own, other) || is_plainer)) return false;
  }
  return true;
}

}  // namespace regbudget
