// Guesses what each value is for, from the instructions that make and use it. The first rule that applies counts:
//   accumulator  a matrix instruction writes it;
//   address      it is the address of an access, or it goes into one and into no stored data and no matrix;
//   invariant    the hot loop carries it and does not write it;
//   accumulator  it runs from one multiply-add to the addend of another, or is folded into itself round a loop;
//   load         a load writes it.
// The cost is linear in the operands of the function.
#pragma once

#include <algorithm>
#include <cstdint>
#include <regbudget/advice/role.hpp>
#include <regbudget/analysis/detail/value_flow.hpp>
#include <regbudget/analysis/idle.hpp>
#include <span>
#include <utility>
#include <vector>

namespace regbudget {

/// The roles of one function's values. It refers to `liveness`, which must outlive it.
class Roles {
 public:
  /// `purposes` has one entry for each instruction.
  Roles(const Liveness& liveness, std::span<const Purpose> purposes)
      : liveness_(&liveness), facts_(liveness.function().values().size()) {
    const Function& function = liveness.function();
    if (purposes.size() != function.instructions().size()) detail::fail("each instruction needs a purpose");
    Evidence found{detail::ValueFlow{function.values().size()}, detail::ValueFlow{function.values().size()}};
    for (const InstructionId id : function.instructions()) note(id, purposes[id.index], found);
    const std::vector<bool> feeds_address = found.computed.with_sources(std::move(found.addresses));
    const std::vector<bool> feeds_data = found.computed.with_sources(std::move(found.data));
    const std::vector<bool> is_folded = found.folded.on_cycles_with(found.folds);
    for (std::size_t i = 0; i < facts_.size(); ++i) {
      Facts& facts = facts_[i];
      facts.is_address = facts.is_address || (feeds_address[i] && !feeds_data[i]);
      facts.accumulates = is_folded[i] || (facts.from_multiply_add && facts.is_addend);
    }
  }

  /// The role of a value at a peak whose `hot_loop` is `loop`.
  [[nodiscard]] Role of(const PeakValue& value, Maybe<BlockId> loop) const {
    const Facts& facts = facts_[value.value.index];
    if (facts.from_matrix) return Role::accumulator;
    if (facts.is_address) return Role::address;
    if (loop && detail::is_invariant(*liveness_, value, *loop)) return Role::invariant;
    if (facts.accumulates) return Role::accumulator;
    return facts.from_load ? Role::load : Role::other;
  }

  /// The registers of `top` by role.
  [[nodiscard]] RoleSplit split(const Peak& top, Maybe<BlockId> loop) const {
    RoleSplit result{.padding = top.padding};
    for (const PeakValue& value : top.values) {
      const Role role = of(value, loop);
      result.registers[static_cast<std::size_t>(role)] += value.registers;
      if (role == Role::address && loop && detail::is_invariant(*liveness_, value, *loop))
        result.addresses_before_loop += value.registers;
    }
    return result;
  }

 private:
  struct Facts {
    bool from_matrix = false;
    bool from_multiply_add = false;
    bool from_load = false;
    bool is_address = false;
    bool is_addend = false;
    bool accumulates = false;
  };

  // In both graphs the values come first, and each further node is an operation between its inputs and its results.
  struct Evidence {
    // Through everything but memory.
    detail::ValueFlow computed;
    // Through the copies and the arithmetic that a running result passes in a loop.
    detail::ValueFlow folded;
    std::vector<std::uint32_t> addresses{};
    std::vector<std::uint32_t> data{};
    // The operations of `folded` that are no copies.
    std::vector<std::uint32_t> folds{};
  };

  void note(InstructionId id, const Purpose& purpose, Evidence& found) {
    const Function& function = liveness_->function();
    const std::span<const Operand> operands = function.operands(id);
    const Work work = purpose.work;
    const bool is_access = work == Work::load || work == Work::store;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const std::uint32_t value = operands[i].value.index;
      Facts& facts = facts_[value];
      if (operands[i].is_def) {
        facts.from_matrix |= work == Work::matrix;
        facts.from_multiply_add |= work == Work::multiply_add;
        facts.from_load |= work == Work::load;
      } else if (is_access && purpose.is_marked(i)) {
        facts.is_address = true;
        found.addresses.push_back(value);
      } else if (work == Work::store || work == Work::matrix) {
        found.data.push_back(value);
      } else {
        facts.is_addend |= purpose.is_marked(i);
      }
    }
    if (is_access) return;
    const bool may_fold = work != Work::other && liveness_->loops().header(function.instruction(id).block);
    const auto second = detail::lesser<std::size_t>(purpose.second, operands.size());
    for (const std::span<const Operand> operation : {operands.first(second), operands.subspan(second)}) {
      if (operation.size() < 2) continue;
      link(operation, found.computed);
      if (!may_fold) continue;
      const std::uint32_t node = link(operation, found.folded);
      if (work != Work::copy) found.folds.push_back(node);
    }
  }

  std::uint32_t link(std::span<const Operand> operation, detail::ValueFlow& flow) const {
    const auto is_vector = [&](const Operand& operand) {
      return liveness_->function().value(operand.value).kind != RegisterKind::sgpr;
    };
    const bool has_vectors = std::ranges::any_of(operation, is_vector);
    const std::uint32_t node = flow.add_node();
    for (const Operand& operand : operation) {
      if (!operand.is_def) {
        flow.add_source(node, operand.value.index);
      } else if (is_vector(operand) || !has_vectors) {
        // The scalar result of a vector instruction is mostly a condition, which passes on no value.
        flow.add_source(operand.value.index, node);
      }
    }
    return node;
  }

  const Liveness* liveness_;
  std::vector<Facts> facts_;
};

}  // namespace regbudget
