// Runs a program on values, and its machine code on registers, in a wave of four lanes under EXEC.
#pragma once

#include <array>
#include <bit>
#include <map>
#include <string>

#include "library/analysis/structured_program.hpp"

namespace support::wave {

using namespace regbudget;

inline constexpr std::uint32_t lanes = 4;
// What each lane holds in 16 bits. 0 is undefined.
using Lanes = std::array<std::uint64_t, lanes>;
// All that the instructions read, but for those that can be recomputed.
using Reads = std::vector<std::uint64_t>;

struct Visit {
  BlockId block;
  // The number of the edge by which the wave leaves.
  std::size_t edge = 0;
  // EXEC on entry, after the restore, and after the terminators.
  std::uint32_t at_entry = 0;
  std::uint32_t inside = 0;
  std::uint32_t at_exit = 0;
};

inline std::vector<Visit> random_path(const StructuredProgram& made, Random& random) {
  std::vector<Visit> path;
  // For each open branch or loop, the lanes that entered it, and those of its first side.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> open;
  std::uint32_t exec = 15;
  for (BlockId block;;) {
    const auto [entry, exit] = made.control[block.index];
    Visit& visit = path.emplace_back(Visit{block, 0, exec});
    if (entry != Entry::keeps) exec = open.back().first & ~(entry == Entry::inverts ? open.back().second : 0);
    if (entry == Entry::restores) open.pop_back();
    visit.inside = exec;
    const std::span<const Edge> edges = made.program.function().control_flow().edges_from(block);
    if (edges.empty()) return path;
    if (exit == Exit::diverges || exit == Exit::repeats) exec &= random.below(16);
    if (exit == Exit::diverges || exit == Exit::enters_loop) open.emplace_back(visit.inside, exec);
    if (edges.size() == 2 && edges[1].taken_by != TakenBy::thread)
      visit.edge = exit == Exit::uniform ? random.below(2) : static_cast<std::uint32_t>(exec == 0);
    visit.at_exit = exec;
    block = edges[visit.edge].to;
  }
}

inline std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  return a == 0 || b == 0 ? 0 : ((std::rotl(a, 17) ^ b) * 0x9E3779B97F4A7C15) | 1;
}

inline std::vector<std::uint32_t> halves_of(const Operand& operand) {
  std::vector<std::uint32_t> halves;
  for (std::uint64_t rest = operand.parts.mask; rest != 0; rest &= rest - 1)
    halves.push_back(static_cast<std::uint32_t>(std::countr_zero(rest)));
  return halves;
}

inline void write(Lanes& to, const Lanes& from, std::uint32_t mask) {
  for (std::uint32_t lane = 0; lane < lanes; ++lane) to[lane] = ((mask >> lane) & 1) != 0 ? from[lane] : to[lane];
}

inline bool is_scalar(const Function& function, ValueId id) { return function.value(id).kind == RegisterKind::sgpr; }

inline Lanes fresh(std::uint64_t seed, bool is_uniform) {
  Lanes bits{};
  for (std::uint32_t lane = 0; lane < lanes; ++lane) bits[lane] = mix(seed, is_uniform ? 1 : lane + 2);
  return bits;
}

// `cell` gives the storage of one half of operand `number`.
inline void execute(const Program& program, InstructionId id, std::uint32_t exec, Reads& reads, auto cell) {
  const std::span<const Operand> operands = program.function().operands(id);
  const bool is_pure = program.traits()[id.index].recomputable;
  Lanes sum = fresh(mix(id.index + 1, is_pure ? 1 : reads.size() + 2), true);
  for (std::uint32_t number = 0; number < operands.size(); ++number) {
    if (operands[number].is_def) continue;
    for (const std::uint32_t half : halves_of(operands[number])) {
      for (std::uint32_t lane = 0; lane < lanes; ++lane) {
        const std::uint64_t bits = cell(number, half)[lane];
        if (is_pure) sum[lane] = mix(sum[lane], bits);
        if (!is_pure && (is_scalar(program.function(), operands[number].value) || ((exec >> lane) & 1) != 0))
          reads.push_back(bits);
      }
    }
  }
  for (std::uint32_t number = 0; number < operands.size(); ++number) {
    const bool is_uniform = is_scalar(program.function(), operands[number].value);
    if (!operands[number].is_def) continue;
    for (const std::uint32_t half : halves_of(operands[number])) {
      Lanes bits = fresh(half + 1, is_uniform);
      for (std::uint32_t lane = 0; lane < lanes; ++lane) bits[lane] = mix(sum[lane], bits[lane]);
      write(cell(number, half), bits, is_uniform ? 15 : exec);
    }
  }
}

inline Lanes argument(const Function& function, ValueId id, std::uint32_t half) {
  return fresh(mix(id.index + 7, half + 1), is_scalar(function, id));
}

// The block that the wave and each thread were last in.
struct Predecessors {
  BlockId of_wave;
  std::array<BlockId, lanes> of_thread{};

  // Of a copy or a phi.
  [[nodiscard]] std::uint32_t lanes_taking(const Operand& input, bool is_uniform, std::uint32_t exec) const {
    std::uint32_t mask = is_uniform ? 15 : exec;
    for (std::uint32_t lane = 0; lane < lanes && input.from; ++lane) {
      if (*input.from != (is_uniform ? of_wave : of_thread[lane])) mask &= ~(1U << lane);
    }
    return mask;
  }

  void leave(const Visit& visit) {
    of_wave = visit.block;
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      if (((visit.inside >> lane) & 1) != 0) of_thread[lane] = visit.block;
    }
  }
};

inline Reads run_values(const Program& program, std::span<const Visit> path) {
  const Function& function = program.function();
  std::vector<std::array<Lanes, 8>> held(function.values().size());
  for (const ValueId id : function.values()) {
    for (std::uint32_t half = 0; function.value(id).argument && half < 8; ++half)
      held[id.index][half] = argument(function, id, half);
  }
  Reads reads;
  Predecessors from;
  for (const Visit& visit : path) {
    const auto on_entry = held;
    for (const InstructionId id : function.instructions(visit.block)) {
      const std::span<const Operand> operands = function.operands(id);
      const Instruction& instruction = function.instruction(id);
      if (!instruction.is_phi && !instruction.is_copy) {
        execute(program, id, visit.inside, reads, [&](std::uint32_t number, std::uint32_t half) -> Lanes& {
          return held[operands[number].value.index][half];
        });
        continue;
      }
      for (const Operand& input : operands.subspan(1)) {
        const auto source = (input.from ? on_entry : held)[input.value.index];
        const std::uint32_t mask = from.lanes_taking(input, is_scalar(function, operands[0].value), visit.inside);
        for (std::size_t i = 0; i < halves_of(input).size(); ++i)
          write(held[operands[0].value.index][halves_of(operands[0])[i]], source[halves_of(input)[i]], mask);
      }
    }
    from.leave(visit);
  }
  return reads;
}

// It knows what the hardware does, and what the assembler refuses.
class Machine {
 public:
  Machine(const Target& target, const StructuredProgram& made, const MachineCode& code)
      : target_(&target), made_(&made), code_(&code) {
    for (const auto& [id, first] : code.arguments) {
      for (std::uint32_t half = 0; half < made.program.function().value(id).bits / 16; ++half)
        cell({first.kind, first.first + (half / 2)})[half % 2] = argument(made.program.function(), id, half);
    }
  }

  // Empty if the code reads just `wanted`.
  std::string run(std::span<const Visit> path, const Reads& wanted) && {
    for (const Visit& visit : path) {
      const MachineBlock& block = code_->blocks[visit.block.index];
      exec_ = visit.at_entry;
      for (const MachineStep& step : block.steps) {
        if (step.kind == StepKind::instruction) run(step, visit);
        if (step.kind != StepKind::instruction) move(step);
      }
      exec_ = visit.at_exit;
      if (block.successors.empty() || block.successors[visit.edge].index < made_->control.size()) continue;
      for (const MachineStep& step : code_->blocks[block.successors[visit.edge].index].steps) move(step);
    }
    need(std::ranges::equal(reads_, wanted,
                            [](std::uint64_t got, std::uint64_t want) { return want == 0 || got == want; }),
         "a wrong value is read");
    return wrong_;
  }

 private:
  using Cell = std::array<Lanes, 2>;
  static constexpr Cell noise{Lanes{2, 2, 2, 2}, Lanes{4, 4, 4, 4}};

  void need(bool holds, const char* otherwise) {
    if (!holds && wrong_.empty()) wrong_ = otherwise;
  }

  Cell& cell(MachinePlace place) {
    const std::array counts{code_->sgprs.value(), code_->usage.vgprs.value(), code_->usage.agprs.value(),
                            code_->scratch.value() / 4, code_->usage.vgprs.value()};
    need(place.first < counts[static_cast<std::size_t>(place.kind)] && place.lane < target_->wave_size(),
         "a place is not counted");
    return cells_.try_emplace(place, noise).first->second;
  }

  [[nodiscard]] std::uint32_t mask_for(MachinePlace place) const {
    return place.kind == PlaceKind::sgpr || place.kind == PlaceKind::lane ? 15 : exec_;
  }

  void overwrite(MachinePlace place) {
    need((landing_[place].mask & mask_for(place)) == 0, "a register is written while a load is in flight");
    if (place.kind == PlaceKind::lane) cells_.erase({PlaceKind::vgpr, place.first});
    if (place.kind == PlaceKind::vgpr) {
      cells_.erase(cells_.lower_bound({PlaceKind::lane, place.first}),
                   cells_.lower_bound({PlaceKind::lane, place.first + 1}));
    }
    for (const Reserved& kept : made_->reserved) {
      need(name(kept.from.kind) != name(place.kind) || place.first - kept.from.first >= kept.count,
           "a reserved register is written");
    }
  }

  void move(const MachineStep& step) {
    const std::string ends = std::string{name(step.from.kind)} + ">" + std::string{name(step.to.kind)} + " ";
    std::string known =
        "sgpr>sgpr sgpr>vgpr sgpr>lane lane>sgpr vgpr>vgpr vgpr>agpr agpr>vgpr vgpr>scratch scratch>vgpr ";
    if (target_->gpu().agpr_file == AgprFile::shared) known += "agpr>agpr agpr>scratch scratch>agpr ";
    need(step.kind == StepKind::swap ? ends == "vgpr>vgpr " : known.find(ends) != std::string::npos,
         "the GPU has no such move");
    need((landing_[step.from].mask & mask_for(step.from)) == 0, "a move reads a load in flight");
    const Cell from = cell(step.from);
    const Cell to = cell(step.to);
    overwrite(step.to);
    for (const std::size_t half : {0U, 1U}) {
      write(cell(step.to)[half], from[half], mask_for(step.to));
      if (step.kind == StepKind::swap) write(cell(step.from)[half], to[half], exec_);
    }
  }

  static std::vector<MachinePlace> registers(const Operand& operand, MachinePlace first) {
    const std::vector<std::uint32_t> halves = halves_of(operand);
    std::vector<MachinePlace> all;
    for (std::uint32_t number = 0; number <= (halves.back() / 2) - (halves.front() / 2); ++number)
      all.push_back({first.kind, first.first + number});
    return all;
  }

  void assemble(const MachineStep& step) {
    const Function& function = made_->program.function();
    const std::span<const Operand> operands = function.operands(step.origin);
    for (std::size_t number = 0; number < operands.size(); ++number) {
      const Operand& own = operands[number];
      const Value& value = function.value(own.value);
      const MachinePlace place = step.operands[number];
      const std::vector<MachinePlace> all = registers(own, place);
      const std::uint32_t offset = halves_of(own).front() / 2;
      const bool aligns = place.kind == PlaceKind::sgpr || target_->gpu().aligns_vector_tuples;
      need(name(place.kind) == name(value.kind) || (value.kind == RegisterKind::avgpr && place.kind != PlaceKind::sgpr),
           "wrong bank");
      need(!aligns || all.size() == 1 || place.first % (place.kind == PlaceKind::sgpr && all.size() > 2 ? 4 : 2) == 0,
           "misaligned");
      need((offset != 0 || place.first % value.alignment == 0) && all.back().first <= value.highest.value_or(1024),
           "a value's own rule");
      need(own.fixed ? place.first == *own.fixed : !value.fixed || place.first == *value.fixed + offset, "not fixed");
      for (std::size_t other = 0; other < operands.size(); ++other) {
        const bool meets =
            std::ranges::find_first_of(all, registers(operands[other], step.operands[other])) != all.end();
        const bool is_same = place == step.operands[other];
        need(own.tied_to.value_or(99) != other || is_same, "a tie is broken");
        need(own.same_or_apart.value_or(99) != other || is_same || !meets, "a partial overlap");
        need(!own.same_bank || !operands[other].same_bank || place.kind == step.operands[other].kind, "two banks");
        need(!operands[other].early_clobber || own.is_def || own.tied_to || !meets, "an input is clobbered");
      }
    }
  }

  void run(const MachineStep& step, const Visit& visit) {
    const InstructionTraits& traits = made_->program.traits()[step.origin.index];
    const std::span<const Operand> operands = made_->program.function().operands(step.origin);
    assemble(step);
    if (traits.attached && traits.boundary) exec_ = visit.inside;
    for (std::size_t number = 0; number < operands.size(); ++number) {
      for (const MachinePlace place :
           operands[number].is_def ? std::vector<MachinePlace>{} : registers(operands[number], step.operands[number])) {
        for (const MachinePlace loaded : std::vector{landing_[place].registers}) landing_.erase(loaded);
      }
    }
    bool has_read = false;
    execute(made_->program, step.origin, visit.inside, reads_, [&](std::uint32_t number, std::uint32_t half) -> Lanes& {
      const MachinePlace place{step.operands[number].kind,
                               step.operands[number].first + (half / 2) - (halves_of(operands[number]).front() / 2)};
      if (operands[number].is_def && !std::exchange(has_read, true) && traits.call) clobber();
      if (operands[number].is_def) overwrite(place);
      return cell(place)[half % 2];
    });
    for (std::size_t number = 0; number < operands.size(); ++number) {
      const std::vector<MachinePlace> all = registers(operands[number], step.operands[number]);
      for (const MachinePlace place : operands[number].in_flight ? all : std::vector<MachinePlace>{})
        landing_[place] = {mask_for(place), all};
    }
    if (traits.boundary && !traits.attached && !traits.call) exec_ = visit.at_exit;
  }

  void clobber() {
    for (auto& [place, held] : cells_) {
      const std::string_view bank = place.kind == PlaceKind::lane ? "vgpr" : name(place.kind);
      const auto covers = [&, first = place.first](const Reserved& range) {
        return name(range.from.kind) == bank && first - range.from.first < range.count;
      };
      if (std::ranges::none_of(made_->clobbered, covers)) continue;
      need((landing_[place].mask & mask_for(place)) == 0, "a call overwrites a load in flight");
      for (const std::size_t half : {0U, 1U}) write(held[half], noise[half], mask_for(place));
    }
  }

  struct Landing {
    std::uint32_t mask = 0;
    std::vector<MachinePlace> registers;
  };

  const Target* target_;
  const StructuredProgram* made_;
  const MachineCode* code_;
  std::uint32_t exec_ = 15;
  std::map<MachinePlace, Cell> cells_;
  std::map<MachinePlace, Landing> landing_;
  Reads reads_;
  std::string wrong_;
};

// What goes wrong on a few random paths, if anything does.
inline std::string first_difference(const Target& target, const StructuredProgram& made, const MachineCode& code,
                                    std::uint32_t seed) {
  Random random{seed};
  for (int round = 0; round < 3; ++round) {
    const std::vector<Visit> path = random_path(made, random);
    if (std::string wrong = Machine{target, made, code}.run(path, run_values(made.program, path)); !wrong.empty())
      return wrong;
  }
  return {};
}

}  // namespace support::wave
