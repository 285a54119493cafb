// Coalesces the values of tied operands into bundles, as LLVM's two-address pass and register coalescer do.
//
// Idea: two values can share registers if their live segments do not interfere. A tie that cannot be coalesced gets a
// copy just before its instruction, which makes the result live at the read point too. That can make coalesced values
// interfere, so the pass starts again until it adds no copy. That also keeps a result apart from a use that is
// `same_or_apart`, so such a use counts as a tie whose copy is never made.
// Invariant: the segments of one bundle never overlap in a register.
// Cost: a bounded number of passes, which visit the segments of the tied values.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <regbudget/analysis/detail/assign/bundle.hpp>
#include <regbudget/analysis/ir/disjoint_sets.hpp>
#include <vector>

namespace regbudget::detail {

class TieCoalescer {
 public:
  // Adds the segments of the copies to `segments`. With `spreads_fixed`, a value that is fixed to a register may be
  // coalesced with a free one, which is then fixed too.
  TieCoalescer(const Target& target, const Function& function, File file, bool spreads_fixed,
               std::vector<LiveSegment>& segments)
      : target_(&target), function_(&function), spreads_fixed_(spreads_fixed), leaders_(function.values().size()) {
    for (const InstructionId id : function.instructions()) {
      for (const Operand& input : function.operands(id)) {
        if (!partner_of(input) || (input.undef && input.tied_to) || file_of(function.value(input.value).kind) != file)
          continue;
        const Operand& result = function.operands(id)[*partner_of(input)];
        const Tie& tie = open_.emplace_back(Tie{id, &input, &result, read_point(function.instruction(id).block, id)});
        // An early-clobber result is live at the read point, even in registers for which the input is undefined.
        if (result.early_clobber && input.tied_to) segments.push_back(segment_at(tie, input, /*is_certain=*/false));
      }
    }
    if (open_.empty()) return;
    load(segments);
    for (Tie& tie : open_) {
      const bool lives_on = tie.input->value != tie.result->value && occupies(*tie.input, tie.reads + 1);
      tie.adds_registers = lives_on && !occupies(*tie.result, tie.reads) && !shares_result(tie, register_mask);
      tie.result_is_read = reads_result(tie) || shares_result(tie, std::identity{});
    }
    // A pass may add as little as one copy, so unlimited passes could take quadratic time.
    constexpr u32 most_passes = 8;
    for (u32 pass = 0; !coalesce_all(segments, pass < most_passes); ++pass) load(segments);
  }

  // The representative of the value's bundle.
  ValueId leader(ValueId id) { return {leaders_.find(id.index)}; }

  // A tied result that its instruction also reads, if a copy for the tie would overwrite it first.
  Maybe<ValueId> overwritten;

 private:
  struct Tie {
    InstructionId instruction;
    const Operand* input;
    const Operand* result;
    ProgPoint reads;
    // It is sure to need a copy, into registers that nothing else counts.
    bool adds_registers = false;
    bool result_is_read = false;
  };

  static LiveSegment segment_at(const Tie& tie, const Operand& operand, bool is_certain) {
    return {operand.value, tie.reads, tie.reads + 1, register_mask(operand.parts.mask), is_certain};
  }

  struct Group {
    Bundle bundle;
    // From a register and the start of a segment to the segment's stop.
    std::map<std::pair<u32, ProgPoint>, ProgPoint> segments;

    [[nodiscard]] bool occupies(u32 number, ProgPoint start, ProgPoint stop) const {
      const auto after = segments.lower_bound({number, stop});
      return after != segments.begin() && std::prev(after)->first.first == number && std::prev(after)->second > start;
    }
  };

  void load(const std::vector<LiveSegment>& segments) {
    leaders_ = DisjointSets{leaders_.size()};
    groups_.clear();
    for (const Tie& tie : open_) {
      for (const ValueId id : {tie.input->value, tie.result->value})
        groups_[id.index] = {bundle_for(*target_, function_->value(id)), {}};
    }
    for (const LiveSegment& segment : segments) {
      const auto group = groups_.find(segment.value.index);
      for (RegisterMask rest = group == groups_.end() ? 0 : segment.registers; rest != 0; rest &= rest - 1) {
        if (!group->second.occupies(lowest_bit(rest), segment.start, segment.stop))
          group->second.segments[{lowest_bit(rest), segment.start}] = segment.stop;
      }
    }
  }

  // Valid only before anything is coalesced.
  [[nodiscard]] bool occupies(const Operand& operand, ProgPoint point) const {
    for (RegisterMask rest = register_mask(operand.parts.mask); rest != 0; rest &= rest - 1) {
      if (groups_.find(operand.value.index)->second.occupies(lowest_bit(rest), point, point + 1)) return true;
    }
    return false;
  }

  // A copy writes only the parts that the result names, so the other half of a register may be read or live on.
  [[nodiscard]] bool reads_result(const Tie& tie) const {
    const std::span<const Operand> operands = function_->operands(tie.instruction);
    return occupies(*tie.result, tie.reads) && std::any_of(operands.begin(), operands.end(), [&](const Operand& other) {
             return &other != tie.input && !other.is_def && !other.undef && other.value == tie.result->value &&
                    (other.parts.mask & tie.result->parts.mask) != 0;
           });
  }

  // Two ties into the same parts cannot each have a copy. `units` turns parts into what is compared.
  [[nodiscard]] bool shares_result(const Tie& tie, auto units) const {
    const std::span<const Operand> operands = function_->operands(tie.instruction);
    return std::any_of(operands.begin(), operands.end(), [&](const Operand& other) {
      return &other != tie.input && other.tied_to && operands[*other.tied_to].value == tie.result->value &&
             (units(operands[*other.tied_to].parts.mask) & units(tie.result->parts.mask)) != 0;
    });
  }

  // An early-clobber result is written while the other operands are still to be read.
  [[nodiscard]] bool clobbers_another_read(const Tie& tie) const {
    for (const Operand& other : function_->operands(tie.instruction)) {
      if (&other != tie.input && !other.is_def && !other.undef && other.value == tie.input->value &&
          (register_mask(other.parts.mask) & register_mask(tie.input->parts.mask)) != 0)
        return tie.result->early_clobber;
    }
    return false;
  }

  bool coalesce(const Tie& tie) {
    if (distance_to_coincide(*tie.input, *tie.result) != 0) return false;
    if (tie.input->value == tie.result->value) return true;
    if (clobbers_another_read(tie)) return false;
    u32 smaller = leader(tie.input->value).index;
    u32 larger = leader(tie.result->value).index;
    if (smaller == larger) return true;
    if (groups_[smaller].segments.size() > groups_[larger].segments.size()) std::swap(smaller, larger);
    Group& from = groups_[smaller];
    Group& into = groups_[larger];
    const Maybe<Bundle> both = joined(into.bundle, from.bundle, 0);
    if (!both ||
        (from.bundle.fixed != into.bundle.fixed && (!spreads_fixed_ || from.bundle.width != into.bundle.width)))
      return false;
    for (const auto& [key, stop] : from.segments) {
      if (into.occupies(key.first, key.second, stop)) return false;
    }
    into.segments.merge(from.segments);
    into.bundle = *both;
    leaders_.merge(smaller, larger);
    return true;
  }

  // True if no tie needed a new copy. Without `may_coalesce`, every tie that can have a copy gets one.
  bool coalesce_all(std::vector<LiveSegment>& segments, bool may_coalesce) {
    return std::erase_if(open_, [&](const Tie& tie) {
             if ((may_coalesce || tie.result_is_read) && coalesce(tie)) return false;
             segments.push_back(segment_at(tie, *tie.result, tie.adds_registers));
             if (tie.input->same_or_apart) segments.push_back(segment_at(tie, *tie.input, /*is_certain=*/false));
             if (tie.result_is_read) overwritten = tie.result->value;
             return true;
           }) == 0;
  }

  const Target* target_;
  const Function* function_;
  bool spreads_fixed_;
  // The ties that have no copy.
  std::vector<Tie> open_;
  DisjointSets leaders_;
  // By leader.
  std::map<u32, Group> groups_;
};

}  // namespace regbudget::detail
