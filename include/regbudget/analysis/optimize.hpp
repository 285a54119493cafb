// The one call for a host: ordering, rematerialization and assignment, and the policy on when they are worth it.
// docs/how-to/optimize.md explains it.
#pragma once

#include <regbudget/analysis/detail/optimizer/judge.hpp>
#include <utility>

namespace regbudget {

/// What a gain may cost in any case, as a factor of the estimated cycles.
inline constexpr double most_cycles = 1.05;

namespace detail {

// Orders and recomputes until the pressure is within `allowed`, or is as near as they get.
inline Program press(const Judge& judge, const Budget& allowed, Program program, bool recomputes_first) {
  const auto order = [&] { program = schedule(judge.target(), allowed, program, judge.options().effort); };
  if (!recomputes_first) order();
  if (judge.is_within(allowed, program.liveness())) return program;
  // The planner heeds only the total, of which values bound to the ArchVGPRs may have less.
  const Pressure peaks = program.liveness().max_pressure(program.function().instructions());
  Budget usable = allowed;
  usable.total_vgprs = lesser(
      allowed.total_vgprs, TotalVgprs{allowed.vgprs.value()} + TotalVgprs{peaks.agprs.value() + peaks.avgprs.value()});
  PlannedProgram planned = plan(judge.target(), usable, program);
  program = std::move(planned.program);
  if (recomputes_first || !planned.plan.rewrite.moves.empty()) order();
  return program;
}

// Only an assignment proves that code fits. Where that misses, the pressure must go lower.
inline Version fit(const Judge& judge, const Budget& aim, const Program& program, bool recomputes_first) {
  constexpr u32 most_tries = 4;
  Version version{program};
  Program pressed = program;
  for (u32 tries = 0, margin = 0; tries < most_tries; ++tries) {
    const Budget allowed = judge.for_values(aim, pressed.liveness(), margin);
    pressed = press(judge, allowed, pressed, recomputes_first);
    const Version tried = judge.measure(pressed, aim, aim.waves_per_eu.min);
    if (tries == 0 || tried.fits || tried.figures.total_vgprs < version.figures.total_vgprs) version = tried;
    const Forecast forecast = judge.needs(allowed, pressed.liveness()).forecast;
    if (tried.fits || forecast.outcome != SpillOutcome::fits) break;
    margin += lesser(forecast.margin.total_vgprs.value(), forecast.margin.vgprs.value()) +
              greater((tried.figures.total_vgprs - aim.total_vgprs).value(), 2U);
  }
  version.figures.cycles = estimate_cycles(version.program);
  return version;
}

constexpr OptimizeOutcome why_unfit(const Version& version) {
  return version.may_fit ? OptimizeOutcome::does_not_pack : OptimizeOutcome::too_many_live;
}

inline OptimizeOutcome judge_spills(const CodeFigures& before, const Version& after) {
  // A small fall in pressure makes an allocator spill more about as often as less.
  constexpr double most_left = 2.0 / 3;
  // A reload takes longer, but other instructions hide some of that.
  constexpr double cycles_for_a_spill = 20;
  const CodeFigures& now = after.figures;
  if (now.spills > most_left * before.spills || (!after.fits && now.total_vgprs > before.total_vgprs))
    return why_unfit(after);
  if (now.cycles > (most_cycles * before.cycles) + (cycles_for_a_spill * (before.spills - now.spills)))
    return OptimizeOutcome::too_slow;
  return after.fits ? OptimizeOutcome::ends_spills : OptimizeOutcome::cuts_spills;
}

inline OptimizeOutcome judge_wave(const CodeFigures& before, const Version& after) {
  if (!after.fits) return why_unfit(after);
  // The SGPRs may have taken what the vector registers gave.
  if (!after.has_waves) return OptimizeOutcome::too_many_live;
  return after.figures.cycles <= most_cycles * before.cycles ? OptimizeOutcome::gains_wave : OptimizeOutcome::too_slow;
}

}  // namespace detail

/// False if the pressure is too low for `optimize` to be worth a call. A host can ask this before it works out traits
/// and dependences.
inline bool may_gain(const Target& target, const Budget& budget, const Liveness& liveness,
                     const OptimizeOptions& options = {}) {
  // An assignment seldom loses more than this to alignment and fragments.
  constexpr std::uint32_t loss = 4;
  const detail::Judge judge{target, budget, options};
  const Demand needed = judge.needs(judge.for_values(judge.own(), liveness), liveness);
  Usage usage = judge.finished(needed.usage, liveness);
  usage.vgprs += Vgprs{loss};
  return needed.forecast.outcome != SpillOutcome::fits || needed.forecast.tight || judge.next_wave(usage);
}

/// Ends the spills of `program` under `budget`, or cuts them clearly. If it has none, it gains a resident wave where
/// that costs at most 5% of the estimated cycles. Otherwise it changes nothing. A launch size that the budget leaves
/// open is taken to be 256 threads, or the nearest that it allows. It fails for values that `assign` refuses.
inline Result<Optimized> optimize(const Target& target, const Budget& budget, const Program& program,
                                  const OptimizeOptions& options = {}) {
  if (const Maybe<Error> error = detail::check_values(target, program.function())) return *error;
  const detail::Judge judge{target, budget, options};
  detail::Version given = judge.measure(program, judge.own());
  given.figures.cycles = estimate_cycles(program);
  Optimized result{OptimizeOutcome::nothing_to_gain, given.program, given.figures, given.figures};
  const Maybe<Budget> aim = judge.aim_for(given);
  if (!aim) return result;
  result.aim = aim->total_vgprs;
  const auto verdict = given.figures.spills > 0 ? detail::judge_spills : detail::judge_wave;
  // A new order adds no instruction, so it goes first. Recomputing first leaves it more room to hide latency.
  for (const bool recomputes_first : {false, true}) {
    const detail::Version tried = detail::fit(judge, *aim, program, recomputes_first);
    const OptimizeOutcome outcome = verdict(given.figures, tried);
    if (is_gain(outcome)) return Optimized{outcome, tried.program, given.figures, tried.figures, result.aim};
    if (result.rejected && outcome < result.outcome) break;
    result.outcome = outcome;
    result.rejected = tried.figures;
    // The other order of the passes seldom changes the pressure by more than a few registers.
    if (given.figures.spills == 0 && tried.figures.total_vgprs > aim->total_vgprs + TotalVgprs{4}) break;
  }
  return result;
}

/// In place of the host's scheduler: it orders every region to hide latency, and then brings `program` as near to
/// `budget` as it can, at any cost. The host must judge whether the result is worth having.
inline Program order_afresh(const Target& target, const Budget& budget, const Program& program,
                            const OptimizeOptions& options = {}) {
  // Code that has room to spare should leave some to the assignment.
  constexpr std::uint32_t spare = 8;
  const detail::Judge judge{target, budget, options};
  const Program ordered = hide_latency(target, judge.for_values(judge.own(), program.liveness(), spare), program);
  const detail::Version first = detail::fit(judge, judge.own(), ordered, /*recomputes_first=*/false);
  if (first.fits) return first.program;
  const detail::Version second = detail::fit(judge, judge.own(), ordered, /*recomputes_first=*/true);
  return second.fits || second.figures.spills < first.figures.spills ? second.program : first.program;
}

}  // namespace regbudget
