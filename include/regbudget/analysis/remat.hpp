// Rematerialization: recomputing values next to their uses, so that the pressure fits a budget.
#pragma once

#include <cstdint>
#include <regbudget/analysis/detail/planner/planner.hpp>
#include <regbudget/analysis/frequency.hpp>
#include <regbudget/analysis/peak.hpp>
#include <regbudget/analysis/rewrite.hpp>
#include <span>
#include <vector>

namespace regbudget {

/// Moves, and what they achieve. For a function of up to 300 instructions each move is proven needed. In a larger one
/// that rests on an estimate, which may leave a few more.
struct Plan {
  /// The moves, and the function with them applied.
  Rewrite rewrite{};
  /// The sum of the moves' costs.
  double cost = 0;
  /// Of the function as it is.
  Demand before{};
  /// Of the function with the moves.
  Demand after{};
  /// True if `after` passes the goal. Otherwise the plan gets as near as the planner could.
  bool reached = false;
  /// If not, what is still live at the worst instruction, with the ids of the first function.
  Maybe<Peak> obstacle{};
  /// For each value of `obstacle`, the rule that kept it.
  std::vector<Hindrance> hindrances{};
};

namespace detail {

inline void add_obstacle(const Target& target, const Liveness& first, Planner& planner, const Trial& trial,
                         Plan& result) {
  const Excess& over = result.after.excess;
  PeakKind kind = over.vectors_fit() ? PeakKind::sgpr : PeakKind::total_vgpr;
  if (over.total_vgprs == TotalVgprs{} && over.vgprs == Vgprs{} && over.agprs != Agprs{}) kind = PeakKind::agpr;
  if (kind == PeakKind::total_vgpr && result.after.footprint > result.after.total_vgprs)
    kind = result.after.agprs.value() > result.after.vgprs.value() ? PeakKind::agpr : PeakKind::vgpr;
  // The peak comes with the trial's numbers, and leaves with those of the first function.
  Peak report = peak(target, trial.liveness(), kind, trial.liveness().function().instructions());
  const auto step_of = [](const Place& place) { return TrialInst{place.instruction.index}; };
  std::vector<TrialValue> values;
  values.reserve(report.values.size());
  for (PeakValue& value : report.values) {
    values.push_back({value.value.index});
    value.value = trial.original(values.back());
    for (std::vector<Place>* places : {&value.defs, &value.uses}) {
      for (Place& place : *places) place = place_of(first, trial.origin(step_of(place)).instruction);
    }
  }
  if (report.place) {
    result.hindrances = planner.hindrances(values, step_of(*report.place));
    report.place = place_of(first, trial.position(step_of(*report.place)));
  }
  result.obstacle = std::move(report);
}

// Fills in all but the function of the rewrite. Returns the analysis of that, or null if it is the one that was given.
inline std::shared_ptr<const Liveness> fill_plan(const PressureLimit& limit, const Liveness& liveness,
                                                 std::span<const InstructionTraits> traits,
                                                 std::span<const double> frequencies, Plan& result) {
  const Function& function = liveness.function();
  result.before = result.after = demand(*limit.target, *limit.budget, liveness, function.instructions());
  result.reached = reaches(limit.goal, result.before);
  if (result.reached) {
    for (const InstructionId id : function.instructions()) result.rewrite.origins.push_back({id, id});
    return {};
  }
  Planner planner{limit, liveness, traits, frequencies};
  const Trial& trial = planner.plan();
  result.cost = trial.cost();
  result.after = demand(*limit.target, *limit.budget, trial.liveness(), trial.liveness().function().instructions());
  result.reached = reaches(limit.goal, result.after);
  if (!result.reached) add_obstacle(*limit.target, liveness, planner, trial, result);
  result.rewrite = {{}, trial.origins(), trial.moves()};
  return trial.own_liveness();
}

}  // namespace detail

/// Chooses values to recompute, at the least frequency-weighted cost that it finds. `traits` has an entry for each
/// instruction and `frequencies` one for each block. A copy goes only where its inputs and state are sure to be
/// unchanged.
inline Result<Plan> plan(const Target& target, const Budget& budget, const Liveness& liveness,
                         std::span<const InstructionTraits> traits, std::span<const double> frequencies,
                         Goal goal = Goal::fits) {
  if (const Maybe<Error> error = validate(liveness.function(), traits, frequencies)) return *error;
  Plan result;
  const auto rewritten = detail::fill_plan({&target, &budget, goal}, liveness, traits, frequencies, result);
  result.rewrite.function = (rewritten ? *rewritten : liveness).function();
  return result;
}

}  // namespace regbudget
