// Any graph, operands, rules and traits at all. Some contradict each other, and no wave could run most.
#pragma once

#include "library/analysis/random_function.hpp"
#include "library/analysis/structured_program.hpp"

namespace support {

class WildMaker {
 public:
  WildMaker(Random& random, const regbudget::Target& target) : random_(&random) {
    using enum regbudget::RegisterKind;
    const bool has_agprs = target.gpu().agpr_file != regbudget::AgprFile::none;
    values_.resize(random.between(1, 14));
    for (regbudget::Value& value : values_) {
      value = {.kind = random.pick({sgpr, vgpr, vgpr, avgpr, has_agprs ? agpr : vgpr}),
               .bits = random.pick({32U, 32U, 64U, 64U, 128U, 96U, 16U}),
               .argument = rarely()};
      if (rarely()) value.fixed = 4 * random.below(3);
      if (rarely()) value.alignment = 4;
      if (rarely()) value.highest = 11;
      builder_.add_value(value);
    }
    const std::uint32_t blocks = random.between(1, 7);
    edges_ = random_edges(random, blocks);
    for (regbudget::Edge& edge : edges_) {
      if (rarely()) edge.taken_by = random.pick({regbudget::TakenBy::wave, regbudget::TakenBy::thread});
      builder_.add_edge(edge);
    }
    for (std::uint32_t count = 0; count < blocks; ++count) add_block();
  }

  // The program has no blocks if the builder refuses it.
  StructuredProgram finish() && {
    using enum regbudget::RegisterKind;
    regbudget::Result<regbudget::Function> function = builder_.build();
    return {function ? regbudget::Program{*std::move(function), traits_} : regbudget::Program{},
            {},
            {{{vgpr, 4}, 1}},
            {{{sgpr, 0}, 4}, {{vgpr, 0}, 6}}};
  }

 private:
  using Operand = regbudget::Operand;

  bool rarely() { return random_->below(100) >= 96; }
  [[nodiscard]] std::uint32_t halves(const Operand& operand) const { return values_[operand.value.index].bits / 16; }

  Operand any(bool is_def) {
    Operand operand{{random_->below(values_.size())}, is_def, rarely()};
    const std::uint32_t step = rarely() || halves(operand) == 1 ? 1 : 2;
    const std::uint32_t first = random_->below(halves(operand) / step);
    operand.parts = regbudget::Parts::halves(0, halves(operand));
    if (random_->chance(30)) {
      operand.parts =
          regbudget::Parts::halves(step * first, step * random_->between(1, (halves(operand) / step) - first));
    }
    return operand;
  }

  // A use that `result` could be moved from, or be tied with.
  Operand input_for(const Operand& result, bool is_tied) {
    using enum regbudget::RegisterKind;
    const regbudget::RegisterKind wanted = values_[result.value.index].kind;
    for (int tries = 0; tries < 10; ++tries) {
      const Operand input = any(false);
      const regbudget::RegisterKind kind = values_[input.value.index].kind;
      const bool suits = kind == wanted || (wanted != sgpr && (is_tied ? kind == avgpr : kind != sgpr || rarely()));
      if (suits && std::popcount(input.parts.mask) == std::popcount(result.parts.mask)) return input;
    }
    return use(result.value, result.parts);
  }

  void add_block() {
    const regbudget::BlockId block = builder_.add_block();
    while (random_->chance(40) && traits_.size() < 200) {
      std::vector<Operand> operands{any(true)};
      for (const regbudget::Edge& edge : edges_) {
        if (edge.to == block && !rarely()) operands.emplace_back(input_for(operands[0], false)).from = edge.from;
      }
      builder_.add_phi(operands);
      traits_.emplace_back();
    }
    while (random_->chance(85) && traits_.size() < 200) {
      const Operand result = any(true);
      random_->chance(25) ? builder_.add_copy(result, input_for(result, false))
                          : builder_.add_instruction(operands_with(result));
      traits_.push_back({.recomputable = random_->chance(20),
                         .attached = rarely(),
                         .boundary = random_->chance(8),
                         .call = rarely()});
    }
  }

  std::vector<Operand> operands_with(const Operand& result) {
    std::vector<Operand> operands{result};
    if (random_->chance(30)) {
      const Operand input = input_for(result, true);
      operands.push_back(random_->chance(60) ? tied(input, 0) : same_or_apart(input, 0));
      operands[0].same_bank = operands[1].same_bank = rarely();
    }
    while (random_->chance(55) && operands.size() < 6) operands.push_back(any(random_->chance(15)));
    for (Operand& operand : operands) {
      operand.early_clobber = operand.is_def && rarely();
      operand.in_flight = operand.is_def && rarely();
      if (rarely()) operand.fixed = static_cast<std::uint16_t>(4 * random_->below(3));
    }
    return operands;
  }

  Random* random_;
  regbudget::FunctionBuilder builder_;
  std::vector<regbudget::Value> values_;
  std::vector<regbudget::Edge> edges_;
  std::vector<regbudget::InstructionTraits> traits_;
};

}  // namespace support
