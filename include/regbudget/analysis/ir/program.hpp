// What every pass takes and gives: a function, with all that must follow its instructions when they move.
#pragma once

#include <algorithm>
#include <memory>
#include <regbudget/analysis/assignment.hpp>
#include <regbudget/analysis/frequency.hpp>
#include <regbudget/analysis/ir/traits.hpp>
#include <regbudget/analysis/liveness.hpp>
#include <span>
#include <utility>
#include <vector>

namespace regbudget {

/// Two instructions of one block that keep their order, for another reason than a value or a bit of state.
struct Dependence {
  InstructionId earlier{};  ///< It has the lower id.
  InstructionId later{};    ///< It must follow.

  friend constexpr bool operator==(const Dependence&, const Dependence&) = default;
};

namespace detail {

class Lineage;

}  // namespace detail

/// It never changes, so a copy shares its code and costs little. Passes keep the ids of its blocks and values, and may
/// add values. Its origins lead back to the function that it was first made from, through any chain of passes.
class Program {
 public:
  /// One without code.
  Program() : Program{Function{}} {}

  /// Without `traits` nothing may be recomputed, and without `frequencies` they are estimated. Giving some that
  /// `validate` refuses is a caller's bug.
  explicit Program(Function function, std::vector<InstructionTraits> traits = {}, std::vector<double> frequencies = {})
      : Program{detail::analyze_shared(std::move(function)), std::move(traits), std::move(frequencies)} {}

  /// The same for a function that has been analysed, which the host can go on using.
  explicit Program(std::shared_ptr<const Liveness> liveness, std::vector<InstructionTraits> traits = {},
                   std::vector<double> frequencies = {}) {
    Code code{std::move(liveness), std::move(traits), std::move(frequencies)};
    const Function& given = code.liveness->function();
    if (code.traits.empty()) code.traits.resize(given.instructions().size());
    if (code.frequencies.empty()) code.frequencies = estimate_frequencies(given.control_flow());
    if (validate(given, code.traits, code.frequencies))
      detail::fail("the traits or frequencies do not fit the function");
    code.origins.reserve(code.traits.size());
    for (const InstructionId id : given.instructions()) code.origins.emplace_back(Origin{id, id});
    code.value_origins.assign(given.values().begin(), given.values().end());
    code_ = std::make_shared<const Code>(std::move(code));
  }

  /// Its code.
  [[nodiscard]] const Function& function() const { return code_->liveness->function(); }
  /// What is live in it, along all its edges.
  [[nodiscard]] const Liveness& liveness() const { return *code_->liveness; }
  /// For each instruction.
  [[nodiscard]] std::span<const InstructionTraits> traits() const { return code_->traits; }
  /// How often each block runs.
  [[nodiscard]] std::span<const double> frequencies() const { return code_->frequencies; }

  /// The instructions that `id` must follow for another reason than a value or a bit of state.
  [[nodiscard]] std::span<const InstructionId> after(InstructionId id) const {
    if (id.index >= code_->origins.size()) detail::fail("no such instruction");
    return after_ ? (*after_)[id.index] : std::span<const InstructionId>{};
  }
  /// The same code with these dependences, such as a load's on a store. They follow it through every pass.
  [[nodiscard]] Program with_dependences(std::span<const Dependence> dependences) const {
    for (const auto& [earlier, later] : dependences) {
      if (earlier >= later || function().instruction(earlier).block != function().instruction(later).block)
        detail::fail("a dependence is on an earlier instruction of the same block");
    }
    Program ordered = *this;
    ordered.after_ = std::make_shared<const detail::Lists<InstructionId>>(
        function().instructions().size(), dependences, [](const Dependence& one) { return one.later.index; },
        [](const Dependence& one) { return one.earlier; });
    return ordered;
  }

  /// In the first function. An instruction that a pass made up has none.
  [[nodiscard]] Maybe<Origin> origin(InstructionId id) const {
    if (id.index >= code_->origins.size()) detail::fail("no such instruction");
    return code_->origins[id.index];
  }
  /// The value of the first function that `id` is, or holds again. One that a pass made up has none.
  [[nodiscard]] Maybe<ValueId> origin(ValueId id) const {
    if (id.index >= code_->value_origins.size()) detail::fail("no such value");
    return code_->value_origins[id.index];
  }

  /// The registers of its values, if the last pass that changed it gave it some. Otherwise null.
  [[nodiscard]] const Assignment* assignment() const { return assignment_.get(); }
  /// The same code with these registers.
  [[nodiscard]] Program with_assignment(Assignment assignment) const {
    Program assigned = *this;
    assigned.assignment_ = std::make_shared<const Assignment>(std::move(assignment));
    return assigned;
  }

 private:
  friend class detail::Lineage;

  struct Code {
    std::shared_ptr<const Liveness> liveness;
    std::vector<InstructionTraits> traits;
    std::vector<double> frequencies;
    std::vector<Maybe<Origin>> origins{};
    std::vector<Maybe<ValueId>> value_origins{};
  };

  explicit Program(std::shared_ptr<const Code> code) : code_(std::move(code)) {}

  std::shared_ptr<const Code> code_;
  std::shared_ptr<const detail::Lists<InstructionId>> after_;
  std::shared_ptr<const Assignment> assignment_;
};

namespace detail {

// Makes the program that follows another. It is told where each instruction and each new value came from in that one,
// and works out where they came from in the first.
class Lineage {
 public:
  explicit Lineage(const Program& parent) : parent_(&parent), value_origins_(parent.code_->value_origins) {}

  void add_instruction(const Origin& in_parent) {
    Maybe<Origin> origin = parent_->origin(in_parent.instruction);
    if (origin && in_parent.is_copy)
      origin = Origin{origin->instruction, parent_->origin(in_parent.position).value_or(*origin).position, true};
    if (parent_->after_ && !in_parent.is_copy)
      kept_.emplace_back(in_parent.instruction, InstructionId{size_of(origins_)});
    origins_.push_back(origin);
    traits_.push_back(parent_->traits()[in_parent.instruction.index]);
    // What held the original in its place does not hold a copy.
    if (in_parent.is_copy) traits_.back().attached = false;
  }

  void add_instruction(const InstructionTraits& traits) {
    origins_.emplace_back();
    traits_.push_back(traits);
  }

  // `like` may be a value that was added before.
  void add_value(Maybe<ValueId> like) { value_origins_.push_back(like ? value_origins_[like->index] : like); }

  Program finish(std::shared_ptr<const Liveness> liveness) && {
    Program program{std::make_shared<const Program::Code>(
        Program::Code{std::move(liveness), std::move(traits_), parent_->code_->frequencies, std::move(origins_),
                      std::move(value_origins_)})};
    return parent_->after_ ? program.with_dependences(dependences_in(program.function())) : program;
  }

 private:
  // What followed an erased instruction follows all that it followed. A pass that overrules a dependence ends it.
  [[nodiscard]] std::vector<Dependence> dependences_in(const Function& function) const {
    std::vector<Maybe<InstructionId>> now(parent_->traits().size());
    for (const auto& [in_parent, id] : kept_) now[in_parent.index] = id;
    std::vector<Dependence> dependences;
    Lists<InstructionId> stand_ins;
    std::vector<InstructionId> earlier;
    for (const InstructionId id : parent_->function().instructions()) {
      earlier.clear();
      for (const InstructionId other : parent_->after(id))
        earlier.insert(earlier.end(), stand_ins[other.index].begin(), stand_ins[other.index].end());
      if (const Maybe<InstructionId> later = now[id.index]) {
        for (const InstructionId other : earlier) {
          if (other < *later && function.instruction(other).block == function.instruction(*later).block)
            dependences.push_back({other, *later});
        }
        earlier.assign(1, *later);
      }
      std::sort(earlier.begin(), earlier.end());
      stand_ins.add_list({earlier.begin(), std::unique(earlier.begin(), earlier.end())});
    }
    return dependences;
  }

  const Program* parent_;
  std::vector<InstructionTraits> traits_;
  std::vector<Maybe<Origin>> origins_;
  std::vector<Maybe<ValueId>> value_origins_;
  // The old and the new id of each instruction that stays, if there are dependences.
  std::vector<std::pair<InstructionId, InstructionId>> kept_;
};

}  // namespace detail

}  // namespace regbudget
