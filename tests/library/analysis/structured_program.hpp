// Random programs as a GPU compiler makes them, with divergent branches and loops, and every rule of an operand.
#pragma once

#include <regbudget/analysis/function_builder.hpp>
#include <regbudget/analysis/ir/program.hpp>
#include <regbudget/analysis/machine_code.hpp>
#include <regbudget/targets.hpp>
#include <vector>

#include "support/random.hpp"

namespace support {

// What the first instruction of a block does to EXEC.
enum class Entry : std::uint8_t { keeps, inverts, restores };
// What its last does. A divergent branch or loop goes on with some lanes at the first successor.
enum class Exit : std::uint8_t { uniform, diverges, enters_loop, repeats };

struct StructuredProgram {
  regbudget::Program program;
  // By block.
  std::vector<std::pair<Entry, Exit>> control;
  std::vector<regbudget::Reserved> reserved;
  std::vector<regbudget::Reserved> clobbered;
};

class ProgramMaker {
 public:
  ProgramMaker(Random& random, const regbudget::Target& target, std::uint32_t variables)
      : random_(&random), has_agprs_(target.gpu().agpr_file != regbudget::AgprFile::none) {
    using enum regbudget::RegisterKind;
    begin_block(Entry::keeps);
    for (const regbudget::RegisterKind kind : {sgpr, vgpr}) {
      pool_.push_back(add_value({.kind = kind, .bits = 64, .argument = true, .fixed = 0}));
      pool_.push_back(add_value({.kind = kind, .argument = true}));
    }
    while (pool_.size() < variables) pool_.push_back(define(any_shape()));
    statements(2);
    for (const ValueId id : pool_) add({use(id)});
    if (random.chance(50)) made_.reserved = {{{sgpr, 32}, 2}, {{vgpr, 15}, 1}};
    made_.clobbered = {{{sgpr, 0}, 12}, {{vgpr, 0}, 8}, {{vgpr, 24}, 200}, {{agpr, 0}, 8}};
  }

  StructuredProgram finish() && {
    regbudget::FunctionBuilder builder;
    std::vector<regbudget::InstructionTraits> traits;
    for (const regbudget::Value& value : values_) builder.add_value(value);
    for (const regbudget::Edge& edge : edges_) builder.add_edge(edge);
    for (const std::vector<Draft>& block : blocks_) {
      builder.add_block();
      for (const Draft& draft : block) {
        builder.add_like(draft.instruction, draft.operands);
        traits.push_back(draft.traits);
      }
    }
    made_.program = regbudget::Program{*builder.build(), traits};
    return std::move(made_);
  }

 private:
  using ValueId = regbudget::ValueId;
  using BlockId = regbudget::BlockId;
  using Operand = regbudget::Operand;
  using Parts = regbudget::Parts;
  using Kind = regbudget::RegisterKind;
  using TakenBy = regbudget::TakenBy;
  using Pool = std::vector<ValueId>;

  struct Draft {
    regbudget::Instruction instruction;
    std::vector<Operand> operands;
    regbudget::InstructionTraits traits;
  };

  ValueId add_value(const regbudget::Value& value) {
    values_.push_back(value);
    return {static_cast<std::uint32_t>(values_.size() - 1)};
  }
  ValueId like(ValueId id) {
    regbudget::Value value = values_[id.index];
    value.argument = false;
    value.fixed = {};
    return add_value(value);
  }
  [[nodiscard]] Kind kind(ValueId id) const { return values_[id.index].kind; }
  [[nodiscard]] std::uint32_t width(ValueId id) const { return values_[id.index].bits / 32; }
  [[nodiscard]] BlockId here() const { return {static_cast<std::uint32_t>(blocks_.size() - 1)}; }
  ValueId& any() { return pool_[random_->below(pool_.size())]; }

  ValueId any_shape() {
    regbudget::Value value{
        random_->pick({Kind::sgpr, Kind::vgpr, Kind::vgpr, Kind::avgpr, has_agprs_ ? Kind::agpr : Kind::vgpr}),
        32 * random_->pick({1U, 1U, 2U, 3U, 4U, 4U})};
    if (random_->chance(8)) value.alignment = 4;
    if (random_->chance(8)) value.highest = 23;
    return add_value(value);
  }

  Operand part_of(Operand operand) {
    const std::uint32_t first = random_->below(width(operand.value));
    if (random_->chance(30)) operand.parts = Parts::registers(first, random_->between(1, width(operand.value) - first));
    return operand;
  }

  void add(std::vector<Operand> operands, const regbudget::InstructionTraits& traits = {}) {
    blocks_.back().push_back({{}, std::move(operands), traits});
  }
  void copy(Operand result, Operand input) { blocks_.back().push_back({{.is_copy = true}, {result, input}, {}}); }
  ValueId define(ValueId id) {
    add({def(id)}, {.recomputable = random_->chance(20)});
    return id;
  }

  // One of the pool that `suits`, or else a new one like `otherwise`.
  ValueId any_that(auto suits, ValueId otherwise) {
    for (int tries = 0; tries < 8; ++tries) {
      if (const ValueId id = any(); suits(id)) return id;
    }
    return define(like(otherwise));
  }
  ValueId twin_of(ValueId own) {
    return any_that(
        [&](ValueId id) { return width(id) == width(own) && (kind(id) == Kind::sgpr) == (kind(own) == Kind::sgpr); },
        own);
  }
  ValueId same_kind_as(ValueId own) {
    return any_that([&](ValueId id) { return width(id) == width(own) && kind(id) == kind(own); }, own);
  }

  // NOLINTNEXTLINE(misc-no-recursion): programs nest, to a small depth
  void instruction() {
    ValueId& slot = any();
    const ValueId old = slot;
    const ValueId result = like(old);
    const Operand other = part_of(use(any()));
    switch (random_->below(14)) {
      case 0: add({def(result), tied(use(same_kind_as(old)), 0), other}); break;
      case 1:
        add({early_clobber(def(result)),
             random_->chance(50) && !values_[old.index].fixed ? tied(use(old), 0) : use(old), other});
        break;
      case 2: add({def(result), same_or_apart(use(same_kind_as(old)), 0), other}); break;
      case 3: product(result, old); break;
      case 4:
        copy(def(result),
             use(random_->chance(80) || kind(old) == Kind::sgpr ? twin_of(old)
                                                                : define(add_value({Kind::sgpr, 32 * width(old)}))));
        break;
      case 5: pack(result); break;
      case 6: call(result); break;
      case 7: load(result); break;
      case 8: add({part_of(def(old)), other}); return;
      case 9:
        add({def(old, Parts::halves(random_->below(values_[old.index].bits / 16))),
             use(other.value, Parts::halves(1))});
        return;
      case 10: swap_with_twin(slot); return;
      case 11:
        add({def(result), other});
        add({use(result), part_of(use(any()))}, {.attached = true});
        break;
      case 12: recomputable(result); break;
      default: add({def(result), other, part_of(use(any()))});
    }
    slot = result;
  }

  void swap_with_twin(ValueId& slot) {
    ValueId& other = any();
    if (values_[other.index].bits == values_[slot.index].bits &&
        (kind(other) == Kind::sgpr) == (kind(slot) == Kind::sgpr))
      std::swap(slot, other);
  }

  void recomputable(ValueId result) {
    const ValueId input = any_that([&](ValueId id) { return kind(id) == kind(result); }, result);
    add({def(result), use(input)}, {.recomputable = true});
  }

  // As an MFMA is.
  void product(ValueId result, ValueId old) {
    if (kind(old) == Kind::sgpr) {
      add({def(result)});
      return;
    }
    const ValueId sum = any_that(
        [&](ValueId id) { return width(id) == width(old) && (kind(id) == kind(old) || kind(id) == Kind::avgpr); }, old);
    add({same_bank(def(result)), use(any()), same_bank(same_or_apart(use(values_[sum.index].fixed ? old : sum), 0))});
  }

  // A tuple from slices of others.
  void pack(ValueId result) {
    for (std::uint32_t number = 0; number < width(result); ++number) {
      const ValueId source =
          any_that([&](ValueId id) { return (kind(id) == Kind::sgpr) == (kind(result) == Kind::sgpr); }, result);
      const Operand part = def(result, Parts::registers(number));
      copy(number == 0 ? undef(part) : part, use(source, Parts::registers(random_->below(width(source)))));
    }
  }

  void call(ValueId result) {
    add({fixed_at(def(result), 0), fixed_at(use(any()), 0), fixed_at(use(any()), 4)}, {.boundary = true, .call = true});
  }

  // Other instructions, or whole branches, come before its wait.
  // NOLINTNEXTLINE(misc-no-recursion): programs nest, to a small depth
  void load(ValueId result) {
    if (loads_ == 2) {
      add({def(result)});
      return;
    }
    ++loads_;
    add({in_flight(def(result)), use(any())});
    for (std::uint32_t count = random_->below(4); count > 0; --count) instruction();
    add({use(result, Parts::registers(random_->below(width(result))))});
    --loads_;
  }

  // NOLINTNEXTLINE(misc-no-recursion): programs nest, to a small depth
  void statements(std::uint32_t depth) {
    for (std::uint32_t count = random_->between(1, 6); count > 0; --count) {
      const std::uint32_t sort = depth == 0 ? 9 : random_->below(8);
      const bool has_load = sort < 2 && loads_ < 2 && random_->chance(30);
      const ValueId loaded = has_load ? any_shape() : ValueId{};
      if (has_load) add({in_flight(def(loaded))});
      loads_ += has_load ? 1 : 0;
      if (sort == 0) branch(depth - 1, random_->chance(60), random_->chance(50));
      if (sort == 1) loop(depth - 1, random_->chance(50));
      for (int i = 0; i < 2 && sort > 1; ++i) instruction();
      if (has_load) add({use(loaded)});
      loads_ -= has_load ? 1 : 0;
    }
  }

  BlockId begin_block(Entry entry) {
    blocks_.emplace_back();
    made_.control.emplace_back(entry, Exit::uniform);
    return here();
  }

  void restore(ValueId mask) { add({use(mask)}, {.attached = true, .boundary = true}); }

  // Returns the mask that it saves. The last instruction of a block that diverges changes EXEC.
  ValueId terminate(Exit exit) {
    const ValueId mask = add_value({Kind::sgpr, 64});
    made_.control.back().second = exit;
    if (exit == Exit::uniform && random_->chance(50)) return mask;
    add({def(mask), use(any())}, {.boundary = true});
    if (random_->chance(50)) add({}, {.boundary = true});
    return mask;
  }

  void add_phi(ValueId result, std::initializer_list<std::pair<ValueId, BlockId>> inputs) {
    std::vector<Operand> operands{def(result)};
    for (const auto& [id, from] : inputs) operands.push_back(incoming(id, from));
    blocks_.back().push_back({{.is_phi = true}, operands, {}});
  }

  // For the slots in which they differ. `takes` says for a kind whether its values come along both edges.
  void join(const Pool& first, BlockId from_first, const Pool& second, BlockId from_second, auto takes) {
    for (std::size_t slot = 0; slot < pool_.size(); ++slot) {
      if (!takes(kind(first[slot]))) continue;
      pool_[slot] = first[slot] == second[slot] ? first[slot] : like(first[slot]);
      if (first[slot] != second[slot]) add_phi(pool_[slot], {{first[slot], from_first}, {second[slot], from_second}});
    }
  }

  // A block after a restore has something that is no terminator.
  void after_restore(ValueId mask) {
    restore(mask);
    add({});
  }

  // NOLINTNEXTLINE(misc-no-recursion): programs nest, to a small depth
  void branch(std::uint32_t depth, bool diverges, bool has_else) {
    const auto all = [](Kind) { return true; };
    const ValueId mask = terminate(diverges ? Exit::diverges : Exit::uniform);
    const BlockId top = here();
    const Pool before = pool_;
    edges_.push_back({top, begin_block(Entry::keeps)});
    statements(depth);
    const BlockId then_end = here();
    const Pool after_then = pool_;
    if (has_else) {
      edges_.push_back({top, begin_block(diverges ? Entry::inverts : Entry::keeps)});
      pool_ = before;
      if (diverges) {
        edges_.push_back({then_end, here(), 0, TakenBy::wave});
        join(before, top, after_then, then_end, [](Kind own) { return own == Kind::sgpr; });
        after_restore(mask);
      }
      statements(depth);
    }
    const BlockId other_end = has_else ? here() : top;
    const Pool other = has_else ? pool_ : before;
    begin_block(diverges ? Entry::restores : Entry::keeps);
    edges_.push_back({other_end, here()});
    edges_.push_back({then_end, here(), 0, diverges && has_else ? TakenBy::thread : TakenBy::both});
    if (diverges && has_else) {
      join(after_then, then_end, other, other_end, [](Kind own) { return own != Kind::sgpr; });
    } else {
      join(after_then, then_end, other, other_end, all);
    }
    if (diverges) after_restore(mask);
  }

  // It may load a buffer for the next round, while it still reads the last one.
  // NOLINTNEXTLINE(misc-no-recursion): programs nest, to a small depth
  void loop(std::uint32_t depth, bool diverges) {
    const bool prefetches = loads_ < 2 && random_->chance(50);
    const ValueId first_buffer = add_value({random_->pick({Kind::sgpr, Kind::vgpr}), 128});
    if (prefetches) add({in_flight(def(first_buffer))});
    const ValueId mask = terminate(diverges ? Exit::enters_loop : Exit::uniform);
    const BlockId before = here();
    edges_.push_back({before, begin_block(Entry::keeps)});
    const BlockId header = here();
    std::vector<std::size_t> carried;
    for (std::size_t slot = 0; slot < pool_.size(); ++slot) {
      if (random_->chance(40)) continue;
      carried.push_back(slot);
      const ValueId result = like(pool_[slot]);
      add_phi(result, {{std::exchange(pool_[slot], result), before}});
    }
    const ValueId next_buffer = like(first_buffer);
    if (prefetches) {
      const ValueId buffer = like(first_buffer);
      const ValueId slice = add_value({kind(buffer), 64});
      add_phi(buffer, {{first_buffer, before}});
      copy(def(slice), use(buffer, Parts::registers(2, 2)));
      add({use(random_->chance(50) ? slice : buffer)});
      add({in_flight(def(next_buffer))});
      add({use(slice), use(buffer, Parts::registers(0))});
    }
    loads_ += prefetches ? 1 : 0;
    statements(depth);
    loads_ -= prefetches ? 1 : 0;
    terminate(diverges ? Exit::repeats : Exit::uniform);
    for (std::size_t phi = 0; phi < carried.size(); ++phi)
      blocks_[header.index][phi].operands.push_back(incoming(pool_[carried[phi]], here()));
    if (prefetches) blocks_[header.index][carried.size()].operands.push_back(incoming(next_buffer, here()));
    const BlockId latch = here();
    edges_.push_back({latch, header});
    edges_.push_back({latch, begin_block(diverges ? Entry::restores : Entry::keeps)});
    if (diverges) after_restore(mask);
    if (prefetches) add({use(next_buffer)});
  }

  Random* random_;
  bool has_agprs_;
  std::vector<regbudget::Value> values_;
  std::vector<regbudget::Edge> edges_;
  std::vector<std::vector<Draft>> blocks_;
  // The values that may be read here.
  Pool pool_;
  // Those in flight.
  std::uint32_t loads_ = 0;
  StructuredProgram made_;
};

}  // namespace support
