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

Usage as_launched(const Analysis& analysis, Usage usage) {
  usage.workgroup = analysis.workgroup.value_or(usage.workgroup);
  usage.dynamic_lds = analysis.dynamic_lds.value_or({});
  return usage;
}

// The steps of MIR rest on its launch, which the file knows only in part.
void add_launch_doubts(const Analysis& analysis, FunctionHeading& heading) {
  const Range<Threads> allowed = analysis.budget.workgroup;
  if (!analysis.workgroup && allowed.min != allowed.max) heading.assumed_sizes = allowed;
  if (analysis.legend.uses_lds && analysis.budget.lds == Bytes{} && !analysis.dynamic_lds)
    heading.advice.insert(heading.advice.begin() + 1, {.code = AdviceCode::dynamic_lds_unknown});
}

}  // namespace

FunctionHeading plan_heading(const Analysis& analysis, const Budget& aimed, Demand after) {
  FunctionHeading heading = bare_heading(analysis, aimed, after);
  after.usage = as_launched(analysis, after.usage);
  heading.advice = stored(
      advise(analysis.target, aimed, after, analysis.legend.has_calls, analysis.budget_assumed && !aimed.free_split));
  add_launch_doubts(analysis, heading);
  return heading;
}

FunctionHeading function_heading(const Analysis& analysis, const Demand& needed) {
  const Legend& legend = analysis.legend;
  const Budget& budget = analysis.budget;
  FunctionHeading heading = bare_heading(analysis, budget, needed);
  Demand& whole = heading.whole = demand(analysis.target, budget, analysis.liveness, analysis.instructions());
  if (legend.stage == Stage::mir) {
    Expected likely = analysis.expected_of(analysis.liveness, budget);
    heading.expected = likely;
    likely.usage = as_launched(analysis, likely.usage);
    heading.advice = stored(advise(analysis.target, budget, whole, likely, legend.has_calls, analysis.budget_assumed));
    add_launch_doubts(analysis, heading);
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
  if (kernel && kernel->size_assumed) heading.assumed_sizes = kernel->launch.usage.workgroup;
  heading.knows_outcome = !reading.may_hide_spills;
  heading.advice = stored(with_code_advice(analysis.target, kernel, reading, advice));
  add_calls(analysis, heading);
  return heading;
}

}  // namespace regbudget::tool
