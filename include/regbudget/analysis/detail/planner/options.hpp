// The ways to free registers at one step of a trial, the point.
//
// Idea: a value stops living through the point if every read that it reaches from there has a cut before it.
// The value's inputs must then live through in its place, unless they live that long anyway or are recomputed too.
// Invariant: an option holds only cuts that Recipes has found safe. Its changes are an estimate, which takes the
// options that were taken before it into account, and which the planner checks.
// Cost: the blocks of the value's live range after the point, less those that a taken option has covered.
#pragma once

#include <map>
#include <regbudget/analysis/detail/planner/copies.hpp>
#include <regbudget/analysis/detail/planner/touches.hpp>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

namespace regbudget::detail {

// The registers of one kind that some steps of a block gain or lose.
struct Change {
  BlockId block;
  Steps steps;
  RegisterKind kind;
  int registers;
};

struct TrialParts {
  TrialValue value;
  Parts parts;
};

// Parts of an input that some steps of a block must hold in addition.
struct Extension {
  TrialParts input;
  BlockId block;
  Steps steps;
};

struct Option {
  TrialValue value{};
  // Empty if the value must stay, and then `hindrance` says why.
  Cuts cuts{};
  Hindrance hindrance = Hindrance::needed_here;
  double cost = 0;
  std::vector<Change> changes{};
  // The blocks that it covers. The first is the point's own, from the point on.
  std::vector<BlockId> blocks{};
  // Inputs that live long enough as they are, and those that would have to live longer.
  std::vector<TrialValue> relies_on{};
  std::vector<TrialParts> extends{};
  // Where they would, beyond what the options taken before have paid for. `changes` includes these.
  std::vector<Extension> extensions{};
};

class OptionFinder {
 public:
  OptionFinder(Recipes& recipes, const CutApplier& applier, const Trial& trial, Touches& touches)
      : recipes_(&recipes),
        applier_(&applier),
        trial_(&trial),
        touches_(&touches),
        copies_(recipes, trial),
        fates_(trial.values().size()),
        visited_(trial.control_flow().blocks().size()) {}

  [[nodiscard]] bool may_move(TrialValue value) const {
    return fates_[value] != Fate::relied_on && !(*recipes_)[trial_->original(value)].defs.empty();
  }

  bool lives_after(TrialValue value, Step point) {
    return touches_->live_before(value, trial_->block_of(point), next_of(point)) != 0;
  }

  // One option that keeps the inputs alive, and another if it can recompute some of them. Or one without cuts.
  std::vector<Option> find(TrialValue value, Step point) {
    Option plain{value};
    point_ = point;
    if (!may_move(value)) {
      plain.hindrance = (*recipes_)[trial_->original(value)].hindrance;
      return {plain};
    }
    if (!cut_later_reads(plain)) return {{value, {}, plain.hindrance}};
    std::vector<Option> options{plain};
    provide_inputs(options.front(), false);
    if (!options.front().extends.empty()) provide_inputs(plain, true);
    if (plain.cuts.size() > options.front().cuts.size()) options.push_back(std::move(plain));
    for (Option& option : options) {
      for (const Cut& cut : option.cuts) option.cost += copies_.contains(cut) ? 0 : applier_->cost(cut);
      add_extensions(option);
    }
    return options;
  }

  void take(const Option& option) {
    fates_[option.value] = Fate::moved;
    for (const TrialValue input : option.relies_on) fates_[input] = Fate::relied_on;
    for (const TrialParts& input : option.extends) {
      if (fates_[input.value] == Fate::open) fates_[input.value] = Fate::relied_on;
    }
    for (const Extension& more : option.extensions) {
      Extension& all = extended_.try_emplace(pair_key(more.input.value, more.block), more).first->second;
      all.input.parts.mask |= more.input.parts.mask;
      all.steps = {lesser(all.steps.first, more.steps.first), greater(all.steps.last, more.steps.last)};
    }
    // The trial has no value for a new cut yet, so the original stands in for it.
    for (const Cut& cut : option.cuts) copies_.add({cut, in_trial(cut.value)});
    for (std::size_t i = 0; i < option.blocks.size(); ++i)
      (i == 0 ? left_ : entered_).insert(pair_key(option.value, option.blocks[i]));
  }

 private:
  enum class Fate : u8 { open, moved, relied_on };

  static constexpr std::size_t longest_chain = 4;

  void add_relief(Option& option, BlockId block, Steps steps, u64 entering) const {
    if (steps.empty() || entering == 0) return;
    const int freed = static_cast<int>(registers_in(entering));
    option.changes.push_back({block, steps, trial_->value(option.value).kind, -freed});
  }

  // Adds a cut that serves `read`, and returns the last position that it serves; or nothing if it has no site.
  Maybe<InstructionId> cut_before(Option& option, const Touch& read, InstructionId last_position) {
    const ValueId value = trial_->original(option.value);
    const Site site = recipes_->site_for(value, trial_->position(read.step));
    if (!site.position) {
      option.hindrance = site.hindrance;
      return {};
    }
    option.cuts.push_back({*site.position, value});
    return recipes_->first_spoiler(value, *site.position, last_position);
  }

  // Serves the reads in `steps` of `block`. Where a copy serves them already, only the first needs a new one.
  bool cut_reads(Option& option, BlockId block, Steps steps, bool is_served) {
    const std::span<const Touch> reads = touches_->in(option.value, steps);
    const u64 entering = touches_->live_before(option.value, block, steps.first);
    // Freeing starts from the step before these, except at the top of a block.
    const Step start = option.blocks.size() == 1 ? point_ : steps.first;
    if (reads.empty()) {
      add_relief(option, block, {start, steps.last}, entering);
      return !is_served;
    }
    if (!is_served) add_relief(option, block, {reads.back().step, steps.last}, reads.back().after);
    const std::size_t first_cut = option.cuts.size();
    const InstructionId last_position = trial_->position(reads.back().step);
    Maybe<InstructionId> served;
    for (const Touch& read : reads.first(is_served ? 1 : reads.size())) {
      const Origin& origin = trial_->origin(read.step);
      if (!origin.is_copy && recipes_->traits(origin.position).fixed_operands) {
        option.hindrance = Hindrance::no_place;
        return false;
      }
      if (!served || origin.position > *served) served = cut_before(option, read, last_position);
      if (!served) return false;
    }
    const Cut& first = option.cuts[first_cut];
    if (option.blocks.size() == 1 && first.position <= trial_->position(point_)) return false;
    if (is_served && copies_.contains(first)) return false;
    add_relief(option, block, {start, trial_->step_at(first.position)}, entering);
    return true;
  }

  // Follows the value from the point to every read that it reaches.
  bool cut_later_reads(Option& option) {
    const TrialValue value = option.value;
    for (const Touch& touch : touches_->in(value, {point_, next_of(point_)})) {
      if (touch.access->written != 0) return false;
    }
    const BlockId home = trial_->block_of(point_);
    const auto is_covered = [&](const auto& blocks, BlockId block) {
      return fates_[value] == Fate::moved && blocks.contains(pair_key(value, block));
    };
    const bool is_served = is_covered(left_, home) || is_covered(entered_, home);
    option.blocks.push_back(home);
    if (!cut_reads(option, home, {next_of(point_), trial_->steps(home).last}, is_served)) return false;
    visited_.start_search();
    for (std::size_t i = 0; i < option.blocks.size() && !is_served; ++i) {
      for (const Edge& edge : trial_->control_flow().edges_from(option.blocks[i])) {
        if (!visited_.mark(edge.to) || is_covered(entered_, edge.to) || trial_->live_in(value, edge.to) == 0) continue;
        Steps steps = trial_->steps(edge.to);
        option.blocks.push_back(edge.to);
        if (edge.to == home) steps.last = next_of(point_);
        if (!cut_reads(option, edge.to, steps, false)) return false;
        if (edge.to == home && !option.changes.empty())
          option.changes.back().steps.last = lesser(option.changes.back().steps.last, point_);
      }
    }
    return !option.cuts.empty() || fates_[value] == Fate::moved;
  }

  // The value of the trial that would serve `input` at `cut`; or nothing if that is a copy that the point misses.
  [[nodiscard]] Maybe<TrialValue> provider(ValueId input, const Cut& cut) const {
    const Copy* copy = copies_.latest(input, cut.position);
    if (copy == nullptr) return in_trial(input);
    const InstructionId here = trial_->position(point_);
    if (copy->cut.position > here || cut.position <= here) return {};
    return copy->value;
  }

  void provide_inputs(Option& option, bool chained) {
    const std::size_t most_cuts = option.cuts.size() * longest_chain;
    std::unordered_set<PairKey<ValueId, InstructionId>> added;
    std::map<TrialValue, u64> extended;
    for (std::size_t i = 0; i < option.cuts.size(); ++i) {
      const Cut cut = option.cuts[i];
      const BlockId block = recipes_->block_of(cut.position);
      for (const LiveParts& input : (*recipes_)[cut.value].inputs) {
        const Maybe<TrialValue> source = provider(input.value, cut);
        if (!source || added.contains(pair_key(input.value, cut.position))) continue;
        const u64 live =
            fates_[*source] == Fate::moved ? 0 : touches_->live_before(*source, block, trial_->step_at(cut.position));
        if ((input.parts.mask & ~live) == 0) {
          option.relies_on.push_back(*source);
        } else if (chained && option.cuts.size() < most_cuts &&
                   recipes_->site_for(input.value, cut.position).position == cut.position) {
          option.cuts.push_back({cut.position, input.value});
          added.insert(pair_key(input.value, cut.position));
        } else {
          extended[*source] |= input.parts.mask;
        }
      }
    }
    for (const auto& [value, parts] : extended) option.extends.push_back({value, {parts}});
  }

  void extend(Option& option, TrialValue input, u64 parts, BlockId block, Steps steps) const {
    if (parts == 0 || steps.last <= steps.first) return;
    option.extensions.push_back({{input, {parts}}, block, steps});
    option.changes.push_back({block, steps, trial_->value(input).kind, static_cast<int>(registers_in(parts))});
  }

  // Values that share an input pay for it once.
  void extend_unpaid(Option& option, TrialValue input, u64 parts, BlockId block, Steps steps) const {
    if (const auto found = extended_.find(pair_key(input, block)); found != extended_.end()) {
      const Extension& paid = found->second;
      const u64 shared = parts & paid.input.parts.mask;
      extend(option, input, shared, block, {steps.first, lesser(steps.last, paid.steps.first)});
      extend(option, input, shared, block, {greater(steps.first, paid.steps.last), steps.last});
      parts &= ~shared;
    }
    extend(option, input, parts, block, steps);
  }

  // Wherever the value was freed, an input that had died by then now lives.
  void add_extensions(Option& option) {
    const std::size_t reliefs = option.changes.size();
    for (const TrialParts& input : option.extends) {
      const TrialValue value = input.value;
      for (std::size_t i = 0; i < reliefs; ++i) {
        Change change = option.changes[i];
        u64 missing = input.parts.mask;
        if (fates_[value] != Fate::moved) {
          missing &= ~touches_->live_before(value, change.block, change.steps.last);
          const std::span<const Touch> last = touches_->in(value, change.steps);
          if (!last.empty() && (missing & ~last.back().before) == 0) change.steps.first = last.back().step;
        }
        extend_unpaid(option, value, missing, change.block, change.steps);
      }
    }
  }

  Recipes* recipes_;
  const CutApplier* applier_;
  const Trial* trial_;
  Touches* touches_;
  Step point_;
  // Those of the trial, and those of the options taken since.
  Copies copies_;
  Table<TrialValue, Fate> fates_;
  // The blocks that taken options cover from their top, and from some step on.
  std::unordered_set<PairKey<TrialValue, BlockId>> entered_;
  std::unordered_set<PairKey<TrialValue, BlockId>> left_;
  // For each input and block, what taken options have extended, from the first such step to the last.
  std::unordered_map<PairKey<TrialValue, BlockId>, Extension> extended_;
  BlockMarks visited_;
};

}  // namespace regbudget::detail
