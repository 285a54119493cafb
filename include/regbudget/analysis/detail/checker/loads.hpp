// Follows each load along every path, until an instruction reads one of its registers.
#pragma once

#include <regbudget/analysis/detail/checker/graph.hpp>
#include <regbudget/analysis/detail/checker/operand_rules.hpp>
#include <set>
#include <vector>

namespace regbudget::detail::checker {

// `is_clobbered` says whether an instruction overwrites some of a run, beside its results.
template <class IsClobbered>
class LoadChecker {
 public:
  LoadChecker(const Function& function, std::span<const MachineBlock> blocks, const Graph& graph,
              IsClobbered is_clobbered)
      : function_(&function), blocks_(blocks), graph_(&graph), is_clobbered_(is_clobbered) {}

  [[nodiscard]] Maybe<CodeFault> find() const {
    for (u32 block = 0; block < blocks_.size(); ++block) {
      for (u32 index = 0; index < blocks_[block].steps.size(); ++index) {
        const MachineStep& step = blocks_[block].steps[index];
        for (u32 number = 0; step.kind == StepKind::instruction && number < step.operands.size(); ++number) {
          const Operand& load = function_->operands(step.origin)[number];
          if (!load.in_flight) continue;
          if (const Maybe<CodeFault> fault = follow(load, step.operands[number], {block}, index + 1)) return fault;
        }
      }
    }
    return {};
  }

 private:
  enum class Effect : u8 { passes, waits, disturbs };

  [[nodiscard]] Maybe<CodeFault> follow(const Operand& load, MachinePlace place, BlockId home, u32 first) const {
    std::vector<std::pair<BlockId, u32>> pending{{home, first}};
    std::set<BlockId> seen;
    while (!pending.empty()) {
      auto [block, index] = pending.back();
      pending.pop_back();
      Effect effect = Effect::passes;
      for (; index < blocks_[block.index].steps.size() && effect == Effect::passes; ++index)
        effect = effect_of(blocks_[block.index].steps[index], load, place);
      if (effect == Effect::disturbs) return CodeFault{FaultCode::load_in_flight, block, index - 1, load.value};
      for (const CodeEdge& edge : graph_->leaving[block.index]) {
        if (effect == Effect::passes && edge.carries(place.kind == PlaceKind::sgpr) && seen.insert(edge.to).second)
          pending.emplace_back(edge.to, 0);
      }
    }
    return {};
  }

  [[nodiscard]] Effect effect_of(const MachineStep& step, const Operand& load, MachinePlace place) const {
    const auto meets = [&](const Run& run) {
      bool found = false;
      if (run.meets({place, extent(load)}))
        each_half(load.parts.mask, [&](u32 half) { found = found || run.meets({place_of_half(load, place, half)}); });
      return found;
    };
    if (step.kind != StepKind::instruction)
      return meets({step.from}) || meets({step.to}) ? Effect::disturbs : Effect::passes;
    bool writes = is_clobbered_(step.origin, Run{place, extent(load)});
    const std::span<const Operand> operands = function_->operands(step.origin);
    for (u32 number = 0; number < operands.size(); ++number) {
      const Operand& own = operands[number];
      if (!meets({step.operands[number], extent(own)})) continue;
      if (own.is_def ? own.value == load.value : !own.undef) return Effect::waits;
      writes = writes || own.is_def;
    }
    return writes ? Effect::disturbs : Effect::passes;
  }

  const Function* function_;
  std::span<const MachineBlock> blocks_;
  const Graph* graph_;
  IsClobbered is_clobbered_;
};

}  // namespace regbudget::detail::checker
