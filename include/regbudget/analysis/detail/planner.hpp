// The search for a plan.
//
// Idea: find the instruction that is furthest over the budget, take the options with the least cost for each register
// until it should fit, and repeat. Then drop the cuts that are not needed. For a small function, search best first for
// a cheaper plan.
// Invariant: estimates only propose cuts. `best_` changes only when a fresh analysis shows that the worst instruction
// got better, so a plan is never worse than no plan, and the search ends.
// Cost: one rewrite and one analysis of the function for each set of cuts that is tried.
#pragma once

#include <algorithm>
#include <map>
#include <regbudget/analysis/demand.hpp>
#include <regbudget/analysis/detail/options.hpp>
#include <set>
#include <vector>

namespace regbudget::detail {

// What a plan is held to.
struct Bounds {
  Sgprs sgprs;
  // The vector excess that is tolerated.
  u32 vector_excess = 0;
};

// The worst instruction by one measure.
struct HotSpot {
  u32 over = 0;
  // How many of the first function's positions are as bad.
  u32 positions = 0;
  InstructionId point;

  [[nodiscard]] bool better_than(const HotSpot& other) const {
    return std::pair{over, positions} < std::pair{other.over, other.positions};
  }
};

class Planner {
 public:
  Planner(const Target& target, const Budget& budget, const Liveness& liveness,
          std::span<const InstructionTraits> traits, std::span<const double> frequencies)
      : target_(&target),
        budget_(&budget),
        recipes_(liveness.function(), traits),
        applier_(recipes_, frequencies),
        best_(evaluate({})) {}
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;
  ~Planner() = default;

  Trial plan(bool sgprs_may_spill) && {
    const Sgprs start = sgprs(best_);
    if (!sgprs_may_spill) relieve({budget_->sgprs}, true);
    // Freeing a spill VGPR removes both problems, so it comes first, one VGPR's lanes at a time.
    for (Sgprs goal = start;
         sgprs_may_spill && vector_excess(best_, goal) > vector_excess(best_, {}) && sgprs(best_) <= goal;) {
      goal =
          budget_->sgprs + (Sgprs{target_->wave_size()} * (spill_vgprs(*target_, goal - budget_->sgprs).value() - 1));
      relieve({goal}, true);
    }
    const auto sgpr_bound = [&] {
      const Sgprs lanes = Sgprs{target_->wave_size()} * spill_vgprs(*target_, sgprs(best_) - budget_->sgprs).value();
      return sgprs_may_spill ? budget_->sgprs + lanes : greater(sgprs(best_), budget_->sgprs);
    };
    relieve({sgpr_bound()}, false);
    Bounds reached{sgpr_bound(), vector_excess(best_, sgpr_bound())};
    prune(best_, reached);
    search_cheaper(reached);
    if (sgprs_may_spill) {
      // SGPR moves that the vectors turned out not to need.
      reached.sgprs = greater(reached.sgprs, start);
      prune(best_, reached);
    }
    return std::move(best_);
  }

  [[nodiscard]] u32 vector_over(Pressure pressure, Sgprs peak_sgprs) const {
    pressure.sgprs = peak_sgprs;
    const Excess over = excess(*target_, *budget_, pressure);
    return greater(over.vgprs.value() + over.agprs.value(), over.total_vgprs.value());
  }

 private:
  // Instructions that the exact search may analyse in all, which is enough to exhaust small functions.
  static constexpr u32 search_effort = 60'000;
  static constexpr u32 searched_size = 300;
  static constexpr std::size_t retries = 8;

  Trial evaluate(Cuts cuts) {
    Rewrite rewrite = applier_.apply(std::move(cuts));
    Trial trial{{},
                0,
                std::move(rewrite.origins),
                std::move(rewrite.moves),
                *analyze(std::move(rewrite.function), ~std::size_t{0})};
    for (const Move& move : trial.moves) {
      trial.cuts.push_back({move.before.index, move.value.index});
      trial.cost += move.cost;
    }
    return trial;
  }

  Trial evaluate_with(Cuts cuts, const Cuts& more) {
    cuts.insert(cuts.end(), more.begin(), more.end());
    return evaluate(std::move(cuts));
  }

  static Sgprs sgprs(const Trial& trial) {
    return trial.liveness.max_pressure(trial.liveness.function().instructions()).sgprs;
  }

  [[nodiscard]] u32 over(const Pressure& pressure, const Bounds& bounds, bool scalar) const {
    return scalar ? (pressure.sgprs - bounds.sgprs).value()
                  : detail::over(vector_over(pressure, bounds.sgprs), bounds.vector_excess);
  }

  [[nodiscard]] HotSpot hot_spot(const Trial& trial, const Bounds& bounds, bool scalar) const {
    HotSpot spot;
    u32 counted = none;
    for (const InstructionId id : trial.liveness.function().instructions()) {
      const u32 here = over(trial.liveness.pressure(id), bounds, scalar);
      if (here > spot.over) {
        spot = {here, 0, id};
        counted = none;
      }
      const u32 position = trial.origins[id.index].position.index;
      if (here != 0 && here == spot.over && std::exchange(counted, position) != position) ++spot.positions;
    }
    return spot;
  }

  [[nodiscard]] u32 vector_excess(const Trial& trial, Sgprs peak_sgprs) const {
    return hot_spot(trial, {peak_sgprs}, false).over;
  }

  [[nodiscard]] bool meets(const Trial& trial, const Bounds& bounds) const {
    return sgprs(trial) <= bounds.sgprs && vector_excess(trial, sgprs(trial)) <= bounds.vector_excess;
  }

  static std::vector<Option> options_at(OptionFinder& finder, const Trial& trial, bool scalar) {
    std::vector<Option> options;
    for (const u32 value : finder.live().touched()) {
      const bool is_scalar = trial.liveness.function().value({value}).kind == RegisterKind::sgpr;
      if (finder.live().parts(value) != 0 && is_scalar == scalar) finder.add_options(value, options);
    }
    return options;
  }

  // The pressure at one instruction as options are taken.
  struct Estimate {
    const Function* function;
    const LiveSet* live;
    Counts counts;
    std::map<u32, u64> changed;

    [[nodiscard]] u64 parts(u32 value) const {
      const auto found = changed.find(value);
      return found == changed.end() ? live->parts(value) : found->second;
    }

    Counts after(const Option& option, bool commit) {
      Counts result = counts;
      std::map<u32, u64> next{{option.value, 0}};
      for (const LiveParts& input : option.extended)
        next.try_emplace(input.value.index, parts(input.value.index)).first->second |= input.parts.mask;
      for (const auto& [value, mask] : next) {
        result.change(static_cast<u8>(function->value({value}).kind), 0, parts(value), mask);
        if (commit) changed[value] = mask;
      }
      if (commit) counts = result;
      return result;
    }
  };

  // The registers that matter here, unrounded, so that one short of a multiple of 4 still counts as progress.
  static u32 load(const Counts& counts, const Excess& excess, bool scalar) {
    if (scalar) return counts.slots[0];
    return (excess.saving_helps(RegisterKind::vgpr) ? counts.slots[1] + counts.slots[3] : 0) +
           (excess.saving_helps(RegisterKind::agpr) ? counts.slots[2] : 0);
  }

  // Options by cost for each register, as many as should clear the instruction; then the rest that gain anything.
  std::pair<Cuts, std::vector<Cuts>> propose(const HotSpot& spot, const Bounds& bounds, bool scalar) {
    OptionFinder finder{recipes_, applier_, best_, spot.point};
    std::vector<Option> options = options_at(finder, best_, scalar);
    Pressure here = best_.liveness.pressure(spot.point);
    Estimate estimate{&best_.liveness.function(),
                      &finder.live(),
                      {{here.sgprs.value(), here.vgprs.value(), here.agprs.value(), here.avgprs.value()}},
                      {}};
    here.sgprs = bounds.sgprs;
    const Excess excess_here = excess(*target_, *budget_, here);
    std::pair<Cuts, std::vector<Cuts>> proposal;
    while (true) {
      const u32 needed = over(estimate.counts.pressure(), bounds, scalar);
      if (needed == 0 && proposal.second.size() >= retries) return proposal;
      const Option* choice = nullptr;
      std::pair<double, u32> price;
      for (const Option& option : options) {
        const Counts next = estimate.after(option, false);
        const u32 gain = detail::over(load(estimate.counts, excess_here, scalar), load(next, excess_here, scalar));
        if (gain == 0 || (!scalar && next.slots[0] > bounds.sgprs.value())) continue;
        const std::pair<double, u32> offer{option.cost / lesser(gain, greater(needed, 1U)), none - gain};
        if (choice == nullptr || offer < price) std::tie(choice, price) = std::pair{&option, offer};
      }
      if (choice == nullptr) return proposal;
      if (needed > 0) proposal.first.insert(proposal.first.end(), choice->cuts.begin(), choice->cuts.end());
      proposal.second.push_back(choice->cuts);
      estimate.after(*choice, true);
    }
  }

  // Clears the worst instruction again and again, until none is over or the worst cannot be helped.
  void relieve(const Bounds& bounds, bool scalar) {
    for (HotSpot spot = hot_spot(best_, bounds, scalar); spot.over > 0; spot = hot_spot(best_, bounds, scalar)) {
      auto [batch, attempts] = propose(spot, bounds, scalar);
      if (attempts.size() > retries) attempts.resize(retries);
      if (!batch.empty()) attempts.insert(attempts.begin(), batch);
      const bool helped = std::any_of(attempts.begin(), attempts.end(), [&](const Cuts& cuts) {
        Trial trial = evaluate_with(best_.cuts, cuts);
        const bool harmless = scalar ? vector_excess(trial, sgprs(trial)) <= vector_excess(best_, sgprs(best_))
                                     : sgprs(trial) <= bounds.sgprs;
        if (!harmless || !hot_spot(trial, bounds, scalar).better_than(spot)) return false;
        best_ = std::move(trial);
        return true;
      });
      if (!helped) return;
    }
  }

  // Drops every cut that `trial` can do without, the dearest first. A run of successes tries ever more at once.
  void prune(Trial& trial, const Bounds& bounds) {
    for (bool dropped = true; dropped;) {
      dropped = false;
      Cuts cuts = trial.cuts;
      std::sort(cuts.begin(), cuts.end(), [&](const Cut& a, const Cut& b) {
        return std::pair{-applier_.cost(a), a} < std::pair{-applier_.cost(b), b};
      });
      for (std::size_t first = 0, count = cuts.size(); first < cuts.size();) {
        count = lesser(count, cuts.size() - first);
        Cuts fewer = cuts;
        fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(first),
                    fewer.begin() + static_cast<std::ptrdiff_t>(first + count));
        if (Trial smaller = evaluate(fewer); meets(smaller, bounds)) {
          trial = std::move(smaller);
          cuts = std::move(fewer);
          dropped = true;
          count *= 2;
        } else if (count == 1) {
          ++first;
        } else {
          count = 1;
        }
      }
    }
  }

  // Best first: any plan must free something at the worst instruction, so its options are the only branches.
  void search_cheaper(const Bounds& bounds) {
    const u32 size = greater(recipes_.function().instructions().size(), 1U);
    if (size > searched_size) return;
    std::set<std::pair<double, Cuts>> open{{0, {}}};
    for (u32 effort = 0; effort < search_effort && !open.empty() && open.begin()->first < best_.cost; effort += size) {
      Trial trial = evaluate(open.extract(open.begin()).value().second);
      if (meets(trial, bounds)) {
        prune(trial, bounds);
        best_ = std::move(trial);
        return;
      }
      const bool scalar = sgprs(trial) > bounds.sgprs;
      OptionFinder finder{recipes_, applier_, trial, hot_spot(trial, bounds, scalar).point};
      for (const Option& option : options_at(finder, trial, scalar)) {
        std::set<Cut> cuts{trial.cuts.begin(), trial.cuts.end()};
        cuts.insert(option.cuts.begin(), option.cuts.end());
        double cost = 0;
        for (const Cut& cut : cuts) cost += applier_.cost(cut);
        if (cuts.size() > trial.cuts.size()) open.emplace(cost, Cuts{cuts.begin(), cuts.end()});
      }
    }
  }

  const Target* target_;
  const Budget* budget_;
  Recipes recipes_;
  CutApplier applier_;
  Trial best_;
};

}  // namespace regbudget::detail
