// The search for a plan. docs/planner.md defines its terms.
//
// Idea: sweep the function for cuts that bring every step down to what the worst one can reach, and repeat while
// that helps. Then drop the cuts that are not needed. For a small function, also try single options, prove each cut
// needed, and search best first for a cheaper plan.
// Invariant: estimates only propose cuts. `best_` changes only when a fresh analysis shows that the worst step
// got better, so a plan is never worse than no plan, and the search ends.
// Cost: one rewrite and one analysis for each set of cuts that is tried. For a large function their number is bounded.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/planner/pruning.hpp>
#include <regbudget/analysis/detail/planner/sweep.hpp>
#include <set>
#include <utility>
#include <vector>

namespace regbudget::detail {

class Planner {
 public:
  Planner(const Gauge& gauge, const Liveness& liveness, std::span<const InstructionTraits> traits,
          std::span<const double> frequencies)
      : gauge_(gauge),
        recipes_(liveness.function(), traits),
        applier_(recipes_, frequencies),
        best_(liveness),
        first_agprs_(best_.peaks().agprs) {}
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;
  ~Planner() = default;

  const Trial& plan() {
    const bool sgprs_may_spill = gauge_.goal != Goal::fits;
    const Sgprs allowed = gauge_.budget->sgprs;
    const Sgprs start = best_.peak_sgprs();
    // Freeing a spill VGPR removes both problems, so SGPRs come first.
    relieve(gauge_.with(sgprs_may_spill ? most_sgprs(allowed, start, vector_excess(best_, {})) : allowed), true);
    const Sgprs bound = sgprs_may_spill ? with_full_lanes(best_.peak_sgprs()) : greater(best_.peak_sgprs(), allowed);
    relieve(gauge_.with(bound), false);
    if (needs_split()) relieve_banks(gauge_.with(bound, hot_spot(best_, gauge_.with(bound), false).over));
    Gauge reached = gauge_.with(bound, vector_excess(best_, bound));
    // Dropping cuts cannot take the AGPRs above their first peak, so the ArchVGPRs get the rest.
    if (needs_split()) reached = reached.split_for(lesser(first_agprs_, reached.agprs_beside(best_.peaks().vgprs)));
    prune(best_, reached);
    search_cheaper(reached);
    if (sgprs_may_spill && start > bound) {
      // SGPR moves that the vectors turned out not to need.
      reached.sgprs = most_sgprs(bound, start, reached.tolerated);
      prune(best_, reached);
    }
    return best_;
  }

  // Why each of `values` of the plan still lives at `point`.
  std::vector<Hindrance> hindrances(std::span<const TrialValue> values, Step point) {
    Touches touches{best_};
    OptionFinder finder{recipes_, applier_, best_, touches};
    std::vector<Hindrance> found;
    for (const TrialValue value : values) {
      const Option option = finder.find(value, point).back();
      const Hindrance of_possible = option.extends.empty() ? Hindrance::no_gain : Hindrance::inputs_as_large;
      found.push_back(option.cuts.empty() ? option.hindrance : of_possible);
    }
    return found;
  }

 private:
  static constexpr u32 small_size = 300;
  // Instructions that each exact search may analyse in all, which is enough to exhaust small functions.
  static constexpr u32 exact_effort = 60'000;
  static constexpr u32 most_rounds = 8;
  static constexpr u32 most_prunings = 4;

  [[nodiscard]] u32 size() const { return greater(recipes_.function().instructions().size(), 1U); }

  Trial evaluate(Cuts cuts, const Cuts& more = {}) {
    cuts.insert(cuts.end(), more.begin(), more.end());
    return Trial{applier_.apply(std::move(cuts))};
  }

  // The most SGPRs that take no more spill VGPRs than `count` does.
  [[nodiscard]] Sgprs with_full_lanes(Sgprs count) const {
    const Sgprs allowed = gauge_.budget->sgprs;
    return allowed + Sgprs{gauge_.target->wave_size()} * spill_vgprs(*gauge_.target, count - allowed).value();
  }

  // The most SGPRs from `low` to about `high` whose spill VGPRs keep the vector excess within `level`.
  [[nodiscard]] Sgprs most_sgprs(Sgprs low, Sgprs high, u32 level) const {
    const Sgprs lanes{gauge_.target->wave_size()};
    for (u32 more = std::bit_floor((with_full_lanes(high) - low) / lanes); more > 0; more /= 2) {
      if (low < high && vector_excess(best_, low + lanes * more) <= level) low += lanes * more;
    }
    return low;
  }

  static HotSpot hot_spot(const Trial& trial, const Gauge& gauge, bool scalar) {
    HotSpot spot;
    constexpr InstructionId nowhere{none};
    InstructionId counted = nowhere;
    for (const Step step : trial.steps()) {
      const u32 here = gauge.over(trial.pressure(step), scalar);
      if (here > spot.over) {
        spot = {here, 0, step};
        counted = nowhere;
      }
      const InstructionId position = trial.position(step);
      if (here != 0 && here == spot.over && std::exchange(counted, position) != position) ++spot.positions;
    }
    return spot;
  }

  // True if the peaks of both banks add up, wherever they lie. Without scratch as the goal, values may change banks.
  [[nodiscard]] bool needs_split() const {
    return gauge_.target->gpu().agpr_file == AgprFile::shared && gauge_.goal != Goal::no_scratch &&
           first_agprs_ != Agprs{};
  }

  [[nodiscard]] u32 vector_excess(const Trial& trial, Sgprs peak_sgprs) const {
    const Gauge gauge = gauge_.with(peak_sgprs);
    return greater(hot_spot(trial, gauge, false).over,
                   needs_split() ? gauge.over(bound_to_banks(trial.peaks()), false) : 0);
  }

  [[nodiscard]] bool meets(const Trial& trial, const Gauge& gauge) const {
    const Sgprs peak = trial.peak_sgprs();
    return peak <= gauge.sgprs && vector_excess(trial, peak) <= gauge.tolerated;
  }

  std::vector<Cuts> options_at(const Trial& trial, Step point, bool scalar) {
    Touches touches{trial};
    OptionFinder finder{recipes_, applier_, trial, touches};
    std::vector<Cuts> all;
    for (const TrialValue value : trial.values()) {
      const bool is_scalar = trial.value(value).kind == RegisterKind::sgpr;
      if (is_scalar != scalar || !finder.may_move(value) || !finder.lives_after(value, point)) continue;
      for (Option& option : finder.find(value, point)) {
        if (!option.cuts.empty()) all.push_back(std::move(option.cuts));
      }
    }
    return all;
  }

  // Takes `cuts` if they make the worst step better, and harm nothing else.
  bool try_cuts(const Cuts& cuts, const HotSpot& spot, const Gauge& gauge, bool scalar) {
    if (cuts.empty()) return false;
    Trial trial = evaluate(best_.cuts(), cuts);
    const bool harmless = scalar ? vector_excess(trial, trial.peak_sgprs()) <= vector_excess(best_, best_.peak_sgprs())
                                 : trial.peak_sgprs() <= gauge.sgprs;
    if (!harmless || !hot_spot(trial, gauge, scalar).better_than(spot)) return false;
    // A move that frees one bank may keep an input alive at the peak of the other.
    if (!scalar && needs_split() && vector_excess(trial, gauge.sgprs) > vector_excess(best_, gauge.sgprs)) return false;
    best_ = std::move(trial);
    return true;
  }

  bool improve(const HotSpot& spot, const Gauge& gauge, bool scalar) {
    Touches touches{best_};
    const auto sweep = [&](Risk risk) {
      return Sweep{{recipes_, applier_, best_, touches}, best_, gauge, scalar, risk};
    };
    for (const Risk risk : {Risk::any, Risk::even, Risk::zero}) {
      const u32 level = sweep(risk).least_over(spot.point);
      if (level >= spot.over) break;
      if (try_cuts(sweep(risk).cuts_for(level), spot, gauge, scalar)) return true;
    }
    const u32 level = sweep(Risk::shared).least_over(spot.point);
    if (level < spot.over && try_cuts(sweep(Risk::shared).cuts_for(level), spot, gauge, scalar)) return true;
    if (size() > small_size) return false;
    const std::vector<Cuts> options = options_at(best_, spot.point, scalar);
    return std::any_of(options.begin(), options.end(),
                       [&](const Cuts& cuts) { return try_cuts(cuts, spot, gauge, scalar); });
  }

  void relieve(const Gauge& gauge, bool scalar) {
    for (u32 round = 0; round < most_rounds || size() <= small_size; ++round) {
      const HotSpot spot = hot_spot(best_, gauge, scalar);
      if (spot.over == 0 || !improve(spot, gauge, scalar)) return;
    }
  }

  // Lowers the peak of the ArchVGPRs to what that of the AGPRs leaves, and then the other way round.
  void relieve_banks(const Gauge& gauge) {
    const auto is_over = [&] { return gauge.over(bound_to_banks(best_.peaks()), false) != 0; };
    if (is_over()) relieve(gauge.split_for(best_.peaks().agprs), false);
    if (is_over()) relieve(gauge.split_for(gauge.agprs_beside(best_.peaks().vgprs)), false);
  }

  bool try_without(Trial& trial, std::span<const Cut> dropped, const Gauge& gauge) {
    const std::set<Cut> gone{dropped.begin(), dropped.end()};
    Cuts fewer = trial.cuts();
    std::erase_if(fewer, [&](const Cut& cut) { return gone.contains(cut); });
    Trial smaller = evaluate(std::move(fewer));
    if (!meets(smaller, gauge)) return false;
    trial = std::move(smaller);
    return true;
  }

  void prune(Trial& trial, const Gauge& gauge) {
    // If the estimate was wrong somewhere, it may still hold for the cuts before that.
    for (u32 tries = 0, share = 1; tries < most_prunings && !trial.cuts().empty() && size() > small_size; ++tries) {
      const Cuts spare = Pruning{recipes_, trial, gauge}.spare_cuts();
      if (spare.size() < share) break;
      if (!try_without(trial, std::span{spare}.first(spare.size() / share), gauge)) share *= 2;
    }
    if (size() <= small_size || trial.cuts().size() * size() <= exact_effort / 2) prune_exactly(trial, gauge);
  }

  // Drops every cut that `trial` can do without, the dearest first. A run of successes tries ever more at once.
  void prune_exactly(Trial& trial, const Gauge& gauge) {
    for (std::size_t before = none; trial.cuts().size() < before;) {
      Cuts cuts = trial.cuts();
      before = cuts.size();
      std::sort(cuts.begin(), cuts.end(), [&](const Cut& a, const Cut& b) {
        return std::pair{-applier_.cost(a), a} < std::pair{-applier_.cost(b), b};
      });
      for (std::size_t first = 0, count = cuts.size(); first < cuts.size();) {
        count = lesser(count, cuts.size() - first);
        const bool dropped = try_without(trial, std::span{cuts}.subspan(first, count), gauge);
        if (dropped || count == 1) first += count;
        count = dropped ? 2 * count : 1;
      }
    }
  }

  // Best first: any plan must free something at the worst step, so its options are the only branches.
  void search_cheaper(const Gauge& gauge) {
    if (size() > small_size) return;
    std::set<std::pair<double, Cuts>> open{{0, {}}};
    for (u32 effort = 0; effort < exact_effort && !open.empty() && open.begin()->first < best_.cost();
         effort += size()) {
      Trial trial = evaluate(open.extract(open.begin()).value().second);
      if (meets(trial, gauge)) {
        prune(trial, gauge);
        best_ = std::move(trial);
        return;
      }
      const bool scalar = trial.peak_sgprs() > gauge.sgprs;
      for (const Cuts& option : options_at(trial, hot_spot(trial, gauge, scalar).point, scalar)) {
        std::set<Cut> cuts{trial.cuts().begin(), trial.cuts().end()};
        cuts.insert(option.begin(), option.end());
        double cost = 0;
        for (const Cut& cut : cuts) cost += applier_.cost(cut);
        if (cuts.size() > trial.cuts().size()) open.emplace(cost, Cuts{cuts.begin(), cuts.end()});
      }
    }
  }

  Gauge gauge_;
  Recipes recipes_;
  CutApplier applier_;
  Trial best_;
  Agprs first_agprs_;
};

}  // namespace regbudget::detail
