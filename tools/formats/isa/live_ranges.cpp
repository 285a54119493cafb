// A register holds many values in turn. To tell them apart, the library first solves liveness with each register as one
// value. Every write then starts a range, and ranges that meet in a register where it is live into a block are joined.
// The cost is that of liveness, once over whole blocks and once over the instructions.
#include "formats/isa/live_ranges.hpp"

#include <regbudget/analysis/function_builder.hpp>
#include <regbudget/analysis/ir/disjoint_sets.hpp>
#include <regbudget/analysis/liveness.hpp>
#include <utility>

#include "formats/isa/blocks.hpp"
#include "formats/purposes.hpp"
#include "support/bad_input.hpp"

namespace regbudget::tool::isa {
namespace {

FunctionBuilder builder_with_edges(const Blocks& blocks) {
  FunctionBuilder builder;
  for (const Edge& edge : blocks.edges) builder.add_edge(edge);
  return builder;
}

// A value's id is its register's number. Only the ends of blocks are asked for, so each block is one instruction, which
// uses what the block reads before it writes it.
Liveness register_liveness(Code& code, const Blocks& blocks) {
  FunctionBuilder builder = builder_with_edges(blocks);
  for (Register number = 0; number < register_count; ++number) builder.add_value({kind_of(number)});
  std::array<Touch, register_count> sums{};
  std::vector<Register> touched;
  std::vector<Operand> operands;
  for (std::size_t block = 0; block < blocks.listed.size(); ++block) {
    for (std::uint32_t step = blocks.starts[block]; step < blocks.starts[block + 1]; ++step) {
      const std::span<const Touch> touches = code.touches_of(step);
      for (const Touch& touch : touches) {
        Touch& sum = sums[touch.number];
        if ((sum.reads | sum.writes) == 0) touched.push_back(touch.number);
        sum.reads |= static_cast<std::uint8_t>(touch.reads & ~sum.writes);
      }
      for (const Touch& touch : touches) sums[touch.number].writes |= touch.writes;
    }
    for (const Register number : touched) {
      const Touch sum = std::exchange(sums[number], {});
      if (sum.reads != 0) operands.push_back(use({number}, {sum.reads}));
      if (sum.writes != 0) operands.push_back(def({number}, {sum.writes}));
    }
    builder.add_block();
    builder.add_instruction(operands);
    touched.clear();
    operands.clear();
  }
  return require_value(analyze(require_value(builder.build())));
}

// Makes a write of one half read the other if that lives on, so that every write can stand for the whole register,
// which then counts once. Drops the writes on demand that nothing reads.
void settle_writes(Code& code, const Blocks& blocks, const Liveness& liveness) {
  for (const BlockId block : liveness.function().blocks()) {
    std::array<std::uint8_t, register_count> live{};
    for (const LiveParts& entry : liveness.live_out(block))
      live[entry.value.index] = static_cast<std::uint8_t>(entry.parts.mask);
    for (std::uint32_t step = blocks.starts[block.index + 1]; step-- > blocks.starts[block.index];) {
      for (Touch& touch : code.touches_of(step)) {
        if (code.steps[step].writes_on_demand && live[touch.number] == 0) touch.writes = 0;
        if (touch.writes != 0) touch.reads |= live[touch.number] &= static_cast<std::uint8_t>(~touch.writes);
      }
      for (const Touch& touch : code.touches_of(step)) live[touch.number] |= touch.reads;
    }
  }
}

// One more than the highest register of each bank that an instruction of the file names.
Pressure named_registers(Code& code) {
  Pressure counts;
  for (std::uint32_t step = 0; step < code.steps.size(); ++step) {
    if (code.steps[step].listed.text.empty()) continue;
    for (const Touch& touch : code.touches_of(step)) {
      if (touch.number >= first_agpr) {
        counts.agprs = std::max(counts.agprs, Agprs{touch.number - first_agpr + 1});
      } else if (touch.number >= first_vgpr) {
        counts.vgprs = std::max(counts.vgprs, Vgprs{touch.number - first_vgpr + 1});
      } else {
        counts.sgprs = std::max(counts.sgprs, Sgprs{touch.number + 1});
      }
    }
  }
  return counts;
}

class RangeFinder {
 public:
  RangeFinder(Code& code, const Blocks& blocks) : code_(&code), blocks_(&blocks), ranges_(code.touches.size()) {}

  void find(const Liveness& liveness) {
    // Each register that is live into a block has a range there, in the order of the library's list. It is the first
    // that arrives, so most need no joining.
    std::vector<std::size_t> starts{0};
    for (const BlockId block : liveness.function().blocks())
      starts.push_back(starts.back() + liveness.live_in(block).size());
    std::vector<std::uint32_t> entering(starts.back(), none);
    auto naming = code_->namings.begin();
    for (const BlockId block : liveness.function().blocks()) {
      held_.fill(none);
      std::uint32_t* range = entering.data() + starts[block.index];
      for (const LiveParts& entry : liveness.live_in(block)) {
        if (*range == none) *range = joined_.add();
        held_[entry.value.index] = *range++;
      }
      for (std::uint32_t step = blocks_->starts[block.index]; step < blocks_->starts[block.index + 1]; ++step) {
        for (; naming != code_->namings.end() && naming->step == step; ++naming)
          named_.emplace_back(held_[naming->number], naming->variable);
        pass(step);
      }
      for (const Edge& edge : liveness.function().control_flow().edges_from(block)) {
        range = entering.data() + starts[edge.to.index];
        for (const LiveParts& entry : liveness.live_in(edge.to)) arrive(held_[entry.value.index], *range++);
      }
    }
  }

  Listing build() {
    Legend& legend = code_->legend;
    FunctionBuilder builder = builder_with_edges(*blocks_);
    std::vector<std::uint32_t> values(joined_.size(), none);
    const auto value_of = [&](std::uint32_t range, Register number) {
      std::uint32_t& value = values[joined_.find(range)];
      if (value == none) {
        value = builder.add_value({kind_of(number)}).index;
        legend.values.push_back({register_name(number), name(kind_of(number))});
      }
      return ValueId{value};
    };
    std::vector<Operand> operands;
    legend.values.reserve(code_->steps.size());
    legend.instructions.reserve(code_->steps.size());
    legend.purposes.reserve(code_->steps.size());
    for (std::size_t block = 0; block < blocks_->listed.size(); ++block) {
      builder.add_block();
      for (std::uint32_t step = blocks_->starts[block]; step < blocks_->starts[block + 1]; ++step) {
        operands.clear();
        const TouchRanges* ranges = ranges_.data() + code_->steps[step].first_touch;
        PurposeReader reader{code_->steps[step].listed.opcode};
        for (const Touch& touch : code_->touches_of(step)) {
          if (ranges->read != none || ranges->written != none)
            reader.add(operands.size(), touch.operand, touch.number < first_vgpr, touch.writes != 0);
          if (ranges->read != none) operands.push_back(use(value_of(ranges->read, touch.number)));
          if (ranges->written != none) operands.push_back(def(value_of(ranges->written, touch.number)));
          ++ranges;
        }
        builder.add_instruction(operands);
        legend.instructions.push_back(code_->steps[step].listed);
        legend.purposes.push_back(reader.purpose);
      }
    }
    for (const auto& [range, variable] : named_) {
      if (range != none && values[joined_.find(range)] != none)
        legend.values[values[joined_.find(range)]].take_name(variable);
    }
    legend.blocks = blocks_->listed;
    return {require_value(builder.build()), std::move(legend), {}};
  }

 private:
  struct TouchRanges {
    std::uint32_t read = none;
    std::uint32_t written = none;
  };

  void arrive(std::uint32_t held, std::uint32_t& entering) {
    if (entering == none) entering = held;
    if (held != none && held != entering) joined_.merge(entering, held);
  }

  void pass(std::uint32_t step) {
    const std::span<Touch> touches = code_->touches_of(step);
    const std::span ranges = std::span{ranges_}.subspan(code_->steps[step].first_touch, touches.size());
    const std::uint32_t first_new = joined_.size();
    for (std::size_t i = 0; i < touches.size(); ++i) {
      if (touches[i].reads != 0) ranges[i].read = held_[touches[i].number];
    }
    for (std::size_t i = 0; i < touches.size(); ++i) {
      std::uint32_t& held = held_[touches[i].number];
      // Two operands may write the same register, or its two halves.
      if (touches[i].writes != 0 && (held == none || held < first_new)) ranges[i].written = held = joined_.add();
    }
  }

  Code* code_;
  const Blocks* blocks_;
  // For each touch.
  std::vector<TouchRanges> ranges_;
  // Each set of ranges is one value.
  DisjointSets joined_;
  // The range in each register, at the step that is being passed.
  std::array<std::uint32_t, register_count> held_{};
  std::vector<std::pair<std::uint32_t, std::string_view>> named_;
};

}  // namespace

Listing read_function(const FunctionText& text, const Document& document, const KernelFacts& kernel) {
  Code code = read_code(text, document, kernel);
  const Blocks blocks = find_blocks(code);
  code.legend.named = named_registers(code);
  RangeFinder finder{code, blocks};
  {
    const Liveness liveness = register_liveness(code, blocks);
    settle_writes(code, blocks, liveness);
    finder.find(liveness);
  }
  return finder.build();
}

}  // namespace regbudget::tool::isa
