// The rules that hold for each step and each argument of machine code, whatever the places contain.
#pragma once

#include <map>
#include <regbudget/analysis/detail/checker/graph.hpp>
#include <regbudget/analysis/detail/checker/timeline.hpp>
#include <regbudget/rules/forecast.hpp>
#include <set>
#include <vector>

namespace regbudget::detail::checker {

class StepChecker {
 public:
  StepChecker(const Target& target, const Budget& budget, const Program& program, const AllocateOptions& options)
      : target_(&target), budget_(&budget), program_(&program), function_(&program.function()), options_(&options) {
    for (const InstructionId id : function_->instructions()) {
      for (const Operand& operand : function_->operands(id)) {
        const Value& value = function_->value(operand.value);
        if (value.fixed) note_fixed({value.kind, *value.fixed}, divide_up(value.bits, 32));
        if (operand.fixed) note_fixed({value.kind, *operand.fixed}, extent(operand));
      }
    }
  }

  Maybe<CodeFault> find(const MachineCode& code, const Graph& graph) {
    if (const Maybe<CodeFault> fault = check_arguments(code.arguments)) return fault;
    for (u32 block = 0; block < code.blocks.size(); ++block) {
      const bool runs_scalars = may_have_moves({block}, graph, true);
      const bool runs_vectors = may_have_moves({block}, graph, false);
      for (u32 index = 0; index < code.blocks[block].steps.size(); ++index) {
        const MachineStep& step = code.blocks[block].steps[index];
        value_ = {};
        Maybe<FaultCode> fault = step.kind == StepKind::instruction ? check_instruction(step) : check_move(step);
        const bool is_scalar = step.to.kind == PlaceKind::sgpr || step.to.kind == PlaceKind::lane;
        if (!fault && step.kind != StepKind::instruction && !(is_scalar ? runs_scalars : runs_vectors))
          fault = FaultCode::misplaced_move;
        if (fault) return CodeFault{*fault, {block}, index, value_};
      }
    }
    return {};
  }

 private:
  void note_fixed(Register first, u32 count) {
    for (u32 number = 0; number < count; ++number) fixed_.insert(place_of({first.kind, first.first + number}));
  }

  [[nodiscard]] bool restores_exec(BlockId block) const {
    const Region region = function_->instructions(block);
    const auto first = std::ranges::find_if(region, [&](InstructionId id) { return !is_move(*function_, id); });
    return first != region.end() && program_->traits()[(*first).index].attached;
  }

  [[nodiscard]] bool names_vectors(BlockId block) const {
    return std::ranges::any_of(function_->instructions(block), [&](InstructionId id) {
      return std::ranges::any_of(function_->operands(id), [&](const Operand& own) {
        return function_->value(own.value).kind != RegisterKind::sgpr;
      });
    });
  }

  [[nodiscard]] bool may_have_moves(BlockId block, const Graph& graph, bool is_scalar) const {
    const std::vector<CodeEdge>& entering = graph.entering[block.index];
    const auto carries = [&](const CodeEdge& edge) { return edge.carries(is_scalar); };
    if (function_->blocks().contains(block)) {
      return is_scalar || entering.empty() || block.index == 0 || std::ranges::any_of(entering, carries) ||
             std::ranges::any_of(graph.leaving[block.index], carries) || names_vectors(block);
    }
    if (is_scalar) return carries(entering.front());
    return std::ranges::all_of(function_->control_flow().edges_from(entering.front().from), [&](const Edge& edge) {
      return edge.taken_by == TakenBy::both && !restores_exec(edge.to);
    });
  }

  Maybe<CodeFault> check_arguments(std::span<const ArgumentPlace> arguments) {
    std::vector<Run> taken;
    for (const ValueId id : function_->values()) {
      const Value& value = function_->value(id);
      if (!value.argument) continue;
      const auto found = std::ranges::find(arguments, id, &ArgumentPlace::value);
      if (found == arguments.end()) return CodeFault{FaultCode::wrong_size, {}, {}, id};
      const Operand whole = def(id, Parts::halves(0, value.bits / 16));
      const Run own{found->place, extent(whole)};
      Maybe<FaultCode> fault = check_operand(whole, found->place);
      if (std::ranges::any_of(taken, [&](const Run& other) { return own.meets(other); })) fault = FaultCode::overlap;
      if (fault) return CodeFault{*fault, {}, {}, id};
      taken.push_back(own);
    }
    return {};
  }

  // Adds registers to those that the code uses.
  Maybe<FaultCode> count(Run run, bool is_used = true) {
    if (run.first.kind == PlaceKind::scratch)
      return options_->allows_scratch ? Maybe<FaultCode>{} : FaultCode::outside_budget;
    const bool is_lane = run.first.kind == PlaceKind::lane;
    const auto bank = static_cast<u8>(is_lane ? PlaceKind::vgpr : run.first.kind);
    const Margin room = capacity(*target_, *budget_);
    // The VGPR that gfx908 keeps back is for moves like these.
    const std::array sizes{budget_->sgprs.value(),
                           room.vgprs.value() + (target_->gpu().agpr_file == AgprFile::separate ? 1 : 0),
                           room.agprs.value()};
    if (u64{run.first.first} + run.count > sizes[bank]) return FaultCode::outside_budget;
    tops_[bank] = greater(tops_[bank], run.first.first + run.count);
    const Agprs agprs{tops_[2]};
    if (total_vgprs(*target_, beside_agprs(target_->gpu().agpr_file, Vgprs{tops_[1]}, agprs), agprs) >
        budget_->total_vgprs)
      return FaultCode::outside_budget;
    // A lane belongs to no thread, so its VGPR can hold nothing else at any time.
    for (u32 number = run.first.first; is_used && bank == 1 && number < run.first.first + run.count; ++number) {
      if (holds_lanes_.try_emplace(number, is_lane).first->second != is_lane) return FaultCode::illegal_move;
    }
    return {};
  }

  Maybe<FaultCode> check_operand(const Operand& operand, MachinePlace place, bool is_tied_to_fixed = false) {
    value_ = operand.value;
    const Value& value = function_->value(operand.value);
    if (const Maybe<FaultCode> fault = misplaced(*target_, value, operand, place)) return fault;
    bool is_reserved = false;
    each_half(operand.is_def ? operand.parts.mask : 0,
              [&](u32 half) { is_reserved = is_reserved || takes_reserved(place_of_half(operand, place, half)); });
    if (is_reserved && !is_fixed(operand) && !is_tied_to_fixed) return FaultCode::reserved;
    // A read of what is undefined may be anywhere.
    return count({place, extent(operand)}, operand.is_def);
  }

  [[nodiscard]] bool is_fixed(const Operand& operand) const {
    return operand.fixed || function_->value(operand.value).fixed;
  }

  [[nodiscard]] bool takes_reserved(MachinePlace place) const {
    return meets_any({{place.kind == PlaceKind::lane ? PlaceKind::vgpr : place.kind, place.first}}, options_->reserved);
  }

  Maybe<FaultCode> check_instruction(const MachineStep& step) {
    const std::span<const Operand> operands = function_->operands(step.origin);
    if (operands.size() != step.operands.size()) return FaultCode::wrong_size;
    for (u32 number = 0; number < operands.size(); ++number) {
      const Operand& own = operands[number];
      const bool is_tied_to_fixed = std::ranges::any_of(
          operands, [&](const Operand& input) { return input.tied_to == number && is_fixed(input); });
      if (const Maybe<FaultCode> fault = check_operand(own, step.operands[number], is_tied_to_fixed)) return fault;
      if (const Maybe<FaultCode> fault = misplaced_beside_others(operands, step.operands, number)) return fault;
      if (own.tied_to && step.operands[*own.tied_to] != step.operands[number]) return FaultCode::broken_tie;
      for (u32 other = 0; other < operands.size(); ++other) {
        const Operand& result = operands[other];
        const bool is_apart = own.is_def ? own.value != result.value : result.early_clobber && own.tied_to != other;
        if (result.is_def && is_apart &&
            Run{step.operands[other], extent(result)}.meets({step.operands[number], extent(own)}))
          return FaultCode::clobbered_operand;
      }
    }
    return {};
  }

  Maybe<FaultCode> check_move(const MachineStep& step) {
    const bool exists =
        step.kind == StepKind::move
            ? has_move(*target_, step.from.kind, step.to.kind)
            : target_->gpu().has_vgpr_swap && step.from.kind == PlaceKind::vgpr && step.to.kind == PlaceKind::vgpr;
    if (!exists) return FaultCode::illegal_move;
    for (const MachinePlace end : {step.from, step.to}) {
      if (end.lane >= (end.kind == PlaceKind::lane ? target_->wave_size() : 1)) return FaultCode::illegal_move;
      if (const Maybe<FaultCode> fault = count({end})) return fault;
      const bool is_written = end == step.to || step.kind == StepKind::swap;
      if (is_written && takes_reserved(end) && !fixed_.contains(end)) return FaultCode::reserved;
    }
    return {};
  }

  const Target* target_;
  const Budget* budget_;
  const Program* program_;
  const Function* function_;
  const AllocateOptions* options_;
  // The registers at which something is fixed.
  std::set<MachinePlace> fixed_;
  // For the SGPRs, the ArchVGPRs and the AGPRs.
  std::array<u32, 3> tops_{};
  std::map<u32, bool> holds_lanes_;
  // Of the operand that is being checked.
  Maybe<ValueId> value_;
};

}  // namespace regbudget::detail::checker
