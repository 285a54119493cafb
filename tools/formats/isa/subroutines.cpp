// Edges from a subroutine back to all its callers would carry each caller's live registers to the others, and would
// look like loops. So each call gets a copy of its own. A round copies the subroutines that call no other, and rounds
// repeat while any is copied. A round walks the code once for each address that the code takes of itself.
#include "formats/isa/subroutines.hpp"

#include <map>
#include <set>

#include "support/input_limits.hpp"

namespace regbudget::tool::isa {
namespace {

using Steps = std::vector<std::uint32_t>;

class SubroutineInliner {
 public:
  explicit SubroutineInliner(Code& code) : code_(&code) {}

  // False if there was nothing to copy.
  bool run() {
    find_targets();
    std::size_t size = code_->steps.size();
    for (const auto& [call, targets] : targets_) {
      const auto [known, is_new] = bodies_.try_emplace(targets);
      if (is_new) known->second = reached_from(targets, [](std::uint32_t) { return false; });
      if (size + known->second.size() > limit::instructions / 2 || !returns_to(call, known->second)) continue;
      size += known->second.size() + targets.size();
      inlined_.emplace(call, &known->second);
    }
    if (!inlined_.empty()) rebuild();
    return !inlined_.empty();
  }

 private:
  [[nodiscard]] Register first_register(std::uint32_t step, std::uint8_t operand) const {
    const std::span<Touch> touches = code_->touches_of(step);
    const auto found = std::ranges::find(touches, operand, &Touch::operand);
    return found == touches.end() ? register_count : found->number;
  }

  [[nodiscard]] bool writes_pair(std::uint32_t step, Register low, Register size = 2) const {
    return std::ranges::any_of(code_->touches_of(step), [&](const Touch& touch) {
      return touch.writes != 0 && touch.number >= low && touch.number < low + size;
    });
  }

  // In order. A call leads to the step after it, and a step for which `stops` holds leads nowhere.
  template <class Stops>
  [[nodiscard]] Steps reached_from(Steps pending, Stops stops) const {
    std::vector<bool> is_reached(code_->steps.size());
    Steps reached;
    while (!pending.empty()) {
      const std::uint32_t at = pending.back();
      pending.pop_back();
      if (at >= is_reached.size() || is_reached[at]) continue;
      is_reached[at] = true;
      reached.push_back(at);
      if (stops(at)) continue;
      const Step& step = code_->steps[at];
      if (falls_through(step.control)) pending.push_back(at + 1);
      if (step.control != Control::call) pending.push_back(step.target);
    }
    std::ranges::sort(reached);
    return reached;
  }

  void find_targets() {
    std::map<Register, Steps> calls_through;
    Steps entries;
    for (std::uint32_t at = 0; at < code_->steps.size(); ++at) {
      const Step& step = code_->steps[at];
      if (step.address_taken != none) entries.push_back(step.address_taken);
      if (step.control != Control::call) continue;
      if (step.target == none) {
        calls_through[first_register(at, 1)].push_back(at);
      } else {
        targets_[at] = {step.target};
        entries.push_back(step.target);
      }
    }
    if (entries.empty()) return;
    const Steps in_subroutines = reached_from(entries, [](std::uint32_t) { return false; });
    for (const auto& [low, calls] : calls_through) {
      // The walks below step over calls, so they would miss such a write.
      if (std::ranges::none_of(in_subroutines, [&, low = low](std::uint32_t at) { return writes_pair(at, low, 1); }))
        find_targets_through(low, calls);
    }
  }

  // A call's targets are known if each write of `low` that reaches it takes an address.
  void find_targets_through(Register low, const Steps& calls) {
    // For each target, and for `none`, the steps that follow such a write.
    std::map<std::uint32_t, Steps> after_writes{{none, {1}}};
    const auto writes = [&](std::uint32_t at) { return writes_pair(at, low, 1); };
    for (std::uint32_t at = 0; at < code_->steps.size(); ++at) {
      if (writes(at)) after_writes[code_->steps[at].address_taken].push_back(at + 1);
    }
    if (after_writes.size() > limit::subroutines) return;
    for (const auto& [target, starts] : after_writes) {
      const Steps reached = reached_from(starts, writes);
      for (const std::uint32_t call : calls) {
        if (!std::ranges::binary_search(reached, call)) continue;
        // `none` comes last.
        target == none ? static_cast<void>(targets_.erase(call)) : targets_[call].push_back(target);
      }
    }
  }

  [[nodiscard]] static bool is_return(const Step& step) {
    return step.control == Control::set_pc && step.target == none;
  }

  // True if `body` calls no subroutine, and leaves only through the address that `call` gave it.
  [[nodiscard]] bool returns_to(std::uint32_t call, const Steps& body) const {
    const Register link = first_register(call, 0);
    return link != register_count && std::ranges::none_of(body, [&](std::uint32_t at) {
             return at + 1 == code_->steps.size() || targets_.contains(at) || writes_pair(at, link) ||
                    (is_return(code_->steps[at]) && first_register(at, 0) != link);
           });
  }

  // The steps that are still needed where they stand: all but those that only the inlined calls reach.
  [[nodiscard]] Steps kept_steps() const {
    std::vector<bool> is_copied(code_->steps.size());
    std::set<const Steps*> bodies;
    for (const auto& [call, body] : inlined_) bodies.insert(body);
    for (const Steps* body : bodies) {
      for (const std::uint32_t at : *body) is_copied[at] = true;
    }
    Steps roots;
    for (std::uint32_t at = 0; at < is_copied.size(); ++at) {
      if (!is_copied[at]) roots.push_back(at);
    }
    for (const auto& [call, targets] : targets_) {
      if (!inlined_.contains(call)) roots.insert(roots.end(), targets.begin(), targets.end());
    }
    return reached_from(std::move(roots), [](std::uint32_t) { return false; });
  }

  Step& copy(std::uint32_t at) {
    Step& step = steps_.emplace_back(code_->steps[at]);
    step.first_touch = size_of(touches_);
    std::ranges::copy(code_->touches_of(at), std::back_inserter(touches_));
    return step;
  }

  // The call becomes one branch for each target, and the returns jump to the end of the copy.
  void copy_call(std::uint32_t call, const Steps& body) {
    const Steps& targets = targets_.at(call);
    const std::uint32_t first = size_of(steps_) + size_of(targets);
    const auto in_copy = [&](std::uint32_t at) {
      return first + static_cast<std::uint32_t>(std::ranges::lower_bound(body, at) - body.begin());
    };
    for (const std::uint32_t target : targets) {
      Step& step =
          target == targets.front()
              ? copy(call)
              : steps_.emplace_back(Step{.listed = {.opcode = "(call)", .line = code_->steps[call].listed.line},
                                         .first_touch = size_of(touches_)});
      step.link_to(in_copy(target), target == targets.back() ? Control::jump : Control::branch);
    }
    for (const std::uint32_t at : body) {
      Step& step = copy(at);
      step.address_taken = none;
      if (step.target != none) step.target = in_copy(step.target);
      if (is_return(step)) step.link_to(first + size_of(body), Control::jump);
    }
  }

  void rebuild() {
    Steps moved_to(code_->steps.size(), none);
    Steps originals;
    for (const std::uint32_t at : kept_steps()) {
      moved_to[at] = size_of(steps_);
      if (const auto call = inlined_.find(at); call != inlined_.end()) {
        copy_call(at, *call->second);
      } else if (!inlined_.contains(at - 1)) {
        // The step after a call stands for the result of an unknown callee.
        originals.push_back(size_of(steps_));
        copy(at);
      }
    }
    for (const std::uint32_t at : originals) {
      for (std::uint32_t* named : {&steps_[at].target, &steps_[at].address_taken}) {
        if (*named != none) *named = moved_to[*named];
      }
    }
    for (Naming& naming : code_->namings) naming.step = moved_to[naming.step];
    std::erase_if(code_->namings, [](const Naming& naming) { return naming.step == none; });
    code_->steps = std::move(steps_);
    code_->touches = std::move(touches_);
  }

  Code* code_;
  // For each call that stays within the code.
  std::map<std::uint32_t, Steps> targets_;
  // By their targets.
  std::map<Steps, Steps> bodies_;
  std::map<std::uint32_t, const Steps*> inlined_;
  std::vector<Step> steps_;
  std::vector<Touch> touches_;
};

}  // namespace

void inline_subroutines(Code& code) {
  for (std::size_t depth = 0; depth < limit::nested_subroutines && SubroutineInliner{code}.run();) ++depth;
  for (Step& step : code.steps) {
    if (step.control == Control::call) step.target = none;
  }
}

}  // namespace regbudget::tool::isa
