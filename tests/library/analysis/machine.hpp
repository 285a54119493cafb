// Runs a function twice over, once with a cell for each value and once on a register file, and compares every read.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <regbudget/analysis/assignment.hpp>
#include <span>
#include <tuple>
#include <vector>

#include "support/random.hpp"

namespace support {

// A wave of four lanes. In a divergent run each lane takes a path of its own, and the lanes that wait at a block run it
// together. Scalars have no meaning then, and are not compared.
class Machine {
 public:
  Machine(const regbudget::Function& function, std::span<const regbudget::Register> registers)
      : function_(&function), registers_(registers), cells_(registers.size() * 64 * lanes) {}

  // True if every read of something defined found it in its register.
  bool agrees(std::uint32_t seed, bool diverges) && {
    Random random{seed};
    diverges_ = diverges;
    for (const regbudget::ValueId id : function_->values()) {
      const regbudget::Value& value = function_->value(id);
      if (value.argument) write(regbudget::def(id, regbudget::Parts::halves(0, value.bits / 16)), everyone, {});
    }
    std::array<Walker, lanes> walkers{};
    for (int step = 0; step < 24; ++step) {
      const Walker chosen = walkers[random.below(lanes)];
      if (chosen.has_ended) continue;
      std::vector<std::uint32_t> active;
      for (const std::uint32_t lane : everyone) {
        if (walkers[lane] == chosen) active.push_back(lane);
      }
      run_block(chosen, active);
      const auto edges = function_->control_flow().edges_from(chosen.at);
      const std::uint32_t together = edges.empty() ? 0 : random.below(edges.size());
      for (const std::uint32_t lane : active) {
        walkers[lane].has_ended = edges.empty();
        if (!edges.empty()) walkers[lane] = {edges[diverges ? random.below(edges.size()) : together].to, chosen.at};
      }
    }
    return agrees_;
  }

 private:
  static constexpr std::uint32_t lanes = 4;
  static constexpr std::size_t banks = 3;
  static constexpr std::array<std::uint32_t, lanes> everyone{0, 1, 2, 3};
  using Lanes = std::span<const std::uint32_t>;
  // What an operand read, in both runs, by lane and half. 0 is undefined.
  using Contents = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

  struct Walker {
    regbudget::BlockId at;
    regbudget::Maybe<regbudget::BlockId> from{};
    bool has_ended = false;

    friend bool operator==(const Walker&, const Walker&) = default;
  };

  template <class Visit>
  void each_cell(const regbudget::Operand& operand, Lanes active, Visit visit) {
    const regbudget::Register place = registers_[operand.value.index];
    if (diverges_ && place.kind == regbudget::RegisterKind::sgpr) return;
    for (const std::uint32_t lane : active) {
      for (std::uint64_t rest = operand.parts.mask; rest != 0; rest &= rest - 1) {
        const auto half = static_cast<std::size_t>(std::countr_zero(rest));
        const std::size_t in_file =
            (((std::size_t{2} * place.first) + half) * banks) + static_cast<std::size_t>(place.kind);
        if (file_.size() <= in_file * lanes) file_.resize((in_file + 1) * lanes);
        visit(cells_[(((std::size_t{64} * operand.value.index) + half) * lanes) + lane],
              file_[(in_file * lanes) + lane]);
      }
    }
  }

  Contents read(const regbudget::Operand& input, Lanes active) {
    Contents contents;
    each_cell(input, active, [&](std::uint32_t cell, std::uint32_t held) {
      agrees_ = agrees_ && (input.undef || cell == 0 || cell == held);
      contents.emplace_back(cell, held);
    });
    return contents;
  }

  // Writes `moved`, as far as it goes, and otherwise something new.
  void write(const regbudget::Operand& result, Lanes active, const Contents& moved) {
    std::size_t next = 0;
    each_cell(result, active, [&](std::uint32_t& cell, std::uint32_t& held) {
      std::tie(cell, held) = next < moved.size() ? moved[next++] : std::pair{counter_, counter_};
      ++counter_;
    });
  }

  void scribble(const regbudget::Operand& result, Lanes active) {
    each_cell(result, active, [&](std::uint32_t /*cell*/, std::uint32_t& held) { held = counter_++; });
  }

  void run_instruction(regbudget::InstructionId id, Lanes active) {
    const std::span<const regbudget::Operand> operands = function_->operands(id);
    std::vector<Contents> tied(operands.size());
    for (const regbudget::Operand& input : operands) {
      if (input.tied_to && !input.undef) tied[*input.tied_to] = read(input, active);
    }
    // The host's copies for the ties, which change nothing where a tie was kept.
    for (std::size_t number = 0; number < operands.size(); ++number) {
      std::size_t next = 0;
      if (tied[number].empty()) continue;
      each_cell(operands[number], active,
                [&](std::uint32_t /*cell*/, std::uint32_t& held) { held = tied[number][next++].second; });
    }
    for (const regbudget::Operand& result : operands) {
      const bool is_read = std::ranges::any_of(
          operands, [&](const auto& other) { return !other.is_def && other.value == result.value; });
      if (result.early_clobber && !is_read) scribble(result, active);
    }
    Contents moved;
    for (const regbudget::Operand& input : operands) {
      if (!input.is_def && !input.tied_to) moved = read(input, active);
    }
    if (!function_->instruction(id).is_copy) moved.clear();
    write_results(operands, active, moved);
  }

  void forget(regbudget::ValueId id, Lanes active) {
    const regbudget::Parts whole = regbudget::Parts::halves(0, function_->value(id).bits / 16);
    each_cell(regbudget::def(id, whole), active, [](std::uint32_t& cell, std::uint32_t /*held*/) { cell = 0; });
  }

  void write_results(std::span<const regbudget::Operand> operands, Lanes active, const Contents& moved) {
    for (const regbudget::Operand& result : operands) {
      if (result.is_def && result.undef) forget(result.value, active);
    }
    for (const regbudget::Operand& result : operands) {
      if (result.is_def) write(result, active, moved);
    }
  }

  void run_block(const Walker& walker, Lanes active) {
    const regbudget::Region region = function_->instructions(walker.at);
    // The phis all read before any writes.
    std::vector<std::pair<regbudget::InstructionId, Contents>> phis;
    for (const regbudget::InstructionId id : region) {
      if (function_->instruction(id).is_phi) phis.emplace_back(id, Contents{});
      for (const regbudget::Operand& input : function_->operands(id)) {
        if (input.from && input.from == walker.from) phis.back().second = read(input, active);
      }
    }
    for (const auto& [id, moved] : phis) {
      // On an edge for which it has no input, a phi is undefined.
      if (moved.empty()) forget(function_->operands(id)[0].value, active);
      if (!moved.empty()) write_results(function_->operands(id), active, moved);
    }
    for (const regbudget::InstructionId id : region) {
      if (!function_->instruction(id).is_phi) run_instruction(id, active);
    }
  }

  const regbudget::Function* function_;
  std::span<const regbudget::Register> registers_;
  bool diverges_ = false;
  bool agrees_ = true;
  std::uint32_t counter_ = 1;
  // By value, half and lane; and by half, bank and lane.
  std::vector<std::uint32_t> cells_;
  std::vector<std::uint32_t> file_;
};

}  // namespace support
