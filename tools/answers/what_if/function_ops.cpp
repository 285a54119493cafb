#include "answers/what_if/function_ops.hpp"

#include <regbudget/analysis/optimize.hpp>

#include "answers/what_if/function_request.hpp"
#include "answers/what_if/protocol.hpp"

namespace regbudget::tool {
namespace {

std::vector<RemainingCopy> read_copies(ObjectReader& request, const Function& function) {
  std::vector<RemainingCopy> copies;
  each_object(request, "copies", "item", [&](ObjectReader& object) {
    const InstructionId id{object.required<std::uint32_t>("instruction")};
    const auto use = object.required<std::uint32_t>("use");
    if (!function.instructions().contains(id)) refuse("no such instruction");
    if (use >= function.operands(id).size() - first_use(function, id)) refuse("no such use");
    copies.push_back({id, first_use(function, id) + use});
  });
  return copies;
}

Goal read_plan_goal(ObjectReader& request) {
  std::string text = "fits";
  request.optional("goal", text);
  for (const auto& [word, goal] :
       {std::pair{"fits", Goal::fits}, {"vectors_fit", Goal::vectors_fit}, {"no_scratch", Goal::no_scratch}}) {
    if (text == word) return goal;
  }
  refuse("goal: '{}' is none of fits, vectors_fit and no_scratch", text);
}

std::vector<RemainingCopy> by_use(const Function& function, std::vector<RemainingCopy> copies) {
  for (RemainingCopy& copy : copies) copy.operand -= first_use(function, copy.instruction);
  return copies;
}

}  // namespace

LivenessAnswer answer_liveness(ObjectReader& request) {
  LivenessAnswer result{read_function(request).liveness, {}, {}};
  result.most = result.liveness.max_pressure(result.liveness.function().instructions());
  result.undefined = result.liveness.undefined_values();
  return result;
}

DemandAnswer answer_demand(ObjectReader& request) {
  const auto [target, allowed] = read_allowance(request);
  const Liveness liveness = read_function_for(request, target).liveness;
  const Region all = liveness.function().instructions();
  const Demand needed = demand(target, allowed, liveness, all);
  return {needed, peak(target, liveness, limiting_kind(target, needed), all), liveness.undefined_values()};
}

AssignmentAnswer answer_assignment(ObjectReader& request) {
  const auto [target, allowed] = read_allowance(request);
  const Liveness liveness = read_function_for(request, target).liveness;
  const std::vector<Reserved> reserved = read_ranges(request, "reserved");
  AssignOptions options{reserved};
  if (request.optional("aim", options.aim)) require_valid(validate(target, *options.aim));
  options.effort = read_effort(request, options.effort);
  // A mistyped key should not have to wait for the search.
  request.finish();
  Assignment assignment = require_in_function(assign(target, allowed, liveness, options));
  assignment.copies = by_use(liveness.function(), assignment.copies);
  return {std::move(assignment), liveness.undefined_values()};
}

FaultAnswer answer_check_assignment(ObjectReader& request) {
  const auto [target, allowed] = read_allowance(request);
  const Liveness liveness = read_function_for(request, target).liveness;
  std::vector<Register> registers;
  if (!each_object(request, "registers", "item",
                   [&](ObjectReader& object) { registers.push_back(read_first_register(object)); }))
    refuse("missing key 'registers'");
  const std::vector<RemainingCopy> copies = read_copies(request, liveness.function());
  return {check_assignment(target, allowed, liveness.function(), registers, copies, read_ranges(request, "reserved"))};
}

RewriteAnswer answer_rewrite(ObjectReader& request) {
  const auto [target, allowed] = read_allowance(request);
  FunctionRequest asked = read_function_for(request, target);
  const Goal goal = read_plan_goal(request);
  request.finish();
  return {plan(target, allowed, take_program(asked), goal), std::move(asked.frequencies)};
}

ScheduleAnswer answer_schedule(ObjectReader& request) {
  const Allowance within = read_allowance(request);
  FunctionRequest asked = read_function_for(request, within.target);
  const std::uint32_t effort = read_effort(request, default_effort);
  request.finish();
  const auto demand_of = [&](const Program& program) {
    return demand(within.target, within.budget, program.liveness(), program.function().instructions());
  };
  const Program given = take_program(asked);
  const Program ordered = schedule(within.target, within.budget, given, effort);
  return {ordered, demand_of(given), demand_of(ordered), estimate_cycles(given), estimate_cycles(ordered)};
}

OptimizeAnswer answer_optimize(ObjectReader& request) {
  const auto [target, allowed] = read_allowance(request);
  FunctionRequest asked = read_function_for(request, target);
  const std::vector<Reserved> reserved = read_ranges(request, "reserved");
  OptimizeOptions options{
      .goal = read_plan_goal(request), .reserved = reserved, .effort = read_effort(request, default_effort)};
  request.optional("seeks_waves", options.seeks_waves);
  request.finish();
  OptimizeAnswer answer{
      require_in_function(optimize(target, allowed, take_program(asked), options)), {}, std::move(asked.frequencies)};
  const Program& program = answer.result.program;
  if (program.assignment() != nullptr) answer.copies = by_use(program.function(), program.assignment()->copies);
  return answer;
}

}  // namespace regbudget::tool
