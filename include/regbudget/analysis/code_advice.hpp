// What the code of a finished kernel adds to its advice, or takes from it: the descriptor held against the registers
// that the code names, LDS as the real limit, and no conclusion from figures that are in doubt.
#pragma once

#include <algorithm>
#include <regbudget/advice/assessment.hpp>
#include <regbudget/analysis/detail/advice_writer.hpp>
#include <span>

namespace regbudget {

/// How far the reading of a function can be relied on.
struct Reading {
  /// It calls other functions, which may need more.
  bool has_calls = false;
  /// Some registers or paths are hidden, so the live registers are not known.
  bool is_approximate = false;
  /// `may_hide_spills` holds for it.
  bool may_hide_spills = false;
  /// Its launch adds LDS of a size that is not known.
  bool lacks_lds = false;

  friend constexpr bool operator==(const Reading&, const Reading&) = default;
};

namespace detail {

constexpr Maybe<Advice> beyond_allocation(const Target& target, const Allocation& given, const Pressure& named) {
  Advice advice{.code = AdviceCode::beyond_allocation, .with_agprs = named.agprs != Agprs{}};
  Saving over;
  const Vgprs first_agpr = advice.with_agprs ? given.accum_offset.value_or(named.vgprs) : named.vgprs;
  const TotalVgprs needed = reached_vgprs(target, given, named);
  if (const TotalVgprs asked = encoded_vgprs(target, given.total_vgprs); needed > asked) {
    advice.total_vgprs = asked;
    over.total_vgprs = needed - asked;
  } else if (named.vgprs > first_agpr) {
    advice.accum_offset = first_agpr;
    over.total_vgprs = TotalVgprs{(named.vgprs - first_agpr).value()};
  } else if (given.sgprs) {
    const u32 granule = greater(target.gpu().sgpr_granule.value(), 1U);
    advice.sgprs = Sgprs{round_up(greater(given.sgprs->value(), 1U), granule)};
    if (named.sgprs > *advice.sgprs) over.sgprs = named.sgprs - *advice.sgprs;
  }
  advice.saving = over;
  return over.total_vgprs != TotalVgprs{} || over.sgprs != Sgprs{} ? advice : Maybe<Advice>{};
}

constexpr Maybe<Advice> overdeclared(const Target& target, const FinishedKernel& kernel, const Launch& allocated) {
  // A compiler has its reasons, such as padding and clobbers, and its user cannot edit the descriptor.
  if (kernel.dialect != Dialect::none && !disagrees_with_metadata(target, kernel)) return {};
  Launch now = allocated;
  now.usage = with_total_vgprs(target, now.usage, kernel.allocation->total_vgprs);
  Launch lowered = allocated;
  lowered.usage.vgprs = greater(kernel.named->vgprs, Vgprs{1});
  lowered.usage.agprs = kernel.named->agprs;
  Advice advice{.code = AdviceCode::overdeclared,
                .waves = resident_waves(target, now),
                .wanted = resident_waves(target, lowered),
                .total_vgprs = total_vgprs(target, lowered.usage.vgprs, lowered.usage.agprs)};
  if (target.gpu().agpr_file == AgprFile::shared)
    advice.accum_offset = Vgprs{round_up(lowered.usage.vgprs.value(), accum_alignment)};
  return *advice.wanted > *advice.waves ? advice : Maybe<Advice>{};
}

constexpr Maybe<Advice> lds_limits(const Target& target, const Launch& allocated) {
  const UnitWaves waves = resident_waves(target, allocated);
  const Maybe<NextStep> step = next_resident(target, allocated);
  if (waves == Waves{} || !step || !step->lds || step->total_vgprs || step->sgprs) return {};
  return Advice{
      .code = AdviceCode::lds_limits, .waves = waves, .lds = allocated.usage.lds + allocated.usage.dynamic_lds};
}

constexpr CodeChecks check_code(const Target& target, const Maybe<FinishedKernel>& kernel, Reading reading,
                                bool spills) {
  CodeChecks checks{.spills_unknown = reading.may_hide_spills,
                    .lds_unknown = reading.lacks_lds,
                    .trusts_live = !reading.is_approximate};
  const bool can_compare = kernel && kernel->allocation && kernel->named;
  if (can_compare) checks.beyond_allocation = beyond_allocation(target, *kernel->allocation, *kernel->named);
  if (kernel && !checks.beyond_allocation && !reading.lacks_lds && !is_above_bound(*kernel)) {
    const Launch allocated{as_allocated(target, *kernel), launch_to_advise(*kernel).has_size};
    checks.lds_limits = lds_limits(target, allocated);
    if (can_compare && !reading.has_calls && checks.trusts_live && !spills)
      checks.overdeclared = overdeclared(target, *kernel, allocated);
  }
  // Without a descriptor, the steps start from the live registers.
  checks.trusts_steps = !checks.beyond_allocation && !checks.overdeclared && !checks.spills_unknown &&
                        !checks.lds_unknown && (kernel || checks.trusts_live);
  return checks;
}

}  // namespace detail

/// The advice of `advise_finished` on `kernel`, held against its code. A register beyond the allocation comes first,
/// then LDS if that is the limit. A descriptor that must change takes the place of the steps, and needs
/// `kernel->named`. A `FinishedCode` gives the same in one call.
constexpr AdviceList with_code_advice(const Target& target, const Maybe<FinishedKernel>& kernel, Reading reading,
                                      const AdviceList& advice) {
  detail::AdviceWriter writer{
      {}, detail::check_code(target, kernel, reading, advice.find(AdviceCode::spilled).has_value())};
  writer.add(advice);
  return writer.finish();
}

/// Whether the usual remedy for the largest role is worth giving, beside the `advice` on a function.
constexpr bool role_remedy_applies(std::span<const Advice> advice, bool is_approximate) {
  using enum AdviceCode;
  const auto has = [&](AdviceCode code) { return std::ranges::find(advice, code, &Advice::code) != advice.end(); };
  if (is_approximate || has(beyond_allocation) || has(overdeclared)) return false;
  return has(spilled) || has(spills_to_memory) || (!has(lds_limits) && !has(no_next_wave));
}

}  // namespace regbudget
