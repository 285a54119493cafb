// The ways to free registers at one instruction of a trial.
//
// Idea: a value stops living through the instruction if every read that it reaches from there has a cut before it.
// The value's inputs must then live through in its place, unless they live that long anyway or are recomputed too.
// Invariant: an option holds only cuts that Recipes has found safe. Its changes are an estimate, which takes the
// options that were taken before it into account, and which the planner checks.
// Cost: the blocks of the value's live range after the instruction, less those that a taken option has covered.
#pragma once

#include <map>
#include <regbudget/analysis/detail/planner/trial.hpp>
#include <unordered_set>
#include <utility>
#include <vector>

namespace regbudget::detail {

// The registers of one kind that the instructions in [from, to) of a block gain or lose.
struct Change {
  BlockId block;
  u32 from;
  u32 to;
  RegisterKind kind;
  int registers;
};

struct Option {
  u32 value = 0;
  // Empty if the value must stay, and then `hindrance` says why.
  Cuts cuts{};
  Hindrance hindrance = Hindrance::needed_here;
  double cost = 0;
  std::vector<Change> changes{};
  // The blocks that it covers. The first is the instruction's own, from the instruction on.
  std::vector<BlockId> blocks{};
  // Inputs that live long enough as they are, and those that would have to live longer.
  std::vector<u32> relies_on{};
  std::vector<LiveParts> extends{};
};

class OptionFinder {
 public:
  OptionFinder(Recipes& recipes, const CutApplier& applier, const Trial& trial, Touches& touches)
      : recipes_(&recipes),
        applier_(&applier),
        trial_(&trial),
        function_(&trial.liveness.function()),
        touches_(&touches),
        fates_(function_->values().size()),
        visited_(function_->blocks().size()) {
    for (const Move& move : trial.moves) copies_[{move.value.index, move.before.index}] = move.copy.index;
  }

  [[nodiscard]] bool may_move(u32 value) const {
    return fates_[value] != Fate::relied_on && !(*recipes_)[trial_->original(value)].defs.empty();
  }

  bool lives_after(u32 value, InstructionId point) {
    return touches_->live_before(value, function_->instruction(point).block, point.index + 1) != 0;
  }

  // One option that keeps the inputs alive, and another if it can recompute some of them. Or one without cuts.
  std::vector<Option> find(u32 value, InstructionId point) {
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
      for (const Cut& cut : option.cuts)
        option.cost += copies_.contains({cut.value, cut.position}) ? 0 : applier_->cost(cut);
      add_extensions(option);
    }
    return options;
  }

  void take(const Option& option) {
    fates_[option.value] = Fate::moved;
    for (const u32 input : option.relies_on) fates_[input] = Fate::relied_on;
    for (const LiveParts& input : option.extends) {
      if (fates_[input.value.index] == Fate::open) fates_[input.value.index] = Fate::relied_on;
    }
    for (const Cut& cut : option.cuts) copies_.try_emplace({cut.value, cut.position}, none);
    for (std::size_t i = 0; i < option.blocks.size(); ++i)
      (i == 0 ? left_ : entered_).insert(pair_key(option.value, option.blocks[i].index));
  }

 private:
  enum class Fate : u8 { open, moved, relied_on };

  static constexpr std::size_t longest_chain = 4;

  void add_relief(Option& option, BlockId block, u32 start, u32 to, u64 entering) const {
    if (start < to && entering != 0) {
      option.changes.push_back(
          {block, start, to, function_->value({option.value}).kind, -static_cast<int>(registers_in(entering))});
    }
  }

  // Adds a cut that serves `read`, and returns the last place that it serves; or none.
  u32 cut_before(Option& option, const Touch& read, u32 last_place) {
    const u32 value = trial_->original(option.value);
    const Site site = recipes_->site_for(value, trial_->position(read.instruction));
    if (site.position == none) {
      option.hindrance = site.hindrance;
      return none;
    }
    option.cuts.push_back({site.position, value});
    return recipes_->first_spoiler(value, site.position, last_place);
  }

  // Serves the reads in [from, to) of `block`. Where a copy serves them already, only the first needs a new one.
  bool cut_reads(Option& option, BlockId block, u32 from, u32 to, bool is_served) {
    std::span<const Touch> reads = touches_->in(option.value, from, to);
    const u64 entering = touches_->live_before(option.value, block, from);
    // The instruction that freeing starts from is the one before `from`, except at the top of a block.
    const u32 start = option.blocks.size() == 1 ? point_.index : from;
    if (reads.empty()) {
      add_relief(option, block, start, to, entering);
      return !is_served;
    }
    if (!is_served) add_relief(option, block, reads.back().instruction, to, reads.back().after);
    const std::size_t first_cut = option.cuts.size();
    const u32 last_place = trial_->position(reads.back().instruction);
    u32 served = none;
    for (const Touch& read : reads.first(is_served ? 1 : reads.size())) {
      const u32 place = trial_->position(read.instruction);
      if (!trial_->origins[read.instruction].is_copy && recipes_->traits(place).fixed_operands) {
        option.hindrance = Hindrance::no_place;
        return false;
      }
      if (served == none || place > served) served = cut_before(option, read, last_place);
      if (served == none) return false;
    }
    const Cut& first = option.cuts[first_cut];
    if (option.blocks.size() == 1 && first.position <= trial_->position(point_.index)) return false;
    if (is_served && copies_.contains({first.value, first.position})) return false;
    add_relief(option, block, start, trial_->instruction_at(first.position), entering);
    return true;
  }

  // Follows the value from the instruction to every read that it reaches.
  bool cut_later_reads(Option& option) {
    const u32 value = option.value;
    for (const Touch& touch : touches_->in(value, point_.index, point_.index + 1)) {
      if (touch.access->written != 0) return false;
    }
    const BlockId home = function_->instruction(point_).block;
    const auto is_covered = [&](const auto& blocks, BlockId block) {
      return fates_[value] == Fate::moved && blocks.contains(pair_key(value, block.index));
    };
    const bool is_served = is_covered(left_, home) || is_covered(entered_, home);
    option.blocks.push_back(home);
    if (!cut_reads(option, home, point_.index + 1, function_->instructions(home).last.index, is_served)) return false;
    ++search_;
    for (std::size_t i = 0; i < option.blocks.size() && !is_served; ++i) {
      for (const Edge& edge : function_->control_flow().edges_from(option.blocks[i])) {
        if (std::exchange(visited_[edge.to.index], search_) == search_ || is_covered(entered_, edge.to) ||
            parts_in(trial_->liveness.live_in(edge.to), value) == 0)
          continue;
        const Region region = function_->instructions(edge.to);
        option.blocks.push_back(edge.to);
        const u32 end = edge.to == home ? point_.index + 1 : region.last.index;
        if (!cut_reads(option, edge.to, region.first.index, end, false)) return false;
        if (edge.to == home && !option.changes.empty())
          option.changes.back().to = lesser(option.changes.back().to, point_.index);
      }
    }
    return !option.cuts.empty() || fates_[value] == Fate::moved;
  }

  // The value of the trial that would serve `input` at `cut`; or nothing if that is a copy that the instruction misses.
  [[nodiscard]] Maybe<u32> provider(u32 input, const Cut& cut) const {
    auto copy = copies_.upper_bound({input, cut.position});
    if (copy == copies_.begin() || std::prev(copy)->first.first != input) return input;
    --copy;
    const Function& first = recipes_->function();
    const u32 place = copy->first.second;
    if (first.instruction({place}).block != first.instruction({cut.position}).block) return input;
    const u32 here = trial_->position(point_.index);
    if (place > here || cut.position <= here) return {};
    return copy->second == none ? input : copy->second;
  }

  void provide_inputs(Option& option, bool chained) {
    const std::size_t most_cuts = option.cuts.size() * longest_chain;
    std::unordered_set<u64> added;
    std::map<u32, u64> extended;
    for (std::size_t i = 0; i < option.cuts.size(); ++i) {
      const Cut cut = option.cuts[i];
      const BlockId block = recipes_->function().instruction({cut.position}).block;
      for (const LiveParts& input : (*recipes_)[cut.value].inputs) {
        const Maybe<u32> source = provider(input.value.index, cut);
        if (!source || added.contains(pair_key(input.value.index, cut.position))) continue;
        const u64 live = fates_[*source] == Fate::moved
                             ? 0
                             : touches_->live_before(*source, block, trial_->instruction_at(cut.position));
        if ((input.parts.mask & ~live) == 0) {
          option.relies_on.push_back(*source);
        } else if (chained && option.cuts.size() < most_cuts &&
                   recipes_->site_for(input.value.index, cut.position).position == cut.position) {
          option.cuts.push_back({cut.position, input.value.index});
          added.insert(pair_key(input.value.index, cut.position));
        } else {
          extended[*source] |= input.parts.mask;
        }
      }
    }
    for (const auto& [value, parts] : extended) option.extends.push_back({{value}, {parts}});
  }

  // Wherever the value was freed, an input that had died by then now lives.
  void add_extensions(Option& option) {
    const std::size_t reliefs = option.changes.size();
    for (const LiveParts& input : option.extends) {
      const u32 value = input.value.index;
      for (std::size_t i = 0; i < reliefs; ++i) {
        Change change = option.changes[i];
        u64 missing = input.parts.mask;
        if (fates_[value] != Fate::moved) {
          missing &= ~touches_->live_before(value, change.block, change.to);
          const std::span<const Touch> last = touches_->in(value, change.from, change.to);
          if (!last.empty() && (missing & ~last.back().before) == 0) change.from = last.back().instruction;
        }
        change.kind = function_->value(input.value).kind;
        change.registers = static_cast<int>(registers_in(missing));
        if (missing != 0) option.changes.push_back(change);
      }
    }
  }

  Recipes* recipes_;
  const CutApplier* applier_;
  const Trial* trial_;
  const Function* function_;
  Touches* touches_;
  InstructionId point_;
  // By value and position: the copy in the trial, or none for one that was taken since.
  std::map<std::pair<u32, u32>, u32> copies_;
  std::vector<Fate> fates_;
  // By value and block: those that taken options cover from their top, and from some instruction on.
  std::unordered_set<u64> entered_;
  std::unordered_set<u64> left_;
  std::vector<u32> visited_;
  u32 search_ = 0;
};

}  // namespace regbudget::detail
