// Joins tied values into webs, which get one place together.
//
// Two values can be joined if no register of theirs is occupied by both at once. A tie that cannot be kept gets a copy
// just before its instruction, so its result also occupies the read point. That may part values that were joined, so
// the pass repeats until no new copy turns up.
#pragma once

#include <algorithm>
#include <map>
#include <numeric>
#include <regbudget/analysis/detail/assign/stays.hpp>
#include <vector>

namespace regbudget::detail {

class TiedWebs {
 public:
  // Adds the stays of the copies to `stays`. With `spreads_fixed`, a fixed value fixes its whole web.
  TiedWebs(const Function& function, bool scalar, bool spreads_fixed, std::vector<Stay>& stays)
      : function_(&function), spreads_fixed_(spreads_fixed) {
    each_move(function, [&](InstructionId id, u32 /*number*/, const Operand& input, const Operand& result) {
      if (!input.tied_to || (function.value(input.value).kind == RegisterKind::sgpr) != scalar) return;
      const Tie& tie = open_.emplace_back(Tie{id, &input, &result, read_point(function.instruction(id).block, id)});
      // The result is written early even where the input holds nothing.
      if (result.early_clobber) stays.push_back(stay_at(tie, input, false));
    });
    if (open_.empty()) return;
    load(stays);
    for (Tie& tie : open_) {
      tie.lives_on = tie.input->value != tie.result->value && occupies(*tie.input, tie.reads + 1);
      tie.result_is_read = occupies(*tie.result, tie.reads) || shares_result(tie);
    }
    // Each pass settles a tie, and passes beyond the first few could make the work quadratic.
    constexpr u32 patient_passes = 8;
    for (u32 pass = 0; !join_all(stays, pass < patient_passes); ++pass) load(stays);
  }

  // The value that stands for all of its web.
  ValueId leader(ValueId id) {
    if (leaders_.empty()) return id;
    while (leaders_[id.index] != id.index) id.index = leaders_[id.index] = leaders_[leaders_[id.index]];
    return id;
  }

  // A result that is read too, and would lose its old contents to the copy for its tie.
  Maybe<ValueId> overwritten;

 private:
  struct Tie {
    InstructionId instruction;
    const Operand* input;
    const Operand* result;
    Point reads;
    bool lives_on = false;
    bool result_is_read = false;
  };

  static Stay stay_at(const Tie& tie, const Operand& operand, bool is_certain) {
    return {operand.value, tie.reads, tie.reads + 1, register_mask(operand.parts.mask), is_certain};
  }

  struct Web {
    RegisterKind kind{};
    Maybe<u32> fixed;
    u32 width = 0;
    // The stop for each register and start. None overlap.
    std::map<std::pair<u32, Point>, Point> stays;

    [[nodiscard]] bool occupies(u32 number, Point start, Point stop) const {
      const auto after = stays.lower_bound({number, stop});
      return after != stays.begin() && std::prev(after)->first.first == number && std::prev(after)->second > start;
    }
  };

  void load(const std::vector<Stay>& stays) {
    leaders_.resize(function_->values().size());
    std::iota(leaders_.begin(), leaders_.end(), 0U);
    webs_.clear();
    for (const Tie& tie : open_) {
      for (const ValueId id : {tie.input->value, tie.result->value}) {
        const Value& value = function_->value(id);
        const bool is_fixed_vector = value.fixed && value.kind == RegisterKind::avgpr;
        webs_[id.index] = {is_fixed_vector ? RegisterKind::vgpr : value.kind, value.fixed, width_of(value), {}};
      }
    }
    for (const Stay& stay : stays) {
      const auto web = webs_.find(stay.value.index);
      for (RegisterMask rest = web == webs_.end() ? 0 : stay.registers; rest != 0; rest &= rest - 1) {
        if (!web->second.occupies(lowest_bit(rest), stay.start, stay.stop))
          web->second.stays[{lowest_bit(rest), stay.start}] = stay.stop;
      }
    }
  }

  // Before any web is joined.
  [[nodiscard]] bool occupies(const Operand& operand, Point point) const {
    for (RegisterMask rest = register_mask(operand.parts.mask); rest != 0; rest &= rest - 1) {
      if (webs_.find(operand.value.index)->second.occupies(lowest_bit(rest), point, point + 1)) return true;
    }
    return false;
  }

  // Two ties into one register, such as its two halves, cannot each have a copy.
  [[nodiscard]] bool shares_result(const Tie& tie) const {
    const std::span<const Operand> operands = function_->operands(tie.instruction);
    return std::any_of(operands.begin(), operands.end(), [&](const Operand& other) {
      return &other != tie.input && other.tied_to && operands[*other.tied_to].value == tie.result->value &&
             (register_mask(operands[*other.tied_to].parts.mask) & register_mask(tie.result->parts.mask)) != 0;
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

  bool join(const Tie& tie) {
    if (distance_to_coincide(*tie.input, *tie.result) != 0) return false;
    if (tie.input->value == tie.result->value) return true;
    if (clobbers_another_read(tie)) return false;
    u32 smaller = leader(tie.input->value).index;
    u32 larger = leader(tie.result->value).index;
    if (smaller == larger) return true;
    if (webs_[smaller].stays.size() > webs_[larger].stays.size()) std::swap(smaller, larger);
    Web& from = webs_[smaller];
    Web& into = webs_[larger];
    if (from.kind != into.kind && from.kind != RegisterKind::avgpr && into.kind != RegisterKind::avgpr) return false;
    if (from.fixed != into.fixed && (!spreads_fixed_ || (from.fixed && into.fixed) || from.width != into.width))
      return false;
    for (const auto& [key, stop] : from.stays) {
      if (into.occupies(key.first, key.second, stop)) return false;
    }
    into.stays.merge(from.stays);
    if (into.kind == RegisterKind::avgpr) into.kind = from.kind;
    if (!into.fixed) into.fixed = from.fixed;
    into.width = greater(into.width, from.width);
    leaders_[smaller] = larger;
    return true;
  }

  // True if nothing changed. With `keeps` false, every tie that is left gets a copy.
  bool join_all(std::vector<Stay>& stays, bool keeps) {
    return std::erase_if(open_, [&](const Tie& tie) {
             if ((keeps || tie.result_is_read) && join(tie)) return false;
             stays.push_back(stay_at(tie, *tie.result, tie.lives_on));
             if (tie.result_is_read) overwritten = tie.result->value;
             return true;
           }) == 0;
  }

  const Function* function_;
  bool spreads_fixed_;
  // The ties that have no copy.
  std::vector<Tie> open_;
  std::vector<u32> leaders_;
  // By leader.
  std::map<u32, Web> webs_;
};

}  // namespace regbudget::detail
