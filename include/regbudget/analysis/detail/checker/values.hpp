// Finds a read that gets other bits than the program gives it.
//
// Idea: a read is the claim that a place holds 16 bits of a value. Going back along every path, a move changes the
// claim's place, and a copy or a phi its value. The claim must end at the definition of its value, which has to write
// its place. So it follows every move, store and reload, and needs no liveness.
// Cost: a search among the sorted writes for each move or copy that a claim passes, and for each block.
#pragma once

#include <regbudget/analysis/detail/checker/graph.hpp>
#include <regbudget/analysis/detail/checker/timeline.hpp>
#include <regbudget/analysis/detail/sorting.hpp>
#include <set>
#include <vector>

namespace regbudget::detail::checker {

class ValueChecker {
 public:
  ValueChecker(const Program& program, const MachineCode& code, const Graph& graph, const Timeline& timeline,
               const AllocateOptions& options)
      : program_(&program),
        function_(&program.function()),
        code_(&code),
        graph_(&graph),
        timeline_(&timeline),
        options_(&options) {
    for (Time time = 0; time < timeline.events.size(); ++time) note(time);
    std::ranges::sort(writes_);
    std::ranges::sort(definitions_);
    sort_stably(reads_, &Claim::value);
  }

  Maybe<CodeFault> find() && {
    Maybe<Claim> first;
    for (std::size_t index = 0; index < reads_.size(); ++index) {
      const Claim& read = reads_[index];
      if (index > 0 && reads_[index - 1].value != read.value) seen_at_edges_.clear();
      if ((!first || read.time < first->time) && !holds(read)) first = read;
    }
    if (!first) return {};
    const Event& event = timeline_->events[first->time];
    const auto step = static_cast<u32>(event.step - code_->blocks[event.block.index].steps.data());
    return CodeFault{FaultCode::overlap, event.block, step, first->value};
  }

 private:
  enum class Source : u8 {
    place,
    // The place was overwritten. That is no fault on a path where the value is undefined.
    lost,
    // The bits are a result of `repeat`, which must be the value's definition, with no input changed since.
    repeat,
  };

  // It is about the moment before the event at `time`.
  struct Claim {
    Time time = 0;
    ValueId value{};
    u32 half = 0;
    Source source = Source::place;
    MachinePlace place{};
    InstructionId repeat{};
    // Which value and half of `repeat`.
    std::pair<ValueId, u32> result{};

    friend auto operator<=>(const Claim&, const Claim&) = default;
  };

  using Half = std::pair<ValueId, u32>;

  void note_definition(const Operand& result, Time time) {
    // A definition that is `undef` also ends the parts that it does not write.
    const u64 whole = Parts::halves(0, function_->value(result.value).bits / 16).mask;
    each_half(result.undef ? whole : result.parts.mask,
              [&](u32 half) { definitions_.push_back({{result.value, half}, time}); });
  }

  void note(Time time) {
    const Event& event = timeline_->events[time];
    if (event.instruction) {
      for (const Operand& operand : function_->operands(*event.instruction)) {
        if (operand.is_def) note_definition(operand, time);
      }
      each_half(program_->traits()[event.instruction->index].writes_state,
                [&](u32 bit) { state_writes_[bit].push_back(time); });
    } else if (event.step == nullptr) {
      each_phi(event.block, [&](InstructionId phi) { note_definition(result_of(phi), time); });
    }
    if (event.step == nullptr) return;
    const MachineStep& step = *event.step;
    if (step.kind == StepKind::swap) writes_.emplace_back(step.from, time);
    if (step.kind != StepKind::instruction) {
      writes_.emplace_back(step.to, time);
      return;
    }
    if (program_->traits()[step.origin.index].call) calls_.push_back(time);
    for (u32 number = 0; number < step.operands.size(); ++number) {
      const Operand& operand = function_->operands(step.origin)[number];
      each_half(operand.parts.mask, [&](u32 half) {
        const MachinePlace place = place_of_half(operand, step.operands[number], half);
        if (operand.is_def) writes_.emplace_back(place, time);
        if (!operand.is_def && !operand.undef) reads_.push_back({time, operand.value, half, Source::place, place});
      });
    }
  }

  template <class Visit>
  void each_phi(BlockId block, Visit visit) const {
    for (const InstructionId id : function_->blocks().contains(block) ? function_->instructions(block) : Region{}) {
      if (!function_->instruction(id).is_phi) return;
      visit(id);
    }
  }

  [[nodiscard]] const Operand& result_of(InstructionId id) const {
    return *std::ranges::find_if(function_->operands(id), &Operand::is_def);
  }
  static bool names(const Operand& operand, Half half) {
    return operand.value == half.first && ((operand.parts.mask >> half.second) & 1) != 0;
  }

  // These give one more than the time of the last event before `stop`, or 0.
  static Time last_before(const std::vector<Time>& times, Time stop) {
    const auto found = std::ranges::lower_bound(times, stop);
    return found == times.begin() ? 0 : *std::prev(found) + 1;
  }

  template <class Key>
  static Time last_before(const std::vector<std::pair<Key, Time>>& events, const Key& key, Time stop) {
    const auto found = std::ranges::lower_bound(events, std::pair{key, stop});
    return found == events.begin() || std::prev(found)->first != key ? 0 : std::prev(found)->second + 1;
  }

  // The last event that changes what the claim's source gives.
  [[nodiscard]] Time last_change(const Claim& claim) const {
    if (claim.source == Source::lost) return 0;
    if (claim.source == Source::place) {
      const Run own{{claim.place.kind == PlaceKind::lane ? PlaceKind::vgpr : claim.place.kind, claim.place.first}};
      const bool is_clobbered = meets_any(own, options_->clobbered) && !meets_any(own, options_->reserved);
      return greater(last_before(writes_, claim.place, claim.time), is_clobbered ? last_before(calls_, claim.time) : 0);
    }
    Time last = 0;
    for (const Operand& input : function_->operands(claim.repeat)) {
      each_half(input.is_def || input.undef ? 0 : input.parts.mask, [&](u32 half) {
        last = greater(last, last_before(definitions_, Half{input.value, half}, claim.time));
      });
    }
    const InstructionTraits& traits = program_->traits()[claim.repeat.index];
    each_half(traits.reads_state & ~traits.masked_by,
              [&](u32 bit) { last = greater(last, last_before(state_writes_[bit], claim.time)); });
    return last;
  }

  // The claim before `step`, which writes its place.
  [[nodiscard]] Claim before_write(Claim claim, const MachineStep& step) const {
    if (step.kind != StepKind::instruction) {
      claim.place = claim.place == step.to ? step.from : step.to;
      return claim;
    }
    Claim changed{claim.time, claim.value, claim.half, Source::lost};
    for (u32 number = 0; number < step.operands.size(); ++number) {
      const Operand& result = function_->operands(step.origin)[number];
      if (!result.is_def || !Run{step.operands[number], extent(result)}.meets({claim.place})) continue;
      const u32 half = base_half(result) + (2 * (claim.place.first - step.operands[number].first)) + (claim.half % 2);
      if (names(result, {result.value, half}))
        return {claim.time, claim.value, claim.half, Source::repeat, {}, step.origin, {result.value, half}};
      // A write of one half keeps the other.
      if (!result.undef && half < function_->value(result.value).bits / 16) changed = claim;
    }
    return changed;
  }

  // Goes on with the input that `result` got the claim's half from, unless either is undefined.
  void follow(Claim claim, const Operand& result, const Operand& input, std::set<Claim>& seen) {
    if (input.undef || !names(result, {claim.value, claim.half})) return;
    claim.half += base_half(input) - base_half(result);
    claim.value = input.value;
    if (seen.insert(claim).second) pending_.push_back(claim);
  }

  bool holds(const Claim& read) {
    for (pending_.assign(1, read); !pending_.empty();) {
      const Claim claim = pending_.back();
      pending_.pop_back();
      if (!step_back(claim)) return false;
    }
    return true;
  }

  bool step_back(Claim claim) {
    const BlockId block = timeline_->events[claim.time - 1].block;
    const Time start = timeline_->starts[block.index];
    const Time defined = last_before(definitions_, Half{claim.value, claim.half}, claim.time);
    const Time changed = last_change(claim);
    claim.time = greater(greater(defined, changed), start + 1) - 1;
    const Event& event = timeline_->events[claim.time];
    if (changed == claim.time + 1) {
      claim = claim.source == Source::place ? before_write(claim, *event.step)
                                            : Claim{claim.time, claim.value, claim.half, Source::lost};
      // Only what can be repeated gives the same bits on another run.
      if (claim.source == Source::repeat && defined != changed &&
          !is_repeatable(program_->traits()[claim.repeat.index]))
        claim = {claim.time, claim.value, claim.half, Source::lost};
    }
    if (claim.time == start) return leave(claim, block, defined == start + 1);
    if (defined != claim.time + 1) {
      if (seen_.insert(claim).second) pending_.push_back(claim);
      return true;
    }
    const InstructionId id = *event.instruction;
    const std::span<const Operand> operands = function_->operands(id);
    const Half own{claim.value, claim.half};
    if (is_move(*function_, id)) {
      follow(claim, copy_result(*function_, id), copy_input(*function_, id), seen_);
      return true;
    }
    return (claim.source == Source::repeat && claim.repeat == id && claim.result == own) ||
           std::ranges::none_of(operands, [&](const Operand& result) { return result.is_def && names(result, own); });
  }

  // Takes a claim from the start of a block to the ends of its predecessors.
  bool leave(Claim claim, BlockId block, bool is_phi) {
    const auto is_scalar = function_->value(claim.value).kind == RegisterKind::sgpr;
    if (!is_phi && block.index == 0 && function_->value(claim.value).argument) {
      const MachinePlace first = std::ranges::find(code_->arguments, claim.value, &ArgumentPlace::value)->place;
      if (claim.source != Source::place || claim.place != MachinePlace{first.kind, first.first + (claim.half / 2)})
        return false;
    }
    Maybe<InstructionId> phi;
    each_phi(is_phi ? block : BlockId{none}, [&](InstructionId id) {
      if (names(result_of(id), {claim.value, claim.half})) phi = id;
    });
    for (const CodeEdge& edge : graph_->entering[block.index]) {
      if (!edge.carries(is_scalar)) continue;
      claim.time = timeline_->starts[edge.from.index + 1];
      if (!is_phi && seen_at_edges_.insert(claim).second) pending_.push_back(claim);
      if (!phi) continue;
      const std::span<const Operand> operands = function_->operands(*phi);
      const auto input = std::ranges::find(operands, Maybe<BlockId>{edge.given.from}, &Operand::from);
      if (input != operands.end()) follow(claim, result_of(*phi), *input, seen_);
    }
    return true;
  }

  const Program* program_;
  const Function* function_;
  const MachineCode* code_;
  const Graph* graph_;
  const Timeline* timeline_;
  const AllocateOptions* options_;
  // Sorted.
  std::vector<std::pair<MachinePlace, Time>> writes_;
  std::vector<std::pair<Half, Time>> definitions_;
  std::vector<Time> calls_;
  std::array<std::vector<Time>, 32> state_writes_;
  std::vector<Claim> reads_;
  std::vector<Claim> pending_;
  // The claims that were taken up already. Those at edges are many, and are kept for one value only.
  std::set<Claim> seen_;
  std::set<Claim> seen_at_edges_;
};

}  // namespace regbudget::detail::checker
