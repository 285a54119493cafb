// Rematerialization and assignment as passes from one program to the next. Their own headers do without `Program`,
// since many a host has a type of that name.
#pragma once

#include <regbudget/analysis/assign.hpp>
#include <regbudget/analysis/check_assignment.hpp>
#include <regbudget/analysis/ir/editor.hpp>
#include <regbudget/analysis/remat.hpp>

namespace regbudget {

/// A plan, with the ids of the program that it was made for, and what it makes of that program.
struct PlannedProgram {
  Plan plan{};        ///< The moves, and what they achieve. Its rewrite has no function of its own.
  Program program{};  ///< With those moves.
};

/// `plan` for a program.
inline PlannedProgram plan(const Target& target, const Budget& budget, const Program& program, Goal goal = Goal::fits) {
  PlannedProgram result{{}, program};
  auto rewritten = detail::fill_plan({&target, &budget, goal}, program.liveness(), program.traits(),
                                     program.frequencies(), result.plan);
  if (result.plan.rewrite.moves.empty()) return result;
  detail::Lineage lineage{program};
  for (const Origin& origin : result.plan.rewrite.origins) lineage.add_instruction(origin);
  for (const Move& move : result.plan.rewrite.moves) lineage.add_value(move.value);
  result.program = std::move(lineage).finish(std::move(rewritten));
  return result;
}

/// The pass that recomputes values until `program` is at `goal`, or as near to it as a plan gets.
inline Program recompute(const Target& target, const Budget& budget, const Program& program, Goal goal = Goal::fits) {
  return plan(target, budget, program, goal).program;
}

/// `assign` as a pass: `program` with its `assignment()`. SGPRs follow the wave's edges, and vector values the
/// thread's.
inline Result<Program> assign(const Target& target, const Budget& budget, const Program& program,
                              const AssignOptions& options = {}) {
  if (const Maybe<Error> error = detail::rule_for_allocate(program.function())) return *error;
  const Program of_wave = along(TakenBy::wave, program);
  const Program of_thread = along(TakenBy::thread, program);
  Result<Assignment> found =
      detail::assign_files(target, budget, program.function(), of_wave.liveness(), of_thread.liveness(), options);
  if (!found) return found.error();
  return program.with_assignment(*std::move(found));
}

/// Checks the assignment that `program` has. SGPRs follow the wave's edges, and vector values the thread's.
[[nodiscard]] inline Maybe<AssignmentFault> check_assignment(const Target& target, const Budget& budget,
                                                             const Program& program,
                                                             std::span<const Reserved> reserved = {}) {
  if (program.assignment() == nullptr) return AssignmentFault{FaultCode::wrong_size};
  for (const TakenBy taker : {TakenBy::wave, TakenBy::thread}) {
    if (const Maybe<AssignmentFault> fault =
            check_assignment(target, budget, along(taker, program).function(), program.assignment()->registers,
                             program.assignment()->copies, reserved))
      return fault;
  }
  return {};
}

}  // namespace regbudget
