// Changing a program. An edit costs what it touches, and `finish` one pass over the code and one analysis.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <regbudget/analysis/detail/two_graphs.hpp>
#include <regbudget/analysis/function_builder.hpp>
#include <regbudget/analysis/ir/program.hpp>
#include <span>
#include <utility>
#include <vector>

namespace regbudget {

/// Collects edits to a program. Its instructions keep their ids until `finish`, and new ones get the next ids. The
/// editor checks that the result is well formed. Whether it computes the same is for the pass to know.
class ProgramEditor {
 public:
  /// Where an instruction goes: in front of another, or at the end of a block.
  class Point {
   public:
    /// In front of `id`.
    Point(InstructionId id) : before_(id) {}
    /// At the end of `block`.
    Point(BlockId block) : block_(block) {}

   private:
    friend class ProgramEditor;

    Maybe<InstructionId> before_;
    BlockId block_;
  };

  /// Starts with no edit.
  explicit ProgramEditor(Program program) : program_(std::move(program)) {
    const Function& function = program_.function();
    for (const ValueId id : function.values()) values_.push_back(function.value(id));
    nodes_.reserve(function.blocks().size() + function.instructions().size());
    // Each block is a ring of nodes, which one without an instruction closes.
    for (const BlockId block : function.blocks()) nodes_.push_back({.previous = {block.index}, .next = {block.index}});
    for (const InstructionId id : function.instructions()) {
      const Instruction& instruction = function.instruction(id);
      add_node({.instruction = instruction, .origin = Origin{id, id}}, function.operands(id), instruction.block);
    }
  }

  /// A value that stands for nothing in the first function.
  ValueId add_value(const Value& value) { return add_value(value, {}); }
  /// Another value like `original`, to hold the same bits. It is neither an argument nor fixed.
  ValueId copy_value(ValueId original) {
    if (original.index >= values_.size()) detail::fail("no such value");
    Value value = values_[original.index];
    value.argument = false;
    value.fixed = {};
    return add_value(value, original);
  }

  /// An instruction that the first function lacks.
  InstructionId insert(Point point, std::initializer_list<Operand> operands, const InstructionTraits& traits = {}) {
    return add_node({.traits = traits}, operands, point);
  }
  /// A move from `input` to `result`, as `FunctionBuilder::add_copy` makes one.
  InstructionId insert_copy(Point point, Operand result, Operand input) {
    result.is_def = true;
    input.is_def = false;
    return add_node({.instruction = {.is_copy = true}}, std::initializer_list<Operand>{result, input}, point);
  }
  /// Another run of `original`, with its operands, traits and origin.
  InstructionId repeat(Point point, InstructionId original) {
    Node node = nodes_[node_of(original).index];
    if (node.origin) {
      const Origin at = nodes_[node_of(point).index].origin.value_or(*node.origin);
      node.origin = Origin{node.origin->instruction, at.position, true};
    }
    const std::span<const Operand> own = operands(original);
    return add_node(node, std::vector<Operand>{own.begin(), own.end()}, point);
  }

  /// Naming it afterwards is a caller's bug.
  void erase(InstructionId id) { unlink(node_of(id)); }

  /// Puts these instructions one after another, where the one with the lowest id stands.
  void reorder(std::span<const InstructionId> order) {
    if (order.empty()) return;
    const NodeId first = node_of(*std::min_element(order.begin(), order.end()));
    NodeId next = nodes_[first.index].next;
    for (const InstructionId id : order) {
      const NodeId node = node_of(id);
      if (node == next) next = nodes_[node.index].next;
      unlink(node);
      link(node, next);
    }
  }

  /// Makes operand `number` of an instruction name `value`.
  void rename(InstructionId id, std::uint32_t number, ValueId value) {
    if (number >= operands(id).size()) detail::fail("no such operand");
    operands_[id.index][number].value = value;
  }

  /// Sets or clears `undef` on operand `number` of an instruction.
  void set_undef(InstructionId id, std::uint32_t number, bool is_undef) {
    if (number >= operands(id).size()) detail::fail("no such operand");
    operands_[id.index][number].undef = is_undef;
  }

  /// The operands of an instruction, as they are now.
  [[nodiscard]] std::span<const Operand> operands(InstructionId id) const {
    return operands_[node_of(id).index - block_count()];
  }

  /// The edited program, or the first fault as `FunctionBuilder::build` gives it.
  [[nodiscard]] Result<Program> finish() const {
    FunctionBuilder builder;
    detail::Lineage lineage{program_};
    for (const Value& value : values_) builder.add_value(value);
    for (const Maybe<ValueId>& like : new_values_) lineage.add_value(like);
    for (const Edge& edge : program_.function().control_flow().edges()) builder.add_edge(edge);
    for (const BlockId block : program_.function().blocks()) {
      builder.add_block();
      for (NodeId at = nodes_[block.index].next; at.index != block.index; at = nodes_[at.index].next) {
        const Node& node = nodes_[at.index];
        builder.add_like(node.instruction, operands_[at.index - block_count()]);
        node.origin ? lineage.add_instruction(*node.origin) : lineage.add_instruction(node.traits);
      }
    }
    Result<Function> function = builder.build();
    if (!function) return function.error();
    return std::move(lineage).finish(detail::analyze_shared(*std::move(function)));
  }

 private:
  // The blocks' nodes come first, and then those of the instructions.
  using NodeId = Id<struct NodeKind>;

  struct Node {
    Instruction instruction{};
    // In the program that is edited. Only an instruction without one has traits of its own.
    Maybe<Origin> origin{};
    InstructionTraits traits{};
    NodeId previous{};
    NodeId next{};
    bool is_linked = true;
  };

  [[nodiscard]] std::uint32_t block_count() const { return program_.function().blocks().size(); }

  [[nodiscard]] NodeId node_of(InstructionId id) const {
    if (id.index >= nodes_.size() - block_count() || !nodes_[block_count() + id.index].is_linked)
      detail::fail("no such instruction");
    return {block_count() + id.index};
  }

  [[nodiscard]] NodeId node_of(const Point& point) const {
    if (point.before_) return node_of(*point.before_);
    if (point.block_.index >= block_count()) detail::fail("no such block");
    return {point.block_.index};
  }

  ValueId add_value(const Value& value, Maybe<ValueId> like) {
    values_.push_back(value);
    new_values_.push_back(like);
    return {detail::size_of(values_) - 1};
  }

  InstructionId add_node(const Node& node, std::span<const Operand> operands, const Point& point) {
    const NodeId next = node_of(point);
    operands_.add_list(operands);
    nodes_.push_back(node);
    link({detail::size_of(nodes_) - 1}, next);
    return {detail::size_of(nodes_) - 1 - block_count()};
  }

  void link(NodeId id, NodeId next) {
    Node& node = nodes_[id.index];
    node.is_linked = true;
    node.next = next;
    node.previous = std::exchange(nodes_[next.index].previous, id);
    nodes_[node.previous.index].next = id;
  }

  void unlink(NodeId id) {
    Node& node = nodes_[id.index];
    node.is_linked = false;
    nodes_[node.previous.index].next = node.next;
    nodes_[node.next.index].previous = node.previous;
  }

  Program program_;
  std::vector<Value> values_;
  // For each value that was added, the one that it copies.
  std::vector<Maybe<ValueId>> new_values_;
  std::vector<Node> nodes_;
  // By instruction.
  detail::Lists<Operand> operands_;
};

/// `program` as the wave or a thread sees it: with only the edges that `taker` takes, and only the values that flow
/// along them, which are the SGPRs or the vector values. The others are still named, but never read. All ids stay.
inline Program along(TakenBy taker, const Program& program) {
  if (taker == TakenBy::both || !detail::has_two_graphs(program.function())) return program;
  detail::Lineage lineage{program};
  for (const InstructionId id : program.function().instructions()) lineage.add_instruction({id, id});
  return std::move(lineage).finish(detail::analyze_shared(detail::seen_by(taker, program.function())));
}

}  // namespace regbudget
