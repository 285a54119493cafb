// Finishes register allocation: code that a host only has to print. docs/how-to/allocate.md explains it.
#pragma once

#include <regbudget/analysis/detail/allocate/emitter.hpp>
#include <regbudget/analysis/detail/allocate/lowering.hpp>
#include <regbudget/analysis/machine_code.hpp>
#include <regbudget/analysis/passes.hpp>
#include <regbudget/rules/spill_lanes.hpp>
#include <tuple>

namespace regbudget {
namespace detail {

// The SGPRs go first, since those that spill take VGPRs.
inline Result<MachineCode> allocate_files(const Target& target, const Budget& budget, const Program& program,
                                          const AllocateOptions& options) {
  Lowering lowering{target, budget, program, options.reserved};
  Result<Function> lowered = lowering.run();
  if (!lowered) return lowered.error();
  const bool is_divergent = has_two_graphs(*lowered);
  const auto of_thread = is_divergent ? analyze_shared(seen_by(TakenBy::thread, *lowered)) : nullptr;
  const auto of_wave = analyze_shared(is_divergent ? seen_by(TakenBy::wave, *lowered) : *std::move(lowered));
  const auto stopped_at = [&](InstructionId id) {
    const InstructionId origin = lowering.lowered().instructions[id.index].origin;
    return MachineCode{.obstacle =
                           program.function().instructions().contains(origin) ? origin : Maybe<InstructionId>{}};
  };

  const FileTask scalar_task{&target, &options, &lowering.lowered(), of_wave.get(), {target, budget, File::scalar}};
  Result<Variables> variables = VariableFinder{scalar_task}.run();
  if (!variables) return variables.error();
  FileAllocator scalars{scalar_task, *std::move(variables)};
  if (scalars.obstacle) return stopped_at(*scalars.obstacle);

  const FileTask vector_task{&target,
                             &options,
                             &lowering.lowered(),
                             is_divergent ? of_thread.get() : of_wave.get(),
                             {target, budget, File::vector},
                             spill_vgprs(target, Sgprs{scalars.memory()}).value()};
  variables = VariableFinder{vector_task}.run();
  if (!variables) return variables.error();
  FileAllocator vectors{vector_task, *std::move(variables)};
  if (vectors.obstacle) return stopped_at(*vectors.obstacle);

  MachineCode code = Emitter{program, vector_task, scalars, vectors}.run();
  code.fits = true;
  code.has_spills = scalars.has_spills() || vectors.has_spills();
  code.sgprs = Sgprs{scalars.used()[0]};
  code.usage = usage_of(target, budget, code.sgprs, vectors.used());
  code.total_vgprs = total_vgprs(target, code.usage.vgprs, code.usage.agprs);
  code.scratch = Bytes{4 * u64{vectors.memory()}};
  code.waves = lesser(occupancy(target, code.usage).waves.max, budget.waves_per_eu.max);
  return code;
}

// `program` with origins of its own, and with traits that keep the planner to the gaps and away from loads.
inline Program for_planner(const Program& program) {
  const Function& function = program.function();
  const Gaps gaps{program};
  std::vector<InstructionTraits> traits{program.traits().begin(), program.traits().end()};
  for (const InstructionId id : function.instructions()) {
    InstructionTraits& own = traits[id.index];
    own.attached = !gaps.is_before(id) && !function.instruction(id).is_phi;
    own.recomputable &= !own.attached && !own.boundary && !own.call && !dissolves(function, id) &&
                        std::ranges::none_of(function.operands(id), &Operand::in_flight);
  }
  return Program{function, std::move(traits), {program.frequencies().begin(), program.frequencies().end()}};
}

inline double cost_of_instructions(const Program& program) {
  double cost = 0;
  for (const InstructionId id : program.function().instructions())
    cost += program.traits()[id.index].cost * program.frequencies()[program.function().instruction(id).block.index];
  return cost;
}

// Lower is better.
inline auto rating(const MachineCode& code) {
  constexpr double moves_for_an_access = 8;
  return std::tuple{!code.fits, code.scratch != Bytes{},
                    code.added.moves + code.added.repeats + (moves_for_an_access * code.added.scratch_accesses)};
}

// Nothing if there is nothing to recompute.
inline Maybe<MachineCode> allocate_recomputed(const Target& target, const Budget& budget, const Budget& aim,
                                              const Program& given, const AllocateOptions& options) {
  const Program planned = recompute(target, aim, given);
  if (planned.function().values().size() == given.function().values().size()) return {};
  Result<MachineCode> found = allocate_files(target, budget, planned, options);
  if (!found || !found->fits) return {};
  MachineCode code = *std::move(found);
  for (MachineBlock& block : code.blocks) {
    for (MachineStep& step : block.steps) {
      if (step.kind == StepKind::instruction) step.origin = planned.origin(step.origin)->instruction;
    }
  }
  code.added.repeats = cost_of_instructions(planned) - cost_of_instructions(given);
  return code;
}

}  // namespace detail

/// Gives every operand its registers within `budget`, and makes every move, store and reload. The origins are
/// instructions of `program`. The result is the same on every run and platform. "Does not fit" is an answer. It fails
/// only for what no budget would help: AGPRs that the GPU lacks, rules that contradict each other, or a move that the
/// program asks for and that cannot be made.
inline Result<MachineCode> allocate(const Target& target, const Budget& budget, const Program& program,
                                    const AllocateOptions& options = {}) {
  if (const Maybe<Error> error = detail::check_values(target, program.function())) return *error;
  if (program.function().blocks().empty()) return Error{ErrorCode::unknown_block, "function"};
  Result<MachineCode> plain = detail::allocate_files(target, budget, program, options);
  const auto has_spilled = [](const MachineCode& code) { return !code.fits || code.has_spills; };
  if (!plain || !has_spilled(*plain) || std::ranges::none_of(program.traits(), &InstructionTraits::recomputable))
    return plain;
  MachineCode best = *std::move(plain);
  const Program given = detail::for_planner(program);
  // The planner knows only the pressure, which leaves out the gaps between tuples.
  for (const std::uint32_t margin : {0U, 4U}) {
    Budget aim = detail::tightened(target, budget, margin);
    aim.sgprs = aim.sgprs - Sgprs{margin};
    const Maybe<MachineCode> other = detail::allocate_recomputed(target, budget, aim, given, options);
    if (other && detail::rating(*other) < detail::rating(best)) best = *other;
    if (!has_spilled(best)) break;
  }
  return best;
}

}  // namespace regbudget
