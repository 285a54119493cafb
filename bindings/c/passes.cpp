// The passes of the C interface. It copies a program in, and code in and out.
#include "include/regbudget/passes.h"

#include <deque>
#include <optional>
#include <regbudget/analysis/allocate.hpp>
#include <regbudget/analysis/check_allocation.hpp>
#include <regbudget/analysis/schedule.hpp>

#include "arguments.hpp"

using namespace regbudget;
using namespace regbudget::c;

struct regbudget_program {  // NOLINT(readability-identifier-naming): the name is C's.
  FunctionBuilder builder;
  std::vector<InstructionTraits> traits;
  std::vector<double> frequencies;
  std::vector<Dependence> dependences;
  // The first instruction of the last block.
  std::uint32_t block_start = 0;
  // What the passes work on, once one has run.
  std::optional<Program> built;
  Maybe<Error> error;

  // What the last code points into.
  struct Lists {
    std::vector<regbudget_block> blocks;
    std::vector<regbudget_argument> arguments;
    std::deque<std::vector<std::uint32_t>> successors;
    std::deque<std::vector<regbudget_step>> steps;
    std::deque<std::vector<regbudget_place>> places;
  } lists;
};

namespace {

// Leaves a function of the interface, from however deep in its arguments.
struct Refusal {
  regbudget_status status;
};

void require(bool holds, regbudget_status otherwise) {
  if (!holds) throw Refusal{otherwise};  // NOLINT(bugprone-std-exception-baseclass): it never leaves this file.
}

template <class Body>
regbudget_status guarded(const regbudget_program* program, Body body) {
  try {
    return program == nullptr ? REGBUDGET_NULL_ARGUMENT : body();
  } catch (const Refusal& refusal) {
    return refusal.status;
  } catch (const std::exception&) {
    return REGBUDGET_OUT_OF_MEMORY;
  }
}

template <class T>
std::span<const T> list(const T* items, std::size_t count) {
  require(items != nullptr || count == 0, REGBUDGET_NULL_ARGUMENT);
  return {items, count};
}

constexpr bool has(std::uint32_t flags, int bit) { return (flags & static_cast<std::uint32_t>(bit)) != 0; }

template <class T>
Maybe<T> flagged(std::uint32_t flags, int bit, std::uint32_t number) {
  require(!has(flags, bit) || std::in_range<T>(number), REGBUDGET_BAD_OPERAND);
  return has(flags, bit) ? static_cast<T>(number) : Maybe<T>{};
}

regbudget_status added(regbudget_program& program, std::uint32_t number, std::uint32_t* id) {
  program.built.reset();
  if (id != nullptr) *id = number;
  return REGBUDGET_OK;
}

template <class T>
T value_of(regbudget_program& program, Result<T> result) {
  if (!result) program.error = result.error();
  require(result.has_value(), status_of(program.error));
  return *std::move(result);
}

Program build(regbudget_program& program) {
  Function function = value_of(program, FunctionBuilder{program.builder}.build());
  const bool is_measured = std::ranges::any_of(program.frequencies, [](double own) { return own != 0; });
  const std::vector<double> frequencies =
      is_measured ? program.frequencies : estimate_frequencies(function.control_flow());
  program.error = validate(function, program.traits, frequencies);
  require(!program.error, status_of(program.error));
  const auto liveness = std::make_shared<const Liveness>(value_of(program, analyze(std::move(function))));
  return Program{liveness, program.traits, frequencies}.with_dependences(program.dependences);
}

// Calls `then` with the target, the budget and the program as it is now.
template <class Then>
regbudget_status run_pass(const regbudget_target* target, const regbudget_budget* budget, regbudget_program* program,
                          Then then) {
  return guarded(program, [&] {
    return with_budget(target, budget, [&](const Target& it, const Budget& allowed) -> regbudget_status {
      program->error = {};
      if (!program->built) program->built = build(*program);
      return then(it, allowed, *program->built);
    });
  });
}

std::vector<Reserved> ranges_of(const regbudget_range* given, std::size_t count) {
  std::vector<Reserved> ranges;
  for (const regbudget_range& range : list(given, count)) {
    require(range.kind <= REGBUDGET_AGPR, REGBUDGET_UNKNOWN_KIND);
    ranges.push_back({{static_cast<RegisterKind>(range.kind), range.first}, range.count});
  }
  return ranges;
}

template <class Then>
regbudget_status with_options(const regbudget_allocate_options* given, Then then) {
  if (given == nullptr) return then(AllocateOptions{});
  return with_request(given, [&](const regbudget_allocate_options& in) {
    const std::vector<Reserved> reserved = ranges_of(in.reserved, in.reserved_count);
    const std::vector<Reserved> clobbered = ranges_of(in.clobbered, in.clobbered_count);
    return then(AllocateOptions{reserved, clobbered, in.forbids_scratch == 0,
                                in.effort == 0 ? AllocateOptions{}.effort : in.effort});
  });
}

// By PlaceKind.
constexpr std::array<std::uint32_t, 5> place_kinds{REGBUDGET_SGPR, REGBUDGET_VGPR, REGBUDGET_AGPR, REGBUDGET_SCRATCH,
                                                   REGBUDGET_LANE};

regbudget_place to_c(MachinePlace place) {
  return {place_kinds[static_cast<std::size_t>(place.kind)], place.first, place.lane};
}

MachinePlace from_c(const regbudget_place& place) {
  const auto kind = std::ranges::find(place_kinds, place.kind) - place_kinds.begin();
  require(kind < std::ssize(place_kinds), REGBUDGET_UNKNOWN_KIND);
  return {static_cast<PlaceKind>(kind), place.first, place.lane};
}

std::uint32_t host_number(const Program& program, InstructionId id) { return program.origin(id)->instruction.index; }

regbudget_program::Lists to_c(const Program& program, const MachineCode& code) {
  regbudget_program::Lists lists;
  for (const ArgumentPlace& argument : code.arguments)
    lists.arguments.push_back({argument.value.index, to_c(argument.place)});
  for (const MachineBlock& block : code.blocks) {
    std::vector<std::uint32_t>& successors = lists.successors.emplace_back();
    for (const BlockId to : block.successors) successors.push_back(to.index);
    std::vector<regbudget_step>& steps = lists.steps.emplace_back();
    for (const MachineStep& step : block.steps) {
      const bool runs = step.kind == StepKind::instruction;
      std::vector<regbudget_place>& places = lists.places.emplace_back();
      for (const MachinePlace place : runs ? step.operands : std::vector{step.from, step.to})
        places.push_back(to_c(place));
      steps.push_back({static_cast<std::uint32_t>(step.kind), runs ? host_number(program, step.origin) : REGBUDGET_NONE,
                       places.data(), places.size()});
    }
    lists.blocks.push_back({successors.data(), successors.size(), steps.data(), steps.size()});
  }
  return lists;
}

MachineCode from_c(const Program& program, const regbudget_code& given) {
  std::vector<InstructionId> ids(program.traits().size());
  for (const InstructionId id : program.function().instructions()) ids[host_number(program, id)] = id;
  MachineCode code;
  for (const regbudget_argument& argument : list(given.arguments, given.argument_count))
    code.arguments.push_back({{argument.value}, from_c(argument.place)});
  for (const regbudget_block& in : list(given.blocks, given.block_count)) {
    MachineBlock& block = code.blocks.emplace_back();
    for (const std::uint32_t to : list(in.successors, in.successor_count)) block.successors.push_back({to});
    for (const regbudget_step& step : list(in.steps, in.step_count)) {
      require(step.kind <= REGBUDGET_SWAP, REGBUDGET_UNKNOWN_KIND);
      require(step.kind == REGBUDGET_INSTRUCTION || step.place_count == 2, REGBUDGET_BAD_OPERAND);
      std::vector<MachinePlace> places;
      for (const regbudget_place& place : list(step.places, step.place_count)) places.push_back(from_c(place));
      if (step.kind == REGBUDGET_INSTRUCTION) {
        block.steps.push_back(
            {StepKind::instruction, step.origin < ids.size() ? ids[step.origin] : InstructionId{step.origin}, places});
      } else {
        block.steps.push_back({.kind = static_cast<StepKind>(step.kind), .from = places[0], .to = places[1]});
      }
    }
  }
  return code;
}

Operand from_c(const regbudget_operand& in, bool is_in_phi) {
  const bool is_def = has(in.flags, REGBUDGET_DEF);
  return {{in.value},
          is_def,
          has(in.flags, REGBUDGET_UNDEF),
          has(in.flags, REGBUDGET_EARLY_CLOBBER),
          in.parts == 0 ? Parts::all() : Parts{in.parts},
          flagged<std::uint32_t>(in.flags, REGBUDGET_TIED, in.partner),
          is_in_phi && !is_def ? BlockId{in.from} : Maybe<BlockId>{},
          has(in.flags, REGBUDGET_IN_FLIGHT),
          has(in.flags, REGBUDGET_SAME_BANK),
          flagged<std::uint8_t>(in.flags, REGBUDGET_SAME_OR_APART, in.partner),
          flagged<std::uint16_t>(in.flags, REGBUDGET_FIXED, in.fixed)};
}

}  // namespace

regbudget_program* regbudget_new_program(void) {
  try {
    return new regbudget_program;
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void regbudget_free_program(regbudget_program* program) { delete program; }

regbudget_status regbudget_add_value(regbudget_program* program, const regbudget_value* value, uint32_t* id) {
  return guarded(program, [&] {
    return with_request(value, [&](const regbudget_value& in) {
      require(in.kind <= REGBUDGET_AVGPR, REGBUDGET_UNKNOWN_KIND);
      const Value own{static_cast<RegisterKind>(in.kind),
                      in.bits,
                      0,
                      has(in.flags, REGBUDGET_ARGUMENT),
                      flagged<std::uint32_t>(in.flags, REGBUDGET_FIXED, in.fixed),
                      std::max(in.alignment, 1U),
                      flagged<std::uint32_t>(in.flags, REGBUDGET_HAS_HIGHEST, in.highest)};
      return added(*program, program->builder.add_value(own).index, id);
    });
  });
}

regbudget_status regbudget_add_block(regbudget_program* program, double frequency, uint32_t* id) {
  return guarded(program, [&] {
    program->frequencies.push_back(frequency);
    program->block_start = static_cast<std::uint32_t>(program->traits.size());
    return added(*program, program->builder.add_block().index, id);
  });
}

regbudget_status regbudget_add_edge(regbudget_program* program, uint32_t from, uint32_t to, uint32_t taken_by) {
  return guarded(program, [&] {
    require(taken_by <= REGBUDGET_THREAD, REGBUDGET_UNKNOWN_KIND);
    program->builder.add_edge({{from}, {to}, 0, static_cast<TakenBy>(taken_by)});
    return added(*program, 0, nullptr);
  });
}

regbudget_status regbudget_add_instruction(regbudget_program* program, const regbudget_instruction* instruction,
                                           uint32_t* id) {
  return guarded(program, [&] {
    return with_request(instruction, [&](const regbudget_instruction& in) {
      const Instruction sort{.is_phi = has(in.flags, REGBUDGET_PHI), .is_copy = has(in.flags, REGBUDGET_COPY)};
      std::vector<Operand> operands;
      for (const regbudget_operand& operand : list(in.operands, in.operand_count))
        operands.push_back(from_c(operand, sort.is_phi));
      const Region above{{program->block_start}, {static_cast<std::uint32_t>(program->traits.size())}};
      for (const std::uint32_t earlier : list(in.after, in.after_count))
        require(above.contains({earlier}), REGBUDGET_BAD_DEPENDENCE);
      for (const std::uint32_t earlier : list(in.after, in.after_count))
        program->dependences.push_back({{earlier}, above.last});
      program->traits.push_back({has(in.flags, REGBUDGET_RECOMPUTABLE), in.cost == 0 ? 1 : in.cost, in.reads_state,
                                 in.writes_state, has(in.flags, REGBUDGET_ATTACHED),
                                 has(in.flags, REGBUDGET_FIXED_OPERANDS), in.masked_by,
                                 has(in.flags, REGBUDGET_READS_OWN_LANE), has(in.flags, REGBUDGET_BOUNDARY),
                                 has(in.flags, REGBUDGET_CALL), std::max(in.latency, 1U)});
      return added(*program, program->builder.add_like(sort, operands).index, id);
    });
  });
}

regbudget_status regbudget_get_error(const regbudget_program* program, regbudget_fault* error) {
  return guarded(program, [&] {
    const Error last = program->error.value_or({});
    return deliver({0, program->error ? c_string(describe(last.code)) : nullptr, last.block.value_or(REGBUDGET_NONE),
                    REGBUDGET_NONE, last.instruction.value_or(REGBUDGET_NONE), last.value.value_or(REGBUDGET_NONE)},
                   error);
  });
}

regbudget_status regbudget_schedule(const regbudget_target* target, const regbudget_budget* budget,
                                    regbudget_program* program, uint32_t effort, uint32_t* order) {
  return run_pass(target, budget, program, [&](const Target& it, const Budget& allowed, Program& now) {
    now = schedule(it, allowed, now, effort == 0 ? default_effort : effort);
    for (const InstructionId id : order == nullptr ? Region{} : now.function().instructions())
      order[id.index] = host_number(now, id);
    return REGBUDGET_OK;
  });
}

regbudget_status regbudget_allocate(const regbudget_target* target, const regbudget_budget* budget,
                                    regbudget_program* program, const regbudget_allocate_options* options,
                                    regbudget_code* code) {
  return run_pass(target, budget, program, [&](const Target& it, const Budget& allowed, const Program& now) {
    return with_options(options, [&](const AllocateOptions& chosen) {
      Result<MachineCode> result = allocate(it, allowed, now, chosen);
      if (!result && result.error().instruction) {
        Error error = result.error();
        error.instruction = host_number(now, {*error.instruction});
        result = error;
      }
      const MachineCode made = value_of(*program, std::move(result));
      const regbudget_program::Lists& lists = program->lists = to_c(now, made);
      return deliver({0, lists.blocks.data(), lists.blocks.size(), lists.arguments.data(), lists.arguments.size(),
                      made.fits ? 1U : 0U, made.obstacle ? host_number(now, *made.obstacle) : REGBUDGET_NONE,
                      made.total_vgprs.value(), made.usage.vgprs.value(), made.usage.agprs.value(), made.sgprs.value(),
                      made.usage.sgprs.value(), made.scratch.value(), made.waves.value(), made.has_spills ? 1U : 0U},
                     code);
    });
  });
}

regbudget_status regbudget_check_allocation(const regbudget_target* target, const regbudget_budget* budget,
                                            regbudget_program* program, const regbudget_allocate_options* options,
                                            const regbudget_code* code, regbudget_fault* fault) {
  return run_pass(target, budget, program, [&](const Target& it, const Budget& allowed, const Program& now) {
    return with_options(options, [&](const AllocateOptions& chosen) {
      return with_request(code, [&](const regbudget_code& in) {
        const Maybe<CodeFault> found = check_allocation(it, allowed, now, from_c(now, in), chosen);
        if (!found) return deliver({0, nullptr, REGBUDGET_NONE, REGBUDGET_NONE, REGBUDGET_NONE, REGBUDGET_NONE}, fault);
        return deliver({0, c_string(name(found->code)), found->block.index, found->step.value_or(REGBUDGET_NONE),
                        REGBUDGET_NONE, found->value ? found->value->index : REGBUDGET_NONE},
                       fault);
      });
    });
  });
}
