#include "answers/listings/function_heading.hpp"

#include <algorithm>
#include <regbudget/analysis/code_advice.hpp>
#include <regbudget/analysis/finished.hpp>

#include "answers/listings/call_findings.hpp"
#include "answers/listings/spill_tally.hpp"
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

FunctionHeading bare_heading(const Analysis& analysis, const Budget& budget, const Demand& needed) {
  const Legend& legend = analysis.legend;
  return {legend.name,  analysis.target,    budget,          needed,        {},
          legend.stage, analysis.allocated, analysis.origin, legend.doubts, !legend.positions.empty()};
}

}  // namespace

FunctionHeading plan_heading(const Analysis& analysis, const Budget& aimed, const Demand& after) {
  FunctionHeading heading = bare_heading(analysis, aimed, after);
  heading.advice = stored(
      advise(analysis.target, aimed, after, analysis.legend.has_calls, analysis.budget_assumed && !aimed.free_split));
  return heading;
}

FunctionHeading function_heading(const Analysis& analysis, const Demand& needed) {
  const Legend& legend = analysis.legend;
  const Budget& budget = analysis.budget;
  FunctionHeading heading = bare_heading(analysis, budget, needed);
  Demand& whole = heading.whole = demand(analysis.target, budget, analysis.liveness, analysis.instructions());
  if (legend.stage == Stage::mir) {
    const Expected likely = analysis.expected_of(analysis.liveness, budget);
    heading.expected = likely;
    heading.advice = stored(advise(analysis.target, budget, whole, likely, legend.has_calls, analysis.budget_assumed));
    return heading;
  }
  heading.demand.forecast.outcome = whole.forecast.outcome = worst_spill(analysis);
  heading.demand.forecast.tight = false;
  const Maybe<FinishedKernel> kernel = analysis.allocated ? analysis.allocated->kernel : Maybe<FinishedKernel>{};
  const AdviceList advice =
      with_causes(advise_finished(analysis.target, as_taken(analysis, whole), kernel, legend.has_calls),
                  call_evidence(analysis, whole.forecast.outcome));
  const Reading reading{legend.has_calls, !legend.doubts.empty(),
                        whole.forecast.outcome != SpillOutcome::memory &&
                            may_hide_spills(own_spills(analysis).tally,
                                            analysis.allocated ? analysis.allocated->vgpr_spills : MaybeNumber{}),
                        analysis.allocated && analysis.allocated->lacks_lds};
  heading.knows_outcome = !reading.may_hide_spills;
  heading.advice = stored(with_code_advice(analysis.target, kernel, reading, advice));
  add_calls(analysis, heading);
  return heading;
}

}  // namespace regbudget::tool
