#include "answers/listings/spill_tally.hpp"

#include "answers/listings/analysis.hpp"

namespace regbudget::tool {
namespace {

// Returns how surely it is a spill: 2 for one to memory, 1 for one to a lane, and otherwise 0.
int add_to_tally(const ListedInstruction& listed, std::uint32_t ByLoop::* where, SpillTally& tally) {
  const SpillKind kind = *listed.spill;
  if (kind == SpillKind::store) tally.stored_vgprs += listed.moved_registers;
  if (kind == SpillKind::lane_write) ++tally.stored_sgprs;
  if (kind == SpillKind::store || kind == SpillKind::reload) {
    ++(tally.marked.*where);
    return 2;
  }
  if (kind != SpillKind::scratch) return kind == SpillKind::lane_write ? 1 : 0;
  tally.has_array = tally.has_array || listed.is_indexed;
  if (!listed.is_indexed) ++(tally.fixed.*where);
  return listed.is_indexed || tally.marks_spills ? 0 : 2;
}

}  // namespace

Maybe<SourcePlace> source_place(const Legend& legend, InstructionId id) {
  Maybe<SourcePlace> outermost;
  for (std::uint32_t i = legend.instructions[id.index].position; i != none; i = legend.positions[i].caller) {
    const SourcePosition& at = legend.positions[i];
    if (at.line != 0 && at.file != none) outermost = SourcePlace{legend.files[at.file], at.line};
  }
  return outermost;
}

OwnSpills own_spills(const Analysis& analysis) {
  const Legend& legend = analysis.legend;
  OwnSpills own{{.marks_spills = legend.marks_spills}};
  std::pair<int, std::uint32_t> worst{-1, 0};
  for (const BlockId block : analysis.liveness.function().blocks()) {
    const std::uint32_t depth = analysis.liveness.loops().depth(block);
    const auto where = depth != 0 ? &ByLoop::in_loops : &ByLoop::outside;
    for (const InstructionId id : analysis.liveness.function().instructions(block)) {
      const ListedInstruction& listed = legend.instructions[id.index];
      own.instructions += listed.text.empty() ? 0U : 1U;
      if (legend.has_calls && listed.is_call) ++(own.tally.calls.*where);
      if (!listed.spill) continue;
      ++(depth != 0 ? own.in_loops : own.outside_loops)[static_cast<std::size_t>(*listed.spill)];
      const std::pair rank{add_to_tally(listed, where, own.tally), depth};
      if (rank <= worst || (rank.first == 0 && listed.spill != SpillKind::scratch)) continue;
      if (const Maybe<SourcePlace> place = source_place(legend, id)) {
        own.place = place;
        worst = rank;
      }
    }
  }
  return own;
}

}  // namespace regbudget::tool
