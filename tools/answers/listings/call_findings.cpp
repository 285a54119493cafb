#include "answers/listings/call_findings.hpp"

#include <algorithm>

#include "answers/listings/spill_tally.hpp"

namespace regbudget::tool {
namespace {

// What is in doubt may hide registers.
bool has_own_count(const Legend& legend) { return legend.calls.returns && legend.doubts.empty(); }

SpillOutcome worst_spill(const Analysis& analysis) {
  const bool counts_spills = analysis.allocated && analysis.allocated->vgpr_spills.value_or(0) != 0;
  SpillOutcome worst = SpillOutcome::fits;
  for (const ListedInstruction& instruction : analysis.legend.instructions) {
    if (instruction.spill) worst = std::max(worst, outcome_shown(*instruction.spill, counts_spills));
  }
  return worst;
}

CallEvidence call_evidence(const Analysis& analysis, SpillOutcome outcome) {
  const Calls& calls = analysis.calls;
  const auto shows = [&](SpillKind kind) {
    return std::ranges::any_of(analysis.legend.instructions,
                               [&](const ListedInstruction& listed) { return listed.spill == kind; });
  };
  CallEvidence code{.has_calls = analysis.legend.has_calls,
                    .knows_callees = calls.are_known,
                    .has_indirect_call = calls.has_indirect_call,
                    .saves_registers = analysis.legend.calls.returns && shows(SpillKind::save)};
  if (calls.set_by) {
    code.set_by_callee = calls.count.total_vgprs;
    code.live_in_callee = calls.set_by->live;
  }
  if (const auto& kernel = analysis.allocated) {
    code.has_scratch = kernel->scratch.value_or(0) != 0 || kernel->dynamic_stack == 1U;
    code.accesses_scratch = code.has_scratch && shows(SpillKind::scratch);
    code.may_spill_vgprs = kernel->vgpr_spills != 0U || outcome == SpillOutcome::memory;
    code.may_spill_sgprs = kernel->sgpr_spills != 0U;
    if (kernel->dynamic_stack == 1U) code.least_stack = Bytes{kernel->scratch.value_or(0)} + calls.stack_behind_pointer;
  }
  return code;
}

}  // namespace

FinishedCode gather_evidence(const Analysis& analysis, const Demand& whole) {
  const SpillOutcome outcome = worst_spill(analysis);
  FinishedCode code{
      .live = whole, .calls = call_evidence(analysis, outcome), .is_approximate = !analysis.legend.doubts.empty()};
  code.live.forecast.outcome = outcome;
  // The steps of a called function start from the registers that it takes.
  if (has_own_count(analysis.legend)) {
    code.live.usage.vgprs = analysis.calls.count.taken.vgprs;
    code.live.usage.agprs = analysis.calls.count.taken.agprs;
  }
  const auto& allocated = analysis.allocated;
  if (allocated) code.kernel = allocated->kernel;
  code.lacks_lds = allocated && allocated->lacks_lds;
  code.may_hide_spills =
      outcome != SpillOutcome::memory &&
      may_hide_spills(own_spills(analysis).tally, allocated ? allocated->vgpr_spills : MaybeNumber{});
  return code;
}

void add_calls(const Analysis& analysis, FunctionHeading& heading) {
  heading.calls = analysis.calls;
  if (!has_own_count(analysis.legend)) return;
  const CallCount& count = analysis.calls.count;
  const Usage usage{.vgprs = count.taken.vgprs, .agprs = count.taken.agprs};
  heading.is_called = true;
  heading.allocated = Allocated{.kernel = {.launch = {usage}},
                                .total_vgprs = count.total_vgprs,
                                .agprs = usage.agprs.value(),
                                .sgprs = analysis.legend.named.sgprs.value(),
                                .waves = occupancy(analysis.target, usage).waves.max,
                                .vgpr_spills = {}};
}

}  // namespace regbudget::tool
