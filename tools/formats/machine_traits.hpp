// Our rules on EXEC and MODE, as the traits of LLVM's machine instructions. MIR and the plug-in for LLVM share them.
#pragma once

#include <regbudget/analysis/ir/traits.hpp>
#include <utility>
#include <vector>

#include "formats/opcodes.hpp"

namespace regbudget::tool {

inline constexpr std::uint32_t exec_state = 1;
inline constexpr std::uint32_t mode_state = 2;
// Indexing mode changes what a plain move does.
inline constexpr std::uint32_t indexing_state = 4;

// A scalar load takes many cycles, though the scheduler can hide most.
inline constexpr double scalar_load_cost = 4;

// What an instruction writes without naming it. `has_assembly` is true of inline assembly that is not empty.
inline std::uint32_t unnamed_state_writes(const Family& family, bool has_assembly) {
  if (has_assembly || family.is(Fact::writes_any_state)) return exec_state | mode_state | indexing_state;
  if (family.is_call()) return exec_state | mode_state;
  return (family.is(Fact::writes_mode) ? mode_state : 0) | (family.is(Fact::writes_exec) ? exec_state : 0);
}

// One instruction, or one bundle.
struct MachineFacts {
  // With `recomputable`, `cost`, and the state that it reads by name or writes.
  InstructionTraits traits{};
  bool is_terminator = false;
  // It is no bundle, and has `Fact::own_lane`.
  bool has_own_lane = false;
  // A copy into a physical register may go to a call or a return, which can read any lane.
  bool is_virtual_copy = false;
  // A phi, a copy or an IMPLICIT_DEF, which may stand before a block's restore of EXEC.
  bool may_lead = false;
  bool uses_inactive_lanes = false;
};

// Takes the instructions of `function` in order.
class TraitsBuilder {
 public:
  explicit TraitsBuilder(const Function& function) : function_(&function) {
    all_.reserve(function.instructions().size());
  }

  void add(const MachineFacts& facts) {
    const InstructionId id{static_cast<std::uint32_t>(all_.size())};
    const BlockId block = function_->instruction(id).block;
    if (id == function_->instructions(block).first) {
      after_terminator_ = false;
      unattached_ = id.index;
      in_prologue_ = id.index != 0;
    }
    add_lane_rules(all_.emplace_back(facts.traits), facts, id);
    all_.back().attached = after_terminator_;
    after_terminator_ = after_terminator_ || facts.is_terminator;
    // The allocator finds a block's restore of EXEC only at its very top, and would spill above it otherwise.
    const bool restores_exec = facts.traits.writes_state == exec_state && !after_terminator_;
    in_prologue_ = in_prologue_ && (restores_exec || facts.may_lead);
    for (; in_prologue_ && restores_exec && unattached_ < all_.size(); ++unattached_) all_[unattached_].attached = true;
    uses_inactive_lanes_ = uses_inactive_lanes_ || facts.uses_inactive_lanes;
  }

  std::vector<InstructionTraits> finish() && {
    // A later pass may widen the mask, so the one that the code has now is not the last word.
    if (uses_inactive_lanes_) {
      for (InstructionTraits& traits : all_) traits.reads_own_lane = false;
    }
    return std::move(all_);
  }

 private:
  void add_lane_rules(InstructionTraits& traits, const MachineFacts& facts, InstructionId id) const {
    bool writes_scalar = false;
    for (const Operand& operand : function_->operands(id)) {
      const bool is_scalar = function_->value(operand.value).kind == RegisterKind::sgpr;
      writes_scalar = writes_scalar || (is_scalar && operand.is_def);
      // Whatever writes a vector register writes only the active lanes, whether or not it says so.
      if (!is_scalar) traits.reads_state |= exec_state | indexing_state;
    }
    // A copy into a scalar picks a lane by the mask.
    traits.reads_own_lane = facts.has_own_lane || (facts.is_virtual_copy && !writes_scalar);
    if (traits.recomputable && !writes_scalar) traits.masked_by = exec_state;
  }

  const Function* function_;
  std::vector<InstructionTraits> all_;
  std::size_t unattached_ = 0;
  bool after_terminator_ = false;
  bool in_prologue_ = false;
  bool uses_inactive_lanes_ = false;
};

}  // namespace regbudget::tool
