// Runs a function on a wave of four lanes, to show that a rewrite keeps its meaning.
#pragma once

#include <array>
#include <bit>
#include <regbudget/analysis/rewrite.hpp>
#include <vector>

#include "support/random.hpp"

namespace support {

// The bits of state in the tests' programs.
inline constexpr std::uint32_t mode_state = 1;
inline constexpr std::uint32_t mask_state = 2;

// What an instruction that cannot be recomputed has read, lane by lane. 0 stands for an undefined value.
using Trace = std::vector<std::uint64_t>;

inline bool refines(const Trace& rewritten, const Trace& first) {
  return std::ranges::equal(rewritten, first,
                            [](std::uint64_t got, std::uint64_t want) { return want == 0 || got == want; });
}

class Interpreter {
 public:
  // An instruction's tag is its index in `traits`.
  Interpreter(const regbudget::Function& function, const std::vector<regbudget::InstructionTraits>& traits)
      : function_(&function),
        traits_(&traits),
        loops_(function.control_flow()),
        registers_(function.values().size()),
        entered_(function.blocks().size()) {
    for (const regbudget::ValueId id : function.values()) {
      if (!function.value(id).argument) continue;
      const bool is_scalar = function.value(id).kind == regbudget::RegisterKind::sgpr;
      for (std::uint32_t i = 0; i < 2 * lanes; ++i)
        registers_[id.index][i].bits = mix(id.index + 1, (is_scalar ? i / lanes : i) + 1);
    }
  }

  // Walks a seeded path, under seeded masks.
  Trace run(std::uint32_t seed) && {
    Random random{seed};
    for (std::uint32_t step = 1; step <= 30; ++step) {
      entered_[block_.index] = now_ = step;
      for (const regbudget::InstructionId id : function_->instructions(block_)) execute(id, random);
      const auto edges = function_->control_flow().edges_from(block_);
      if (edges.empty()) break;
      block_ = edges[random.below(edges.size())].to;
    }
    return std::move(trace_);
  }

 private:
  static constexpr std::uint32_t lanes = 4;

  struct Lane {
    std::uint64_t bits = 0;
    std::uint32_t written_at = 0;
    regbudget::BlockId written_in;
    // A later definition passed this lane by.
    bool left_over = false;
  };

  static std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
    return a == 0 || b == 0 ? 0 : ((std::rotl(a, 17) ^ b) * 0x9E3779B97F4A7C15) | 1;
  }

  [[nodiscard]] bool is_in(regbudget::BlockId loop, regbudget::BlockId block) const {
    auto around = loops_.header(block);
    while (around && around != loop) around = loops_.parent(*around);
    return around.has_value();
  }

  // A lane that left a loop keeps what it had. But within a loop, no allocator keeps a lane from an earlier round.
  [[nodiscard]] std::uint64_t read(const Lane& lane, bool is_active) const {
    if (!lane.left_over) return lane.bits;
    for (auto loop = loops_.header(block_); loop; loop = loops_.parent(*loop)) {
      if (is_in(*loop, lane.written_in) && entered_[loop->index] > lane.written_at) return 0;
    }
    return is_active ? lane.bits : 0;
  }

  template <class Visit>
  void each_lane(regbudget::InstructionId id, bool defs, Visit visit) {
    for (const regbudget::Operand& operand : function_->operands(id)) {
      const bool is_scalar = function_->value(operand.value).kind == regbudget::RegisterKind::sgpr;
      for (std::uint32_t i = 0; i < 2 * lanes && operand.is_def == defs; ++i) {
        if ((operand.parts.mask & regbudget::Parts::registers(i / lanes).mask) != 0)
          visit(registers_[operand.value.index][i], i % lanes, is_scalar, ((mask_ >> (i % lanes)) & 1) == 1);
      }
    }
  }

  void execute(regbudget::InstructionId id, Random& random) {
    const regbudget::Tag tag = function_->instruction(id).tag;
    const regbudget::InstructionTraits& trait = (*traits_)[tag];
    const bool is_pure = trait.recomputable && trait.writes_state == 0;
    std::array<std::uint64_t, lanes> results{};
    results.fill(mix(tag + 1, (trait.reads_state & mode_state) != 0 ? mode_ : 1));
    each_lane(id, false, [&](const Lane& lane, std::uint32_t number, bool is_scalar, bool is_active) {
      if (!is_scalar && !is_active && trait.reads_own_lane) return;
      const std::uint64_t bits = read(lane, is_active && trait.reads_own_lane);
      if (is_pure) results[number] = mix(results[number], bits);
      if (!is_pure) trace_.push_back(bits);
    });
    if (!is_pure) results.fill(mix(results[0], trace_.size() + 1));
    each_lane(id, true, [&](Lane& lane, std::uint32_t number, bool is_scalar, bool is_active) {
      lane.left_over = true;
      if (is_scalar || is_active)
        lane = {results[number] = mix(results[number], is_scalar ? 1 : number + 2), now_, block_};
    });
    if ((trait.writes_state & mode_state) != 0) mode_ = results[0];
    if ((trait.writes_state & mask_state) != 0) mask_ = random.between(1, 15);
  }

  const regbudget::Function* function_;
  const std::vector<regbudget::InstructionTraits>* traits_;
  regbudget::Loops loops_;
  std::vector<std::array<Lane, std::size_t{2} * lanes>> registers_;
  std::vector<std::uint32_t> entered_;
  regbudget::BlockId block_;
  std::uint32_t now_ = 0;
  std::uint32_t mask_ = 15;
  std::uint64_t mode_ = 1;
  Trace trace_;
};

}  // namespace support
