#include "formats/isa/spills.hpp"

namespace regbudget::tool::isa {
namespace {

// The first register of that bank among the operands, or `register_count`.
Register first_of_kind(const Operation& operation, RegisterKind kind) {
  const auto found =
      std::ranges::find(operation.touches, kind, [](const Touch& touch) { return kind_of(touch.number); });
  return found == operation.touches.end() ? register_count : found->number;
}

Maybe<SpillKind> mark_in(std::string_view comment) {
  if (contains(comment, "Folded Spill")) return SpillKind::store;
  return contains(comment, "Folded Reload") ? SpillKind::reload : Maybe<SpillKind>{};
}

}  // namespace

SpillFinder::SpillFinder(const KernelFacts& kernel) : kernel_(kernel) {
  proven_[register_count] = true;
  // The calling convention keeps the descriptor of scratch in s[0:3].
  proven_[0] = kernel.has_scratch_buffer.value_or(false);
}

void SpillFinder::add(const Operation& operation, std::string_view comment, std::uint32_t step) {
  const std::string_view mnemonic = operation.mnemonic;
  const auto& operands = operation.operands;
  const auto first = [&](RegisterKind kind) { return first_of_kind(operation, kind); };
  const auto has_fixed_lane = [&] {
    return !operands[2].empty() && is_digit(operands[2].front()) && kernel_.spills_sgprs != false;
  };
  if (mnemonic.starts_with("v_accvgpr_")) {
    if (first(RegisterKind::vgpr) == register_count) return;
    candidates_.push_back({step, contains(mnemonic, "_write") ? SpillKind::agpr_write : SpillKind::agpr_read});
  } else if (mnemonic.starts_with("v_writelane") && has_fixed_lane()) {
    proven_[first(RegisterKind::vgpr)] = true;
    candidates_.push_back({step, SpillKind::lane_write});
  } else if (mnemonic.starts_with("v_readlane") && has_fixed_lane()) {
    candidates_.push_back({step, SpillKind::lane_read, first(RegisterKind::vgpr)});
  } else if (mnemonic == "s_clause") {
    // The compiler marks the clause, and not the instructions in it.
    clause_ = {mark_in(comment), step + 2 + (parse_integer(operands[0]).value_or(0) & 0x3F)};
  } else if (const Maybe<SpillKind> mark = step < clause_.end && clause_.mark ? clause_.mark : mark_in(comment);
             mark && starts_with_any(mnemonic, {"scratch_", "buffer_"})) {
    candidates_.push_back({step, *mark});
  } else if (mnemonic.starts_with("scratch_")) {
    candidates_.push_back({step, SpillKind::scratch});
    has_scratch_instructions_ = true;
  } else if (starts_with_any(mnemonic, {"buffer_load", "buffer_store"}) && kernel_.has_scratch_buffer != false) {
    // A function addresses its frame from s32 or s33.
    if (!kernel_.is_started_by_hardware && is_one_of(operands[3], {"s32", "s33"})) proven_[0] = true;
    candidates_.push_back({step, SpillKind::scratch, first(RegisterKind::sgpr)});
  } else if (constexpr std::uint32_t prologue = 24;
             step < prologue && mnemonic == "s_addc_u32" && operands[0] == operands[1] && operands[2] == "0") {
    // A kernel begins by adding its wave's offset to the descriptor of scratch.
    if (const Register high = first(RegisterKind::sgpr); high % 4 == 1) proven_[high - 1U] = true;
  }
}

void SpillFinder::finish(Code& code) const {
  for (const Candidate& candidate : candidates_) {
    const bool is_buffer = candidate.kind == SpillKind::scratch && candidate.needs != register_count;
    if (proven_[candidate.needs] && (!is_buffer || !has_scratch_instructions_))
      code.steps[candidate.step].listed.spill = candidate.kind;
  }
}

}  // namespace regbudget::tool::isa
