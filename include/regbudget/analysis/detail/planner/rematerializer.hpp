// Applies a set of rematerializations, or remats, to a function.
//
// Idea: a remat puts a copy of a value's definitions at one position, and the uses below it in that block read the
// copy. A definition that no longer has a use is erased.
// Invariant: a remat is valid whatever other remats exist, because a use that no copy reaches keeps the original. So
// any subset of a plan is a plan, and the planner may add and drop remats freely.
// Cost: one pass over the function, after sorting the remats.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/planner/remat_analysis.hpp>
#include <regbudget/analysis/function_builder.hpp>
#include <vector>

namespace regbudget::detail {

// A copy of `value` before instruction `position`. It serves the reads from there, other copies' too, up to the value's
// next remat, a change of its inputs, or the block's end.
struct Remat {
  InstructionId position;
  ValueId value;

  friend constexpr auto operator<=>(const Remat&, const Remat&) = default;
};

using Remats = std::vector<Remat>;

constexpr Remat remat_of(const Move& move) { return {move.before, move.value}; }

class Rematerializer {
 public:
  Rematerializer(const RematAnalysis& remat_info, std::span<const double> frequencies)
      : remat_info_(&remat_info), function_(&remat_info.function()), frequencies_(frequencies) {}

  [[nodiscard]] double cost(const Remat& remat) const {
    return (*remat_info_)[remat.value].cost * frequencies_[remat_info_->block_of(remat.position).index];
  }

  Rewrite apply(Remats remats) {
    std::sort(remats.begin(), remats.end());
    remats.erase(std::unique(remats.begin(), remats.end()), remats.end());
    drafts_.reset();
    operands_.clear();
    moves_.clear();
    available_.reset(function_->values().size());
    auto next = remats.begin();
    for (const InstructionId id : function_->instructions()) {
      const auto end = std::find_if(next, remats.end(), [&](const Remat& remat) { return remat.position != id; });
      add_copies({next, end});
      next = end;
      add_draft({id, id}, no_value);
    }
    return build(find_dead_drafts());
  }

 private:
  // An instruction or a copy, numbered before the dead ones are erased.
  using DraftInst = Id<struct DraftInstKind>;

  static constexpr ValueId no_value{none};
  static constexpr TrialValue no_copy{none};

  struct AvailableCopy {
    TrialValue copy = no_copy;
    // The last position at which the copy is valid.
    InstructionId until{};
  };

  // The operands of a draft are renamed already.
  [[nodiscard]] std::span<const Operand> operands(DraftInst draft) const { return operands_[draft.index]; }
  static TrialValue renamed(const Operand& operand) { return {operand.value.index}; }

  void add_copies(std::span<Remat> remats) {
    // A copy that reads another comes after it.
    std::sort(remats.begin(), remats.end(), [&](const Remat& a, const Remat& b) {
      return remat_info_->order(a.value) < remat_info_->order(b.value);
    });
    for (const Remat& remat : remats) {
      const InstructionId block_end = function_->instructions(remat_info_->block_of(remat.position)).last;
      const TrialValue copy{function_->values().size() + size_of(moves_)};
      available_[remat.value] = {copy, remat_info_->first_clobber(remat.value, remat.position, previous_of(block_end))};
      moves_.push_back({remat.value, {copy.index}, (*remat_info_)[remat.value].defs, remat.position, cost(remat)});
      for (const InstructionId def : moves_.back().defs) add_draft({def, remat.position, true}, remat.value);
    }
  }

  void add_draft(const Origin& origin, ValueId copied_value) {
    const bool renames = origin.is_copy || !remat_info_->traits(origin.instruction).fixed_operands;
    for (Operand operand : function_->operands(origin.instruction)) {
      const AvailableCopy& available = available_[operand.value];
      const bool served = renames && !operand.is_def && !operand.from && available.copy != no_copy &&
                          origin.position <= available.until;
      if (served || operand.value == copied_value) operand.value.index = available.copy.index;
      operands_.add(operand);
    }
    operands_.close();
    drafts_.add(origin);
  }

  // The definitions of rematerialized values, and the copies, that have no use left.
  [[nodiscard]] Table<DraftInst, bool> find_dead_drafts() const {
    const u32 values = function_->values().size() + size_of(moves_);
    Table<TrialValue, bool> moved{values};
    for (const Move& move : moves_) moved[in_trial(move.value)] = moved[{move.copy.index}] = true;
    Table<TrialValue, u32> readers{values};
    std::vector<std::pair<TrialValue, DraftInst>> defs;
    for (const DraftInst draft : drafts_.ids()) {
      TrialValue result = no_copy;
      for (const Operand& operand : operands(draft)) {
        if (operand.is_def && moved[renamed(operand)]) defs.emplace_back(result = renamed(operand), draft);
      }
      for (const Operand& operand : operands(draft)) readers[renamed(operand)] += renamed(operand) != result ? 1U : 0U;
    }
    const Lists<DraftInst> def_drafts{values, defs, [](const auto& def) { return def.first.index; },
                                      [](const auto& def) { return def.second; }};
    std::vector<TrialValue> pending;
    pending.reserve(defs.size());
    for (const auto& [value, draft] : defs) pending.push_back(value);
    Table<DraftInst, bool> dead{drafts_.ids().size()};
    while (!pending.empty()) {
      const TrialValue value = pending.back();
      pending.pop_back();
      if (readers[value] != 0 || !moved[value]) continue;
      moved[value] = false;
      for (const DraftInst draft : def_drafts[value.index]) {
        dead[draft] = true;
        for (const Operand& operand : operands(draft)) {
          if (renamed(operand) != value && --readers[renamed(operand)] == 0) pending.push_back(renamed(operand));
        }
      }
    }
    return dead;
  }

  Rewrite build(const Table<DraftInst, bool>& dead) {
    FunctionBuilder builder;
    builder.reserve(function_->values().size() + size_of(moves_), drafts_.ids().size(), size_of(operands_.all()));
    Rewrite rewrite;
    rewrite.origins.reserve(drafts_.ids().size());
    for (const ValueId value : function_->values()) builder.add_value(function_->value(value));
    for (const Move& move : moves_) builder.add_value(function_->value(move.value));
    DraftInst draft;
    const DraftInst end = drafts_.ids().last;
    for (const BlockId block : function_->blocks()) {
      builder.add_block();
      for (; draft != end && function_->instructions(block).contains(drafts_[draft].position); draft = next_of(draft)) {
        if (dead[draft]) continue;
        builder.add_like(function_->instruction(drafts_[draft].instruction), operands(draft));
        rewrite.origins.push_back(drafts_[draft]);
      }
    }
    rewrite.function = std::move(builder).build_like(*function_);
    rewrite.moves = moves_;
    return rewrite;
  }

  const RematAnalysis* remat_info_;
  const Function* function_;
  std::span<const double> frequencies_;
  Table<DraftInst, Origin> drafts_;
  Lists<Operand> operands_;
  std::vector<Move> moves_;
  Table<ValueId, AvailableCopy> available_;
};

}  // namespace regbudget::detail
