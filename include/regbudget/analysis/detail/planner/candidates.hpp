// Finds the rematerialization candidates that lower the pressure at one instruction of a trial, called `point` here.
//
// Idea: a value is no longer live across the point if every use that it reaches from there has a remat before it. Its
// inputs must then be live in its place, unless they are live that long anyway or are rematerialized too.
// Invariant: a candidate holds only remats that RematAnalysis has found safe. Its pressure changes are an estimate,
// which allows for the candidates taken before it, and which the planner checks.
// Cost: the blocks of the value's live range after the point, less those that a taken candidate has covered.
#pragma once

#include <map>
#include <regbudget/analysis/detail/planner/copies.hpp>
#include <regbudget/analysis/detail/planner/use_defs.hpp>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace regbudget::detail {

// The registers of one kind that some instructions of a block gain or lose.
struct PressureChange {
  BlockId block;
  TrialRange insts;
  RegisterKind kind;
  int registers;
};

struct TrialParts {
  TrialValue value;
  Parts parts;
};

// A live range extension: these parts of an input become live over some instructions of a block.
struct Extension {
  TrialParts input;
  BlockId block;
  TrialRange insts;
};

struct Candidate {
  TrialValue value{};
  // Empty if the value must stay, and then `hindrance` says why.
  Remats remats{};
  Hindrance hindrance = Hindrance::needed_here;
  double cost = 0;
  std::vector<PressureChange> changes{};
  // The blocks in which the value stops being live. The first is the point's own, from the point on.
  std::vector<BlockId> blocks{};
  // Inputs that live long enough as they are, and those that would have to live longer.
  std::vector<TrialValue> relies_on{};
  std::vector<TrialParts> extends{};
  // The ranges that `extends` adds beyond what earlier candidates have extended. `changes` includes these.
  std::vector<Extension> extensions{};
};

class CandidateFinder {
 public:
  CandidateFinder(RematAnalysis& remat_info, const Rematerializer& rematerializer, const Trial& trial,
                  UseDefLists& use_defs)
      : remat_info_(&remat_info),
        rematerializer_(&rematerializer),
        trial_(&trial),
        use_defs_(&use_defs),
        copies_(remat_info, trial),
        states_(trial.values().size()),
        visited_(trial.control_flow().blocks().size()) {}

  [[nodiscard]] bool may_move(TrialValue value) const {
    return states_[value] != State::relied_on && !(*remat_info_)[trial_->original(value)].defs.empty();
  }

  bool lives_after(TrialValue value, TrialInst point) {
    return use_defs_->live_before(value, trial_->block_of(point), next_of(point)) != 0;
  }

  // A candidate that extends its inputs, and a second if some of them can be rematerialized too. If the value must
  // stay, the only candidate has no remats.
  std::vector<Candidate> find(TrialValue value, TrialInst point) {
    Candidate plain{value};
    point_ = point;
    if (!may_move(value)) {
      plain.hindrance = (*remat_info_)[trial_->original(value)].hindrance;
      return {plain};
    }
    if (!remat_for_later_reads(plain)) return {{value, {}, plain.hindrance}};
    std::vector<Candidate> candidates(1, plain);
    provide_inputs(candidates.front(), /*chained=*/false);
    if (!candidates.front().extends.empty()) provide_inputs(plain, /*chained=*/true);
    if (plain.remats.size() > candidates.front().remats.size()) candidates.push_back(std::move(plain));
    for (Candidate& candidate : candidates) {
      for (const Remat& remat : candidate.remats)
        candidate.cost += copies_.contains(remat) ? 0 : rematerializer_->cost(remat);
      add_extensions(candidate);
    }
    return candidates;
  }

  void take(const Candidate& candidate) {
    states_[candidate.value] = State::moved;
    for (const TrialValue input : candidate.relies_on) states_[input] = State::relied_on;
    for (const TrialParts& input : candidate.extends) {
      if (states_[input.value] == State::open) states_[input.value] = State::relied_on;
    }
    for (const Extension& more : candidate.extensions) {
      Extension& all = extended_.try_emplace(pair_key(more.input.value, more.block), more).first->second;
      all.input.parts.mask |= more.input.parts.mask;
      all.insts = {lesser(all.insts.first, more.insts.first), greater(all.insts.last, more.insts.last)};
    }
    // The trial has no value for a new remat yet, so the original stands in for it.
    for (const Remat& remat : candidate.remats) copies_.add({remat, in_trial(remat.value)});
    for (std::size_t i = 0; i < candidate.blocks.size(); ++i)
      (i == 0 ? left_ : entered_).insert(pair_key(candidate.value, candidate.blocks[i]));
  }

 private:
  enum class State : u8 { open, moved, relied_on };

  static constexpr std::size_t longest_chain = 4;

  void add_saving(Candidate& candidate, BlockId block, TrialRange insts, u64 entering) const {
    if (insts.empty() || entering == 0) return;
    const int freed = static_cast<int>(registers_in(entering));
    candidate.changes.push_back({block, insts, trial_->value(candidate.value).kind, -freed});
  }

  // Adds a remat for `read`, and returns the last position that can use its copy; or nothing if it has no insert point.
  Maybe<InstructionId> remat_before(Candidate& candidate, const UseDef& read, InstructionId last_position) {
    const ValueId value = trial_->original(candidate.value);
    const InsertPoint place = remat_info_->insert_point(value, trial_->position(read.inst));
    if (!place.position) {
      candidate.hindrance = place.hindrance;
      return {};
    }
    candidate.remats.push_back({*place.position, value});
    return remat_info_->first_clobber(value, *place.position, last_position);
  }

  // Adds remats for the reads in `insts` of `block`, and returns false if the candidate is no use. With `is_served`, an
  // earlier candidate has a copy for them already, so only the first read needs a new one.
  bool remat_for_reads(Candidate& candidate, BlockId block, TrialRange insts, bool is_served) {
    const std::span<const UseDef> reads = use_defs_->in(candidate.value, insts);
    const u64 entering = use_defs_->live_before(candidate.value, block, insts.first);
    // In the point's own block, the saving includes the point.
    const TrialInst start = candidate.blocks.size() == 1 ? point_ : insts.first;
    if (reads.empty()) {
      add_saving(candidate, block, {start, insts.last}, entering);
      return !is_served;
    }
    if (!is_served) add_saving(candidate, block, {reads.back().inst, insts.last}, reads.back().after);
    const std::size_t first_remat = candidate.remats.size();
    const InstructionId last_position = trial_->position(reads.back().inst);
    Maybe<InstructionId> served;
    for (const UseDef& read : reads.first(is_served ? 1 : reads.size())) {
      const Origin& origin = trial_->origin(read.inst);
      if (!origin.is_copy && remat_info_->traits(origin.position).fixed_operands) {
        candidate.hindrance = Hindrance::no_place;
        return false;
      }
      if (!served || origin.position > *served) served = remat_before(candidate, read, last_position);
      if (!served) return false;
    }
    const Remat& first = candidate.remats[first_remat];
    if (candidate.blocks.size() == 1 && first.position <= trial_->position(point_)) return false;
    if (is_served && copies_.contains(first)) return false;
    add_saving(candidate, block, {start, trial_->inst_at(first.position)}, entering);
    return true;
  }

  // Follows the value from the point to every read that it reaches.
  bool remat_for_later_reads(Candidate& candidate) {
    const TrialValue value = candidate.value;
    for (const UseDef& use_def : use_defs_->in(value, {point_, next_of(point_)})) {
      if (use_def.access->written != 0) return false;
    }
    const BlockId home = trial_->block_of(point_);
    const auto is_covered = [&](const auto& blocks, BlockId block) {
      return states_[value] == State::moved && blocks.contains(pair_key(value, block));
    };
    const bool is_served = is_covered(left_, home) || is_covered(entered_, home);
    candidate.blocks.push_back(home);
    if (!remat_for_reads(candidate, home, {next_of(point_), trial_->insts(home).last}, is_served)) return false;
    visited_.start_search();
    for (std::size_t i = 0; i < candidate.blocks.size() && !is_served; ++i) {
      for (const Edge& edge : trial_->control_flow().edges_from(candidate.blocks[i])) {
        if (!visited_.mark(edge.to) || is_covered(entered_, edge.to) || trial_->live_in(value, edge.to) == 0) continue;
        TrialRange insts = trial_->insts(edge.to);
        candidate.blocks.push_back(edge.to);
        if (edge.to == home) insts.last = next_of(point_);
        if (!remat_for_reads(candidate, edge.to, insts, /*is_served=*/false)) return false;
        if (edge.to == home && !candidate.changes.empty())
          candidate.changes.back().insts.last = lesser(candidate.changes.back().insts.last, point_);
      }
    }
    return !candidate.remats.empty() || states_[value] == State::moved;
  }

  // The value that `remat` would read for `input`: the original or its latest copy. Nothing if that copy is not live
  // across the point, so that it adds no pressure there.
  [[nodiscard]] Maybe<TrialValue> reaching_value(ValueId input, const Remat& remat) const {
    const Copy* copy = copies_.latest(input, remat.position);
    if (copy == nullptr) return in_trial(input);
    const InstructionId here = trial_->position(point_);
    if (copy->remat.position > here || remat.position <= here) return {};
    return copy->value;
  }

  void provide_inputs(Candidate& candidate, bool chained) {
    const std::size_t most_remats = candidate.remats.size() * longest_chain;
    std::unordered_set<PairKey<ValueId, InstructionId>> added;
    std::map<TrialValue, u64> extended;
    for (std::size_t i = 0; i < candidate.remats.size(); ++i) {
      const Remat remat = candidate.remats[i];
      const BlockId block = remat_info_->block_of(remat.position);
      for (const LiveParts& input : (*remat_info_)[remat.value].inputs) {
        const Maybe<TrialValue> source = reaching_value(input.value, remat);
        if (!source || added.contains(pair_key(input.value, remat.position))) continue;
        const u64 live = states_[*source] == State::moved
                             ? 0
                             : use_defs_->live_before(*source, block, trial_->inst_at(remat.position));
        if ((input.parts.mask & ~live) == 0) {
          candidate.relies_on.push_back(*source);
        } else if (chained && candidate.remats.size() < most_remats &&
                   remat_info_->insert_point(input.value, remat.position).position == remat.position) {
          candidate.remats.push_back({remat.position, input.value});
          added.insert(pair_key(input.value, remat.position));
        } else {
          extended[*source] |= input.parts.mask;
        }
      }
    }
    for (const auto& [value, parts] : extended) candidate.extends.push_back({value, {parts}});
  }

  void extend(Candidate& candidate, TrialValue input, u64 parts, BlockId block, TrialRange insts) const {
    if (parts == 0 || insts.last <= insts.first) return;
    candidate.extensions.push_back({{input, {parts}}, block, insts});
    candidate.changes.push_back({block, insts, trial_->value(input).kind, static_cast<int>(registers_in(parts))});
  }

  // Extends only what no earlier candidate has, so that a shared input counts once.
  void extend_unpaid(Candidate& candidate, TrialValue input, u64 parts, BlockId block, TrialRange insts) const {
    if (const auto found = extended_.find(pair_key(input, block)); found != extended_.end()) {
      const Extension& paid = found->second;
      const u64 shared = parts & paid.input.parts.mask;
      extend(candidate, input, shared, block, {insts.first, lesser(insts.last, paid.insts.first)});
      extend(candidate, input, shared, block, {greater(insts.first, paid.insts.last), insts.last});
      parts &= ~shared;
    }
    extend(candidate, input, parts, block, insts);
  }

  // Wherever the value stops being live, each input that was dead there becomes live.
  void add_extensions(Candidate& candidate) {
    const std::size_t savings = candidate.changes.size();
    for (const TrialParts& input : candidate.extends) {
      const TrialValue value = input.value;
      for (std::size_t i = 0; i < savings; ++i) {
        PressureChange change = candidate.changes[i];
        u64 missing = input.parts.mask;
        if (states_[value] != State::moved) {
          missing &= ~use_defs_->live_before(value, change.block, change.insts.last);
          const std::span<const UseDef> last = use_defs_->in(value, change.insts);
          if (!last.empty() && (missing & ~last.back().before) == 0) change.insts.first = last.back().inst;
        }
        extend_unpaid(candidate, value, missing, change.block, change.insts);
      }
    }
  }

  RematAnalysis* remat_info_;
  const Rematerializer* rematerializer_;
  const Trial* trial_;
  UseDefLists* use_defs_;
  TrialInst point_;
  // Those of the trial, and those of the candidates taken since.
  Copies copies_;
  Table<TrialValue, State> states_;
  // The blocks that taken candidates cover from their top, and from some instruction on.
  std::unordered_set<PairKey<TrialValue, BlockId>> entered_;
  std::unordered_set<PairKey<TrialValue, BlockId>> left_;
  // For each input and block, what taken candidates have extended, from the first such instruction to the last.
  std::unordered_map<PairKey<TrialValue, BlockId>, Extension> extended_;
  BlockMarks visited_;
};

}  // namespace regbudget::detail
