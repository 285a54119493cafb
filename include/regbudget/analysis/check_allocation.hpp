// Checks machine code, ours or a host's own, against its program. It shares no code with the allocator.
#pragma once

#include <regbudget/analysis/detail/checker/loads.hpp>
#include <regbudget/analysis/detail/checker/steps.hpp>
#include <regbudget/analysis/detail/checker/values.hpp>

namespace regbudget {

/// A fault of `code`, or nothing if it computes what `program` does, within `budget` and by all its rules. Only the
/// `blocks` and the `arguments` of the code are read, and they may be malformed in any way.
[[nodiscard]] inline Maybe<CodeFault> check_allocation(const Target& target, const Budget& budget,
                                                       const Program& program, const MachineCode& code,
                                                       const AllocateOptions& options = {}) {
  namespace checker = detail::checker;
  const checker::Graph graph{program.function().control_flow(), code.blocks};
  if (graph.wrong) return CodeFault{FaultCode::wrong_edges, *graph.wrong};
  const checker::Timeline timeline{program, code.blocks};
  if (timeline.fault) return timeline.fault;
  if (const Maybe<CodeFault> fault = checker::StepChecker{target, budget, program, options}.find(code, graph))
    return fault;
  const auto is_clobbered = [&](InstructionId id, const checker::Run& run) {
    return program.traits()[id.index].call && checker::meets_any(run, options.clobbered) &&
           !checker::meets_any(run, options.reserved);
  };
  if (const Maybe<CodeFault> fault = checker::LoadChecker{program.function(), code.blocks, graph, is_clobbered}.find())
    return fault;
  return checker::ValueChecker{program, code, graph, timeline, options}.find();
}

}  // namespace regbudget
