#include "answers/listings/call_findings.hpp"

#include <algorithm>

namespace regbudget::tool {
namespace {

// What is in doubt may hide registers.
bool has_own_count(const Legend& legend) { return legend.calls.returns && legend.doubts.empty(); }

}  // namespace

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

Demand as_taken(const Analysis& analysis, Demand whole) {
  if (!has_own_count(analysis.legend)) return whole;
  whole.usage.vgprs = analysis.calls.count.taken.vgprs;
  whole.usage.agprs = analysis.calls.count.taken.agprs;
  return whole;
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
