#include "answers/listings/function_heading.hpp"

#include <regbudget/analysis/finished.hpp>

#include "answers/listings/call_findings.hpp"
#include "answers/stored_advice.hpp"

namespace regbudget::tool {
namespace {

FunctionHeading bare_heading(const Analysis& analysis, const Budget& budget, const Demand& needed) {
  const Legend& legend = analysis.legend;
  return {legend.name,          analysis.target,    budget,          needed,        {},
          legend.stage,         analysis.allocated, analysis.origin, legend.doubts, !legend.positions.empty(),
          legend.is_unscheduled};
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
  after.usage = analysis.as_launched(after.usage);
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
  if (legend.is_unscheduled) {
    heading.advice = plan_heading(analysis, budget, whole).advice;
    return heading;
  }
  if (legend.stage == Stage::mir) {
    Expected likely = analysis.expected_of(analysis.liveness, budget);
    heading.expected = likely;
    likely.usage = analysis.as_launched(likely.usage);
    heading.advice = stored(advise(analysis.target, budget, whole, likely, legend.has_calls, analysis.budget_assumed));
    add_launch_doubts(analysis, heading);
    return heading;
  }
  const FinishedCode code = gather_evidence(analysis, whole);
  heading.advice = stored(advise_finished(analysis.target, code));
  heading.demand.forecast.outcome = whole.forecast.outcome = code.live.forecast.outcome;
  heading.demand.forecast.tight = false;
  heading.knows_outcome = !code.may_hide_spills;
  if (code.kernel && code.kernel->size_assumed) heading.assumed_sizes = code.kernel->launch.usage.workgroup;
  add_calls(analysis, heading);
  return heading;
}

}  // namespace regbudget::tool
