// The advice on finished code, where nothing is left to forecast.
#pragma once

#include <regbudget/advice/assessment.hpp>
#include <regbudget/analysis/call_evidence.hpp>
#include <regbudget/analysis/code_advice.hpp>
#include <regbudget/analysis/demand.hpp>

namespace regbudget {

/// All the evidence about a function whose registers are allocated already.
struct FinishedCode {
  /// The demand of the whole function, with the `forecast.outcome` that the code shows.
  Demand live{};
  /// Absent for code without a descriptor, whose steps then start from `live.usage`.
  Maybe<FinishedKernel> kernel{};
  /// Its calls and its scratch.
  CallEvidence calls{};
  /// Some registers or paths are hidden, so `live` cannot be relied on.
  bool is_approximate = false;
  /// `may_hide_spills` holds for it.
  bool may_hide_spills = false;
  /// Its launch adds LDS of a size that is not known.
  bool lacks_lds = false;

  friend constexpr bool operator==(const FinishedCode&, const FinishedCode&) = default;
};

namespace detail {

constexpr Maybe<Advice> cost_of_allocation(const Target& target, const FinishedKernel& kernel, TotalVgprs live) {
  const auto waves_with = [&](TotalVgprs count) {
    Launch launch = launch_to_advise(kernel);
    launch.usage = with_total_vgprs(target, launch.usage, count);
    return per_simd(target, resident_waves(target, launch));
  };
  const TotalVgprs allocated = allocated_vgprs(target, kernel);
  const Advice advice{.code = AdviceCode::allocation_costs,
                      .waves = waves_with(allocated),
                      .wanted = waves_with(live),
                      .total_vgprs = allocated};
  return *advice.wanted > *advice.waves ? advice : Maybe<Advice>{};
}

// Without a `reading`, the figures are not held against the code.
constexpr AdviceList decide_advice(const Target& target, const FinishedCode& code, const Maybe<Reading>& reading) {
  using enum AdviceCode;
  const bool has_calls = code.calls.has_calls;
  const bool spills = code.live.forecast.outcome == SpillOutcome::memory;
  const auto writer_for = [&](bool has_spilled) {
    return AdviceWriter{code.calls, reading ? check_code(target, code.kernel, *reading, has_spilled) : CodeChecks{}};
  };
  if (spills && !code.kernel) {
    AdviceWriter writer = writer_for(spills);
    writer.add(Advice{.code = spilled});
    return writer.finish();
  }
  // A callee may hold more than the kernel does.
  const Maybe<TotalVgprs> live = has_calls ? Maybe<TotalVgprs>{} : code.live.footprint;
  const FinishedKernel kernel = code.kernel.value_or({.launch = {code.live.usage}, .dialect = Dialect::none});
  const Assessment verdicts = assess(target, kernel, {live, spills});
  const bool has_step = verdicts.advice.find(next_wave) || verdicts.advice.find(next_workgroup);
  const bool is_in_trouble = verdicts.advice.find(spilled) || verdicts.advice.find(cannot_launch);

  AdviceWriter writer = writer_for(verdicts.advice.find(spilled).has_value());
  if (has_calls && !is_in_trouble) writer.add(Advice{.code = lower_bound});
  if (code.kernel && live && has_step && !verdicts.unpadded_waves) {
    if (const Maybe<Advice> costs = cost_of_allocation(target, kernel, *live)) writer.add(*costs);
  }
  writer.add(verdicts.advice);
  if (has_calls && is_in_trouble) writer.add(Advice{.code = lower_bound});
  if (!has_step && !is_in_trouble && !verdicts.advice.find(padded)) writer.add(Advice{.code = no_next_wave});
  return writer.finish();
}

}  // namespace detail

/// All the advice on `code`, in this order: warnings, what its counts cost, their causes, and the steps to more waves
/// or a smaller descriptor in their place. It leaves out what a doubt undermines.
constexpr AdviceList advise_finished(const Target& target, const FinishedCode& code) {
  const Reading reading{code.calls.has_calls, code.is_approximate, code.may_hide_spills, code.lacks_lds};
  return detail::decide_advice(target, code, reading);
}

/// The advice that follows from the counts alone, with no check of the descriptor or the LDS. The arguments are as in
/// `FinishedCode`.
constexpr AdviceList advise_finished(const Target& target, const Demand& live, const Maybe<FinishedKernel>& kernel,
                                     bool has_calls = false) {
  return detail::decide_advice(target, {live, kernel, {.has_calls = has_calls}}, {});
}

}  // namespace regbudget
