// The advice that launches, finished kernels and functions share: what makes a kernel launch, what gains it waves, and
// what would end its spills.
#pragma once

#include <regbudget/advice/advice_list.hpp>
#include <regbudget/rules/resident_step.hpp>

namespace regbudget::detail {

constexpr Advice advice_for_step(AdviceCode code, const Target& target, const Usage& usage, const NextStep& step) {
  return {.code = code,
          .waves = step.waves,
          .total_vgprs = step.total_vgprs,
          .sgprs = step.sgprs,
          .lds = step.lds,
          .saving = saving(target, usage, step),
          .with_agprs = usage.agprs != Agprs{}};
}

constexpr Maybe<Threads> largest_launch(const Target& target, const Usage& usage) {
  for (u32 size = round_down(lesser(usage.workgroup.max, any_workgroup.max).value(), target.wave_size()); size > 0;
       size -= target.wave_size()) {
    if (residency(target, launched_with(usage, Threads{size})).workgroups != Workgroups{}) return Threads{size};
  }
  return {};
}

constexpr void add_launch_failure(const Target& target, const Launch& launch, AdviceList& list) {
  list.push_back({.code = AdviceCode::cannot_launch,
                  .resources = least_residency(target, launch).limited_by,
                  .threads = launch.has_size ? launch.usage.workgroup.max : Maybe<Threads>{}});
  if (const Maybe<NextStep> step = next_resident(target, launch))
    list.push_back(advice_for_step(AdviceCode::to_launch, target, launch.usage, *step));
  if (const Maybe<Threads> size = largest_launch(target, launch.usage))
    list.push_back({.code = AdviceCode::largest_launch, .threads = size});
  if (target.gpu().agpr_file == AgprFile::shared && launch.usage.vgprs > target.gpu().bank_vgprs)
    list.push_back({.code = AdviceCode::bank_exceeded, .total_vgprs = TotalVgprs{target.gpu().bank_vgprs.value()}});
}

// What is known of a kernel beyond its launch.
struct Circumstances {
  Dialect dialect = Dialect::attributes;
  Maybe<TotalVgprs> live{};
  // Padding in the descriptor holds it to this.
  Waves most_waves{u32_max};
  // These must go too, before the counts fall.
  Sgprs spilled_sgprs{};
  TotalVgprs spilled_vgprs{};
};

// The least request for waves under which the compiler keeps to the limits of `step`, if it would obey one.
constexpr Maybe<Waves> waves_to_force(const Target& target, const Launch& launch, const NextStep& step) {
  if (step.lds) return {};
  // With an open size, the kernel is taken to have a bound that allows its counts.
  Attributes asked{.workgroup = launch.usage.workgroup, .lds = launch.usage.lds};
  if (!launch.has_size) asked.workgroup = Range{Threads{1}, largest_launch(target, launch.usage).value_or(Threads{1})};
  for (const Waves waves : each(Range{Waves{2}, target.max_waves()})) {
    const Limits most = limits(target, waves);
    const Sgprs sgprs{pools(target).sgprs.share(waves.value())};
    if (most.total_vgprs > step.total_vgprs.value_or(most.total_vgprs) || sgprs > step.sgprs.value_or(sgprs)) continue;
    asked.waves_per_eu = Request<Waves>{waves};
    return budget(target, asked).capped_by == Cap::waves_per_eu ? waves : Maybe<Waves>{};
  }
  return {};
}

// Adds the step under `wave_code` if it is the next printed wave too, and otherwise in waves per CU or WGP.
constexpr bool add_step(AdviceCode wave_code, const Target& target, const Launch& launch, const Circumstances& known,
                        AdviceList& list) {
  const Maybe<NextStep> step = next_resident(target, launch);
  if (!step) return false;
  // Padding holds the kernel to its most waves as more registers would.
  Usage padded = after_saving(target, launch.usage, *step);
  const TotalVgprs least = least_vgprs(target, lesser(known.most_waves, target.max_waves()));
  padded = with_total_vgprs(target, padded, greater(least, total_vgprs(target, padded.vgprs, padded.agprs)));
  const UnitWaves reached = resident_waves(target, {padded, launch.has_size});
  if (reached <= resident_waves(target, launch)) return false;
  Usage live = launch.usage;
  live.sgprs += known.spilled_sgprs;
  Advice advice = advice_for_step(AdviceCode::next_workgroup, target, live, *step);
  advice.waves = reached;
  if (step->total_vgprs) {
    Saving saved = *advice.saving;
    saved.total_vgprs += known.spilled_vgprs;
    advice.saving = saved;
  }
  const Waves waves = per_simd(target, reached);
  const Waves printed = occupancy(target, launch.usage).waves.max;
  if (!launch.has_size || (waves > printed && waves * target.simds() == reached)) {
    advice.code = wave_code;
    advice.waves = waves;
    if (waves <= printed) advice.wanted = printed;
  }
  list.push_back(advice);
  if (const auto forced = known.dialect == Dialect::none ? Maybe<Waves>{} : waves_to_force(target, launch, *step)) {
    advice.code = AdviceCode::force_waves;
    advice.waves = forced;
    advice.wanted = {};
    advice.live = known.live;
    advice.dialect = known.dialect;
    list.push_back(advice);
  }
  return true;
}

// Fills in the mildest change that gives a kernel `needed` registers in place of `now`, or else the most that it can
// get.
constexpr Advice with_more_registers(const Target& target, const Usage& usage, TotalVgprs now, TotalVgprs needed,
                                     Advice advice) {
  const Attributes bounded{.workgroup = usage.workgroup, .lds = usage.lds};
  const Budget own = budget(target, bounded);
  TotalVgprs best = limits(target, waves_by_vgprs(target, now)).total_vgprs;
  for (Waves waves = waves_by_vgprs(target, now); waves > Waves{} && (best < needed || !advice.waves); --waves) {
    const TotalVgprs most = limits(target, waves).total_vgprs;
    if (most <= best) continue;
    const Threads bound{waves.value() * target.simds() * target.wave_size()};
    // Triton's workgroups are a power of two.
    if (waves < own.waves_per_eu.min && advice.dialect == Dialect::triton && (waves.value() & (waves.value() - 1)) != 0)
      continue;
    advice.waves = waves;
    advice.total_vgprs = best = most;
    if (waves < own.waves_per_eu.min) advice.threads = bound;
  }
  return advice;
}

}  // namespace regbudget::detail
