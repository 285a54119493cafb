// A function has the wave's graph for its SGPRs, and the thread's for its vector values.
#pragma once

#include <algorithm>
#include <regbudget/analysis/function_builder.hpp>
#include <vector>

namespace regbudget::detail {

constexpr bool takes(TakenBy taker, const Edge& edge) {
  return edge.taken_by == TakenBy::both || edge.taken_by == taker;
}

inline bool has_two_graphs(const Function& function) {
  return !std::ranges::all_of(function.control_flow().edges(),
                              [](const Edge& edge) { return edge.taken_by == TakenBy::both; });
}

// With only the edges that `taker` takes. The values that do not flow along those are still named, but never read.
inline Function seen_by(TakenBy taker, const Function& function) {
  FunctionBuilder builder;
  for (const ValueId id : function.values()) builder.add_value(function.value(id));
  for (const Edge& edge : function.control_flow().edges()) {
    if (takes(taker, edge)) builder.add_edge(edge);
  }
  const auto arrives = [&](BlockId from, BlockId to) {
    return std::ranges::any_of(function.control_flow().edges_from(from),
                               [&](const Edge& edge) { return edge.to == to && takes(taker, edge); });
  };
  std::vector<Operand> operands;
  for (const BlockId block : function.blocks()) {
    builder.add_block();
    for (const InstructionId id : function.instructions(block)) {
      operands.clear();
      for (const Operand& operand : function.operands(id)) {
        const bool flows = (function.value(operand.value).kind == RegisterKind::sgpr) == (taker == TakenBy::wave);
        if (operand.from && !arrives(*operand.from, block)) continue;
        operands.push_back(flows || operand.is_def ? operand : undef(operand));
      }
      builder.add_like(function.instruction(id), operands);
    }
  }
  return *builder.build();
}

}  // namespace regbudget::detail
