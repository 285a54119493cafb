// Random kernels with memory, modes and a lane mask, and a machine that runs them. It shares nothing with the passes.
#pragma once

#include <array>
#include <bit>
#include <map>
#include <regbudget/analysis/ir/editor.hpp>
#include <tuple>
#include <vector>

#include "support/random.hpp"

namespace support::simulator {

using namespace regbudget;

enum class Op : std::uint8_t { compute, round, load, store, set_mode, narrow_mask, restore_mask };

// An instruction's tag is its index among these.
struct Step {
  Op op;
  std::uint32_t cell = 0;
};

struct Kernel {
  Program program;
  std::vector<Step> steps;
};

// An entry, a loop that runs three times with fewer lanes, and an exit that stores all that the entry made.
class Generator {
 public:
  explicit Generator(std::uint32_t seed) : random_(seed) {}

  Kernel generate() && {
    for (const std::uint32_t block : {0U, 1U, 2U}) {
      builder_.add_block();
      top_ = size();
      const std::size_t outside = values_.size();
      if (block != 0)
        add({block == 1 ? Op::narrow_mask : Op::restore_mask}, {}, {.writes_state = mask, .attached = true});
      for (std::uint32_t count = random_.between(5, 45); count > 0; --count) add_any();
      for (std::size_t i = block == 2 ? 0 : outside; i < values_.size(); ++i) {
        if (random_.chance(60)) add_store(use(values_[i].first));
      }
      // The other lanes have nothing in what the loop made.
      if (block == 1) values_.resize(outside);
    }
    for (const Edge edge : {Edge{{0}, {1}}, Edge{{1}, {1}}, Edge{{1}, {2}}}) builder_.add_edge(edge);
    return {Program{*builder_.build(), traits_}.with_dependences(dependences_), steps_};
  }

 private:
  static constexpr std::uint32_t mode = 1;
  static constexpr std::uint32_t mask = 2;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(steps_.size()); }

  void add(Step step, const std::vector<Operand>& operands, const InstructionTraits& traits) {
    const auto is_memory = [](const Step& one) { return one.op == Op::load || one.op == Op::store; };
    for (std::uint32_t i = top_; i < size() && is_memory(step); ++i) {
      if (is_memory(steps_[i]) && steps_[i].cell == step.cell && (steps_[i].op == Op::store || step.op == Op::store))
        dependences_.push_back({{i}, {size()}});
    }
    builder_.add_instruction(operands, size());
    steps_.push_back(step);
    traits_.push_back(traits);
  }

  void add_store(const Operand& data) {
    add({Op::store, random_.below(6)}, {data}, {.reads_state = mask, .reads_own_lane = true});
  }

  // Some halves of an earlier value.
  Operand any_part() {
    const auto [value, halves] = values_[random_.below(values_.size())];
    const std::uint32_t first = random_.below(halves);
    return use(value, random_.chance(60) ? Parts::all() : Parts::halves(first, random_.between(1, halves - first)));
  }

  void add_result(const Operand& result) {
    const Op op = random_.pick({Op::compute, Op::compute, Op::round, Op::load});
    std::vector<Operand> operands{result};
    while (!values_.empty() && random_.chance(50)) operands.push_back(any_part());
    add({op, random_.below(6)}, operands,
        {.recomputable = op != Op::load,
         .reads_state = op == Op::round ? mask | mode : mask,
         .masked_by = mask,
         .reads_own_lane = true,
         .boundary = random_.chance(2),
         .latency = op == Op::load ? 20U : 1U});
  }

  void add_any() {
    if (values_.empty() || random_.chance(70)) {
      const std::uint32_t halves = random_.pick({2U, 2U, 4U, 8U});
      const ValueId value = builder_.add_value({random_.pick({RegisterKind::vgpr, RegisterKind::avgpr}), 16 * halves});
      const std::uint32_t step = random_.pick({halves, halves, 2U, 1U});
      for (std::uint32_t first = 0; first < halves; first += step) {
        Operand result = def(value, Parts::halves(first, step));
        result.undef = first == 0 && step != halves;
        result.early_clobber = step == halves && random_.chance(10);
        add_result(result);
      }
      values_.emplace_back(value, halves);
    } else if (random_.chance(50)) {
      const Operand part = any_part();
      add({Op::compute}, {def(part.value, part.parts), part, any_part()},
          {.reads_state = mask, .reads_own_lane = true});
    } else if (random_.chance(85)) {
      add_store(any_part());
    } else {
      add({Op::set_mode}, {}, {.writes_state = mode});
    }
  }

  Random random_;
  FunctionBuilder builder_;
  // Each with its halves.
  std::vector<std::pair<ValueId, std::uint32_t>> values_;
  std::vector<Step> steps_;
  std::vector<InstructionTraits> traits_;
  std::vector<Dependence> dependences_;
  std::uint32_t top_ = 0;
};

constexpr std::uint32_t lanes = 2;
using Memory = std::array<std::array<std::uint64_t, lanes>, 6>;

// It runs on the program's assigned registers if it has some. A store mixes its data into its cell.
class Machine {
 public:
  Machine(const Program& program, const std::vector<Step>& steps) : program_(&program), steps_(&steps) {}

  Memory run() && {
    for (const std::uint32_t block : {0U, 1U, 1U, 1U, 2U}) {
      for (const InstructionId id : program_->function().instructions({block})) execute(id);
    }
    return memory_;
  }

 private:
  static std::uint64_t mix(std::uint64_t a, std::uint64_t b) { return (std::rotl(a, 23) ^ b) * 0x9E3779B97F4A7C15; }

  std::uint64_t& half(ValueId value, std::uint32_t number, std::uint32_t lane) {
    const Assignment* const assignment = program_->assignment();
    if (assignment == nullptr) return registers_[{value.index, number, lane}];
    const Register place = assignment->registers[value.index];
    return registers_[{static_cast<std::uint32_t>(place.kind), (2 * place.first) + number, lane}];
  }

  void write(const Operand& result, std::uint32_t lane, std::uint64_t bits) {
    for (std::uint32_t number = 0; number < 8; ++number) {
      if (((result.parts.mask >> number) & 1) != 0) {
        half(result.value, number, lane) = mix(bits, number);
      } else if (result.undef && program_->assignment() == nullptr) {
        half(result.value, number, lane) = 0;
      }
    }
  }

  void execute_lane(InstructionId id, std::uint32_t lane) {
    const Tag tag = program_->function().instruction(id).tag;
    const Step step = (*steps_)[tag];
    const std::span<const Operand> operands = program_->function().operands(id);
    if (operands.front().early_clobber) write(operands.front(), lane, 0);
    std::uint64_t bits = mix(tag + 1, lane + (step.op == Op::round ? mode_ : 0));
    for (const Operand& input : operands) {
      for (std::uint32_t number = 0; number < 8 && !input.is_def; ++number) {
        if (((input.parts.mask >> number) & 1) != 0) bits = mix(bits, half(input.value, number, lane));
      }
    }
    if (step.op == Op::load || step.op == Op::store) bits = mix(memory_[step.cell][lane], bits);
    if (step.op == Op::store) memory_[step.cell][lane] = bits;
    if (operands.front().is_def) write(operands.front(), lane, bits);
  }

  void execute(InstructionId id) {
    const Tag tag = program_->function().instruction(id).tag;
    const Op op = (*steps_)[tag].op;
    if (op == Op::set_mode) mode_ = tag;
    if (op == Op::narrow_mask || op == Op::restore_mask) active_ = op == Op::narrow_mask ? 1 : lanes;
    for (std::uint32_t lane = 0; lane < active_ && op < Op::set_mode; ++lane) execute_lane(id, lane);
  }

  const Program* program_;
  const std::vector<Step>* steps_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, std::uint64_t> registers_;
  Memory memory_{};
  std::uint64_t mode_ = 0;
  std::uint32_t active_ = lanes;
};

}  // namespace support::simulator
