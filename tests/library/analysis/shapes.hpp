// Programs for the planner, and the shapes on which it must stay near linear. The tests and benchmarks share them.
#pragma once

#include <regbudget/analysis/function_builder.hpp>
#include <regbudget/analysis/rewrite.hpp>
#include <vector>

namespace support {

struct Shape {
  regbudget::Function function;
  std::vector<regbudget::InstructionTraits> traits;
  std::vector<double> frequencies;
};

// Builds a program whose tags number its instructions.
struct Writer {
  regbudget::FunctionBuilder builder;
  std::vector<regbudget::InstructionTraits> traits;
  std::uint32_t blocks = 0;

  void add(const std::vector<regbudget::Operand>& operands, regbudget::InstructionTraits trait = {}) {
    builder.add_instruction(operands, traits.size());
    traits.push_back(trait);
  }
  regbudget::ValueId constant(regbudget::RegisterKind kind, std::uint32_t bits,
                              regbudget::InstructionTraits trait = {.recomputable = true}) {
    const regbudget::ValueId value = builder.add_value({kind, bits});
    add({def(value)}, trait);
    return value;
  }
  regbudget::ValueId from(regbudget::ValueId input) {
    const regbudget::ValueId value = builder.add_value({});
    add({def(value), use(input)}, {.recomputable = true});
    return value;
  }
  // Starts a block that the last one falls into.
  regbudget::BlockId next_block() {
    if (blocks > 0) builder.add_edge({{blocks - 1}, {blocks}});
    ++blocks;
    return builder.add_block();
  }
  Shape finish(std::vector<double> frequencies) { return {*builder.build(), traits, std::move(frequencies)}; }
  Shape finish() { return finish(std::vector<double>(blocks, 1)); }
};

// Each shape needs more than the 24 VGPRs of 10 waves on gfx900.

// `size` constants, and then their uses.
inline Shape constants(std::uint32_t size) {
  Writer writer;
  writer.next_block();
  for (std::uint32_t i = 0; i < size; ++i) writer.constant(regbudget::RegisterKind::vgpr, 32);
  writer.next_block();
  for (std::uint32_t i = 0; i < size; ++i) writer.add({regbudget::use({i})});
  return writer.finish();
}

// The same, but each value is computed from the one before.
inline Shape chain(std::uint32_t size) {
  Writer writer;
  writer.next_block();
  writer.constant(regbudget::RegisterKind::vgpr, 32);
  for (std::uint32_t i = 1; i < size; ++i) writer.from({i - 1});
  writer.next_block();
  for (std::uint32_t i = 0; i < size; ++i) writer.add({regbudget::use({i})});
  return writer.finish();
}

// Twelve addresses from one base, all read in each of `size` blocks after 16 other registers. With `nested`, the first
// half of the blocks each start a loop that the second half ends.
inline Shape blocks(std::uint32_t size, bool nested) {
  Writer writer;
  writer.next_block();
  const regbudget::ValueId base = writer.constant(regbudget::RegisterKind::vgpr, 32, {});
  std::vector<regbudget::Operand> reads{use(base)};
  for (int i = 0; i < 12; ++i) reads.push_back(use(writer.from(base)));
  for (std::uint32_t i = 0; i < size; ++i) {
    const regbudget::BlockId block = writer.next_block();
    writer.constant(regbudget::RegisterKind::vgpr, 512, {});
    writer.add(reads);
    if (nested && 2 * i >= size) writer.builder.add_edge({block, {size - i}});
  }
  return writer.finish();
}

// `size` addresses from one base that dies, and then 16 other registers before they are read.
inline Shape addresses(std::uint32_t size, std::uint32_t base_bits = 32) {
  Writer writer;
  writer.next_block();
  const regbudget::ValueId base = writer.constant(regbudget::RegisterKind::vgpr, base_bits, {});
  for (std::uint32_t i = 0; i < size; ++i) writer.from(base);
  writer.next_block();
  writer.constant(regbudget::RegisterKind::vgpr, 512, {});
  for (std::uint32_t i = 1; i <= size; ++i) writer.add({regbudget::use({i})});
  return writer.finish();
}

}  // namespace support
