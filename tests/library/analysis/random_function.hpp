#pragma once

#include <algorithm>
#include <bit>
#include <regbudget/analysis/function_builder.hpp>
#include <vector>

#include "support/random.hpp"

namespace support {

// Any graph at all: unreachable blocks, self loops, irreducible loops and repeated edges.
inline std::vector<regbudget::Edge> random_edges(Random& random, std::uint32_t blocks) {
  std::vector<regbudget::Edge> edges;
  for (std::uint32_t from = 0; from < blocks; ++from) {
    if (from + 1 < blocks && random.chance(80)) edges.push_back({{from}, {from + 1}});
    while (random.chance(35)) edges.push_back({{from}, {random.below(blocks)}});
  }
  return edges;
}

// Gives some of the definitions a tied use, where a value fits.
inline void add_random_ties(Random& random, const std::vector<regbudget::Value>& values,
                            std::vector<regbudget::Operand>& operands) {
  using namespace regbudget;
  for (auto number = static_cast<std::uint32_t>(operands.size()); number-- > 0;) {
    const Operand result = operands[number];
    if (!result.is_def || random.chance(40)) continue;
    const Value& output = values[result.value.index];
    const ValueId id{random.below(values.size())};
    const Value& input = values[id.index];
    const auto halves = std::min(static_cast<std::uint32_t>(std::popcount(result.parts.mask)), output.bits / 16);
    const auto [low, high] = std::minmax(input.kind, output.kind);
    if (halves > input.bits / 16 || (low != high && (low == RegisterKind::sgpr || high != RegisterKind::avgpr)))
      continue;
    const Operand read = tied(use(id, Parts::halves(random.between(0, (input.bits / 16) - halves), halves)), number);
    operands.push_back(random.chance(10) ? undef(read) : read);
  }
}

// Any operands at all, on such a graph.
inline regbudget::Function random_function(Random& random) {
  using namespace regbudget;
  FunctionBuilder builder;
  std::vector<std::uint32_t> halves(random.between(1, 8));
  std::vector<Value> values;
  for (std::uint32_t& width : halves) {
    width = random.pick({1U, 2U, 2U, 4U, 6U, 64U});
    values.push_back(
        {.kind = static_cast<RegisterKind>(random.below(4)), .bits = 16 * width, .argument = random.chance(25)});
    builder.add_value(values.back());
  }
  const auto any_value = [&] { return ValueId{random.below(halves.size())}; };
  const auto operand = [&](bool is_def) {
    Operand result{any_value(), is_def, random.chance(12), is_def && random.chance(15)};
    const std::uint32_t first = random.below(halves[result.value.index]);
    if (random.chance(50)) result.parts = Parts::halves(first, random.between(1, halves[result.value.index] - first));
    return result;
  };
  const std::uint32_t blocks = random.between(1, 7);
  const std::vector<Edge> edges = random_edges(random, blocks);
  for (const Edge& edge : edges) builder.add_edge(edge);
  for (std::uint32_t i = 0; i < blocks; ++i) {
    const BlockId block = builder.add_block();
    while (random.chance(20)) {
      std::vector<Operand> operands{def(any_value())};
      for (const Edge& edge : edges) {
        if (edge.to == block) operands.push_back(incoming(any_value(), edge.from));
      }
      builder.add_phi(operands);
    }
    while (random.chance(80)) {
      std::vector<Operand> operands;
      while (random.chance(70)) operands.push_back(operand(random.chance(45)));
      if (random.chance(50)) add_random_ties(random, values, operands);
      builder.add_instruction(operands);
    }
  }
  return *builder.build();
}

}  // namespace support
