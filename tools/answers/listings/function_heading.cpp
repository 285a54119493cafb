#include "answers/listings/function_heading.hpp"

#include <algorithm>
#include <regbudget/analysis/finished.hpp>

#include "answers/stored_advice.hpp"

namespace regbudget::tool {
namespace {

SpillOutcome worst_spill(const Analysis& analysis) {
  const bool counts_spills = analysis.allocated && analysis.allocated->vgpr_spills.value_or(0) != 0;
  SpillOutcome worst = SpillOutcome::fits;
  for (const ListedInstruction& instruction : analysis.legend.instructions) {
    if (instruction.spill) worst = std::max(worst, outcome_shown(*instruction.spill, counts_spills));
  }
  return worst;
}

}  // namespace

FunctionHeading function_heading(const Analysis& analysis, const Budget& budget, const Demand& needed) {
  const Legend& legend = analysis.legend;
  FunctionHeading heading{legend.name,  analysis.target,    budget,          needed,        {},
                          legend.stage, analysis.allocated, analysis.origin, legend.doubts, !legend.positions.empty()};
  if (legend.stage == Stage::mir) {
    heading.advice = stored(
        advise(analysis.target, budget, needed, legend.has_calls, analysis.budget_assumed && !budget.free_split));
    return heading;
  }
  Demand& whole = heading.whole = demand(analysis.target, budget, analysis.liveness, analysis.instructions());
  heading.demand.forecast.outcome = whole.forecast.outcome = worst_spill(analysis);
  heading.demand.forecast.tight = false;
  heading.advice = stored(advise_finished(analysis.target, whole,
                                          analysis.allocated ? analysis.allocated->kernel : Maybe<FinishedKernel>{},
                                          legend.has_calls));
  return heading;
}

}  // namespace regbudget::tool
