// Measures versions of a function against its budget, and knows the budget that would gain a wave.
#pragma once

#include <regbudget/analysis/expected.hpp>
#include <regbudget/analysis/optimized.hpp>
#include <regbudget/analysis/passes.hpp>
#include <regbudget/rules/resident_step.hpp>

namespace regbudget::detail {

struct Version {
  // It has an assignment if that is of both files, and within the budget that it was measured against.
  Program program;
  CodeFigures figures{};
  Usage usage{};
  // By the pressure, and then by an assignment.
  bool may_fit = false;
  bool fits = false;
  // As many are resident as that budget aims at.
  bool has_waves = false;
};

class Judge {
 public:
  Judge(const Target& target, const Budget& budget, const OptimizeOptions& options)
      : target_(&target), own_(tightened(target, budget, 0)), options_(options) {}

  [[nodiscard]] const Target& target() const { return *target_; }
  [[nodiscard]] const Budget& own() const { return own_; }
  [[nodiscard]] const OptimizeOptions& options() const { return options_; }
  [[nodiscard]] bool sgprs_may_spill() const { return options_.goal != Goal::fits; }

  // What `aim` leaves for the values of `program`, with `margin` to spare.
  [[nodiscard]] Budget for_values(const Budget& aim, const Liveness& liveness, u32 margin = 0) const {
    Budget left = tightened(*target_, aim, added_vgprs(liveness).value() + margin);
    const Sgprs peak = peak_sgprs(liveness);
    // The host's allocator can lose a third of them to wide tuples, so they may grow only where that does no harm.
    if (sgprs_may_spill()) left.sgprs = within(aim.sgprs * 2 / 3, peak, peak + sgpr_loss);
    return left;
  }

  [[nodiscard]] Demand needs(const Budget& allowed, const Liveness& liveness) const {
    return demand(*target_, allowed, liveness, liveness.function().instructions());
  }

  [[nodiscard]] bool is_within(const Budget& allowed, const Liveness& liveness) const {
    return needs(allowed, liveness).forecast.outcome == SpillOutcome::fits;
  }

  // `usage` of the values, as the finished kernel has it and is launched.
  [[nodiscard]] Usage finished(Usage usage, const Liveness& liveness) const {
    constexpr Threads usual_launch{256};
    usage.vgprs += added_vgprs(liveness);
    if (sgprs_may_spill())
      usage.sgprs = with_reserved_sgprs(*target_, greater(peak_sgprs(liveness), options_.allocated_sgprs));
    usage.sgprs = lesser(usage.sgprs, with_reserved_sgprs(*target_, own_.sgprs));
    return launched_with(usage, within(usual_launch, own_.workgroup.min, own_.workgroup.max));
  }

  [[nodiscard]] UnitWaves resident(const Usage& usage) const {
    return lesser<UnitWaves>(residency(*target_, usage).waves, own_.waves_per_eu.max * target_->simds());
  }

  // Nothing if registers are not all that is in the way of more resident waves.
  [[nodiscard]] Maybe<Budget> next_wave(const Usage& usage) const {
    const Maybe<NextStep> step = options_.seeks_waves ? next_workgroup(*target_, usage) : Maybe<NextStep>{};
    if (!step || step->lds || (step->sgprs && sgprs_may_spill())) return {};
    const Waves waves = per_simd(*target_, step->waves);
    if (waves > own_.waves_per_eu.max) return {};
    Budget aim = own_;
    aim.waves_per_eu.min = waves;
    aim.sgprs = lesser(own_.sgprs, budget(*target_, waves).sgprs);
    if (step->sgprs) aim.sgprs = lesser(aim.sgprs, *step->sgprs - target_->gpu().reserved_sgprs);
    aim.total_vgprs = lesser(own_.total_vgprs, step->total_vgprs.value_or(limits(*target_, waves).total_vgprs));
    aim.vgprs = lesser(own_.vgprs, Vgprs{aim.total_vgprs.value()});
    return tightened(*target_, aim, 0);
  }

  // The budget to reach for a gain, if there can be one.
  [[nodiscard]] Maybe<Budget> aim_for(const Version& version) const {
    if (version.figures.spills == 0) return next_wave(version.usage);
    // Whether it needs scratch is in doubt while the banks together have room, and it could gain nothing else.
    const Forecast forecast = needs(for_values(own_, version.program.liveness()), version.program.liveness()).forecast;
    const bool is_in_doubt = overflows_to_agprs() && forecast.outcome != SpillOutcome::memory && !forecast.tight;
    return is_in_doubt && version.figures.waves == own_.waves_per_eu.max ? Maybe<Budget>{} : own_;
  }

  // Assigns `program` within `aim`. The search stops at `enough` waves, or else at those that the pressure allows.
  // The figures lack the cycles.
  [[nodiscard]] Version measure(const Program& program, const Budget& aim, Maybe<Waves> enough = {}) const {
    const Liveness& liveness = program.liveness();
    const Budget allowed = for_values(aim, liveness);
    const Demand needed = needs(allowed, liveness);
    Version version{program, {.total_vgprs = needed.footprint}};
    version.may_fit = needed.forecast.outcome == SpillOutcome::fits;
    if (version.may_fit) assign_to(version, aim, enough ? enough : best_waves(needed, liveness));
    version.figures.total_vgprs += TotalVgprs{added_vgprs(liveness).value()};
    if (!version.fits) {
      const Expected likely = expected(*target_, for_values(own_, liveness), liveness);
      version.usage = likely.usage;
      version.figures.spills = spills(program);
    }
    version = completed(std::move(version));
    version.has_waves = version.figures.waves >= aim.waves_per_eu.min;
    return version;
  }

  // What LLVM's allocator is expected to make of `program`.
  [[nodiscard]] Version foresee(const Program& program, std::span<const u32> numbers) const {
    const Liveness& liveness = program.liveness();
    const Budget allowed = for_values(own_, liveness);
    const Expected likely = expected(*target_, allowed, liveness, numbers);
    Version version{program, {likely.unspilled + TotalVgprs{added_vgprs(liveness).value()}}, likely.usage};
    if (likely.unspilled > allowed.total_vgprs) version.figures.spills = spills(program);
    return completed(std::move(version));
  }

  // `program` as an allocator has placed it.
  [[nodiscard]] Version placed(const Program& program, Vgprs vgprs, Agprs agprs) const {
    Version version = completed({program, {}, {.vgprs = vgprs, .agprs = agprs, .lds = own_.lds}});
    version.figures.total_vgprs = total_vgprs(*target_, version.usage.vgprs, agprs);
    return version;
  }

 private:
  // What an allocator usually loses to the alignment of scalar tuples.
  static constexpr Sgprs sgpr_loss{8};

  static Sgprs peak_sgprs(const Liveness& liveness) {
    return liveness.max_pressure(liveness.function().instructions()).sgprs;
  }

  [[nodiscard]] bool overflows_to_agprs() const {
    const Margin room = capacity(*target_, own_);
    return options_.goal == Goal::no_scratch && room.total_vgprs.value() > room.vgprs.value();
  }

  [[nodiscard]] Vgprs added_vgprs(const Liveness& liveness) const {
    if (!sgprs_may_spill()) return options_.headroom;
    return options_.headroom + spill_vgprs(*target_, peak_sgprs(liveness) + sgpr_loss - own_.sgprs);
  }

  [[nodiscard]] Waves best_waves(const Demand& needed, const Liveness& liveness) const {
    if (!options_.seeks_waves) return own_.waves_per_eu.min;
    return per_simd(*target_, resident(finished(needed.usage, liveness)));
  }

  void assign_to(Version& version, const Budget& aim, Maybe<Waves> enough) const {
    const Program& program = version.program;
    Budget allowed = for_values(aim, program.liveness());
    allowed.sgprs = aim.sgprs;
    // The search knows nothing of what is added, so it might stop just short of those waves.
    if (added_vgprs(program.liveness()) != Vgprs{} && enough.value_or(Waves{}) > aim.waves_per_eu.min) enough = {};
    const u32 effort = options_.effort;
    const Program of_wave = along(TakenBy::wave, program);
    const Program of_thread = along(TakenBy::thread, program);
    const Result<Assignment> assigned =
        assign_files(*target_, allowed, program.function(), of_wave.liveness(), of_thread.liveness(),
                     {options_.reserved, enough, effort, options_.shares_copies}, sgprs_may_spill() ? 1 : effort);
    if (!assigned) return;
    const Assignment& found = *assigned;
    const auto is_scalar = [&](ValueId id) { return program.function().value(id).kind == RegisterKind::sgpr; };
    version.fits =
        found.fits || (sgprs_may_spill() && !found.on_top.empty() && std::ranges::all_of(found.on_top, is_scalar));
    version.figures.total_vgprs = found.total_vgprs;
    version.usage = found.usage;
    if (found.fits && !rule_for_allocate(program.function())) version.program = program.with_assignment(found);
  }

  [[nodiscard]] Version completed(Version version) const {
    version.usage = finished(version.usage, version.program.liveness());
    version.figures.sgprs = peak_sgprs(version.program.liveness());
    version.figures.waves = per_simd(*target_, resident(version.usage));
    return version;
  }

  [[nodiscard]] double weighted_excess(const Program& program, u32 margin) const {
    const Budget allowed = for_values(own_, program.liveness(), margin);
    const Margin room = capacity(*target_, allowed);
    double sum = 0;
    for (const BlockId block : program.function().blocks()) {
      u32 vectors = 0;
      Sgprs scalars;
      for (const InstructionId id : program.function().instructions(block)) {
        const Pressure here = program.liveness().pressure(id);
        const Margin over = difference(taken(here, {}), room);
        vectors = greater(vectors, over.total_vgprs.value());
        if (options_.goal != Goal::no_scratch) vectors = greater(vectors, over.vgprs.value() + over.agprs.value());
        scalars = greater(scalars, here.sgprs + Sgprs{sgprs_may_spill() ? 0 : margin} - allowed.sgprs);
      }
      sum += program.frequencies()[block.index] * (vectors + (scalars.value() / 8.0));
    }
    return sum;
  }

  // For a program that has no assignment. An allocator loses some registers, so it spills more than the pressure says.
  [[nodiscard]] double spills(const Program& program) const {
    // Tuples that move between the banks leave large gaps.
    if (overflows_to_agprs()) return weighted_excess(program, capacity(*target_, own_).total_vgprs.value() / 8);
    double sum = 0;
    for (u32 margin = 3; sum == 0 && margin < 2 * target_->vgpr_file().value(); margin *= 2)
      sum = weighted_excess(program, margin);
    return sum;
  }

  const Target* target_;
  Budget own_;
  OptimizeOptions options_;
};

}  // namespace regbudget::detail
