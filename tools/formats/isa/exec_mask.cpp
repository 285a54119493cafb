#include "formats/isa/exec_mask.hpp"

#include <ranges>

#include "support/input_limits.hpp"
#include "support/text.hpp"

namespace regbudget::tool::isa {
namespace {

using Sort = MaskChange::Sort;

bool is_exec(std::string_view operand) { return equal_folded(operand.substr(0, 4), "exec"); }

Sort scalar_sort(const Operation& operation) {
  const std::string_view mnemonic = operation.mnemonic;
  const auto& operands = operation.operands;
  if (mnemonic.starts_with("s_cbranch_exec")) return Sort::tests;
  if (contains(mnemonic, "_saveexec") || contains(mnemonic, "_wrexec")) {
    // With -1, code turns on the other lanes for a moment, to save or load whole registers.
    if (operands[1] == "-1") return Sort::saves;
    return mnemonic.starts_with("s_and_") && !mnemonic.starts_with("s_and_not1") ? Sort::narrows : Sort::inverts;
  }
  if (!is_exec(operands[0]) || operation.family.shape == Shape::no_result)
    return mnemonic.starts_with("s_mov_") && is_exec(operands[1]) ? Sort::saves : Sort::other;
  if (mnemonic.starts_with("s_mov_")) return operands[1] == "-1" ? Sort::fills : Sort::sets;
  if (starts_with_any(mnemonic, {"s_or_", "s_wqm_"})) return Sort::restores;
  return starts_with_any(mnemonic, {"s_xor_", "s_not_"}) ? Sort::inverts : Sort::narrows;
}

}  // namespace

MaskChange mask_change(const Operation& operation) {
  if (operation.mnemonic.starts_with("v_cmpx")) return {Sort::narrows};
  if (!operation.mnemonic.starts_with("s_")) return {Sort::obeys};
  MaskChange change{scalar_sort(operation)};
  for (const Touch& touch : operation.touches) {
    Register& named = touch.writes != 0 ? change.saved : change.source;
    named = std::min(named, touch.number);
  }
  return change;
}

void MaskedJumps::add(std::uint32_t step, const MaskChange& change, bool leaves) {
  switch (change.sort) {
    case Sort::other: break;
    case Sort::obeys:
      for (Level& level : std::views::reverse(levels_)) {
        if (level.skipped) break;
        level.skipped = step;
      }
      break;
    case Sort::tests:
      // The compiler has written this jump itself.
      if (!levels_.empty() && !levels_.back().skipped) levels_.back().skipped = UINT32_MAX;
      break;
    case Sort::saves: open(change.saved, false); break;
    case Sort::narrows: open(change.saved, true); break;
    case Sort::restores: restore(change.source, step); break;
    case Sort::sets: level_saved_in(change.source) ? restore(change.source, step) : open(register_count, true); break;
    case Sort::inverts:
      restore(change.source, step);
      open(std::min(change.saved, change.source), true);
      break;
    case Sort::fills: close_from(0, step); break;
  }
  if (leaves) close_from(0, step);
}

Maybe<std::size_t> MaskedJumps::level_saved_in(Register number) const {
  for (std::size_t level = levels_.size(); number != register_count && level-- > 0;) {
    if (levels_[level].saved == number) return level;
  }
  return {};
}

void MaskedJumps::open(Register saved, bool is_narrow) {
  // Nothing nests so deep: the oldest level is one whose end was not recognised.
  if (levels_.size() == limit::nesting) levels_.erase(levels_.begin());
  levels_.push_back({saved, is_narrow});
}

void MaskedJumps::restore(Register source, std::uint32_t step) {
  const auto innermost = std::ranges::find(std::views::reverse(levels_), true, &Level::is_narrow);
  const auto outside = static_cast<std::size_t>(innermost.base() - levels_.begin());
  close_from(level_saved_in(source).value_or(outside == 0 ? levels_.size() : outside - 1), step);
}

void MaskedJumps::close_from(std::size_t level, std::uint32_t step) {
  for (; levels_.size() > level; levels_.pop_back()) {
    const Level& last = levels_.back();
    if (last.is_narrow && last.skipped && *last.skipped < step) jumps.emplace_back(*last.skipped, step);
  }
}

}  // namespace regbudget::tool::isa
