#include "formats/isa/spills.hpp"

#include "support/text.hpp"

namespace regbudget::tool::isa {
namespace {

constexpr std::uint32_t lanes_of_vgpr = 64;

// The first register of that bank among the operands, or `register_count`.
Register first_of_kind(const Operation& operation, RegisterKind kind) {
  const auto found =
      std::ranges::find(operation.touches, kind, [](const Touch& touch) { return kind_of(touch.number); });
  return found == operation.touches.end() ? register_count : found->number;
}

// A store of flat or scratch has its address first, and any other access has its data first.
void describe_access(std::span<const Touch> touches, ListedInstruction& listed) {
  const std::string opcode = lowered(listed.opcode);
  const int data = contains(opcode, "_store") && !opcode.starts_with("buffer_") ? 1 : 0;
  for (const Touch& touch : touches) {
    if (touch.number < first_vgpr) continue;
    if (touch.operand == data) ++listed.moved_registers;
    listed.is_indexed = listed.is_indexed || touch.operand != data;
  }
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

void SpillFinder::push(std::uint32_t step, SpillKind kind, Register needs) {
  candidates_.push_back({{step, none, is_whole_wave_}, kind, needs});
}

void SpillFinder::add(const Operation& operation, std::string_view comment, std::uint32_t step) {
  const std::string_view mnemonic = operation.mnemonic;
  const auto& operands = operation.operands;
  follow_private_pointers(operation, step);
  if (mnemonic.starts_with("v_accvgpr_mov")) {
    push(step, SpillKind::agpr_move);
  } else if (mnemonic.starts_with("v_accvgpr_")) {
    if (first_of_kind(operation, RegisterKind::vgpr) != register_count)
      push(step, contains(mnemonic, "_write") ? SpillKind::agpr_write : SpillKind::agpr_read);
  } else if (starts_with_any(mnemonic, {"v_writelane", "v_readlane"})) {
    add_lane(operation, step);
  } else if (starts_with_any(mnemonic, {"scratch_", "buffer_"})) {
    add_memory(operation, comment, step);
  } else if (mnemonic == "s_clause") {
    // The compiler marks the clause, and not the instructions in it.
    clause_ = {mark_in(comment), step + 2 + (parse_integer(operands[0]).value_or(0) & 0x3F)};
  } else if (operands[0].starts_with("exec") || starts_with_any(mnemonic, {"s_or_saveexec", "s_xor_saveexec"})) {
    is_whole_wave_ = operands[1] == "-1";
  } else if (constexpr std::uint32_t prologue = 24;
             step < prologue && mnemonic == "s_addc_u32" && operands[0] == operands[1] && operands[2] == "0") {
    // A kernel begins by adding its wave's offset to the descriptor of scratch.
    if (const Register high = first_of_kind(operation, RegisterKind::sgpr); high % 4 == 1) proven_[high - 1U] = true;
  }
}

void SpillFinder::add_lane(const Operation& operation, std::uint32_t step) {
  const MaybeNumber number = parse_integer(operation.operands[2]);
  if (!number || *number >= lanes_of_vgpr || kernel_.spills_sgprs == false) return;
  const bool is_write = operation.mnemonic.starts_with("v_writelane");
  if (is_write && first_of_kind(operation, RegisterKind::sgpr) == register_count &&
      !starts_with_any(operation.operands[1], {"vcc", "exec"})) {
    return;
  }
  const std::uint32_t lane = (first_of_kind(operation, RegisterKind::vgpr) * lanes_of_vgpr) + *number;
  (is_write ? written_lanes_ : read_lanes_).insert(lane);
  (is_write ? written_in_any_ : read_in_any_)[*number] = true;
  candidates_.push_back({{step, lane}, is_write ? SpillKind::lane_write : SpillKind::lane_read});
}

void SpillFinder::add_memory(const Operation& operation, std::string_view comment, std::uint32_t step) {
  const std::string_view mnemonic = operation.mnemonic;
  if (const Maybe<SpillKind> mark = step < clause_.end && clause_.mark ? clause_.mark : mark_in(comment)) {
    push(step, *mark);
  } else if (mnemonic.starts_with("scratch_")) {
    push(step, SpillKind::scratch);
    has_scratch_instructions_ = true;
  } else if (starts_with_any(mnemonic, {"buffer_load", "buffer_store"}) && kernel_.has_scratch_buffer != false) {
    // A function addresses its frame from s32 or s33.
    if (!kernel_.is_started_by_hardware && is_one_of(operation.operands[3], {"s32", "s33"})) proven_[0] = true;
    push(step, SpillKind::scratch, first_of_kind(operation, RegisterKind::sgpr));
  }
}

// A private variable that is volatile, or whose address is taken, is reached by flat instructions.
void SpillFinder::follow_private_pointers(const Operation& operation, std::uint32_t step) {
  const std::string_view mnemonic = operation.mnemonic;
  const bool names_base = std::ranges::any_of(operation.operands, [](std::string_view operand) {
    return operand.starts_with("src_") && starts_with_any(operand, {"src_private_base", "src_flat_scratch_base"});
  });
  has_private_pointers_ = has_private_pointers_ || names_base;
  if (!has_private_pointers_) return;
  const auto is_pointer = [&](const Touch& touch) { return touch.reads != 0 && private_pointers_[touch.number]; };
  if (starts_with_any(mnemonic, {"flat_load", "flat_store"})) {
    const int address = mnemonic.starts_with("flat_load") ? 1 : 0;
    const auto is_address = [&](const Touch& touch) { return touch.operand == address && is_pointer(touch); };
    if (std::ranges::any_of(operation.touches, is_address)) push(step, SpillKind::scratch);
  }
  const bool passes_on = contains_any(mnemonic, {"_mov_", "_add", "_cndmask", "_cselect"}) &&
                         (names_base || std::ranges::any_of(operation.touches, is_pointer));
  for (const Touch& touch : operation.touches) {
    if (touch.writes != 0) private_pointers_[touch.number] = passes_on && touch.operand == 0;
  }
}

bool SpillFinder::counts(const Candidate& candidate) const {
  if (const std::uint32_t lane = candidate.transfer.lane; lane != none) {
    const bool is_write = candidate.kind == SpillKind::lane_write;
    if ((is_write ? read_lanes_ : written_lanes_).contains(lane)) return true;
    // A VGPR that holds spilled SGPRs may itself be spilled, and come back in another.
    return kernel_.spills_sgprs == true && (is_write ? read_in_any_ : written_in_any_)[lane % lanes_of_vgpr];
  }
  const bool is_buffer = candidate.kind == SpillKind::scratch && candidate.needs != register_count;
  return proven_[candidate.needs] && (!is_buffer || !has_scratch_instructions_);
}

void SpillFinder::finish(Code& code) const {
  std::vector<Transfer> transfers;
  for (const Candidate& candidate : candidates_) {
    if (!counts(candidate)) continue;
    ListedInstruction& listed = code.steps[candidate.transfer.step].listed;
    listed.spill = candidate.kind;
    if (candidate.kind <= SpillKind::scratch) describe_access(code.touches_of(candidate.transfer.step), listed);
    transfers.push_back(candidate.transfer);
  }
  if (code.legend.calls.returns) mark_saves(code, transfers);
}

}  // namespace regbudget::tool::isa
