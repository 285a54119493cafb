// A call goes to an address in two SGPRs, which the code makes by adding a distance to what s_getpc gave. One pass in
// the order of the text follows such addresses through copies and lanes. A call to anything else is indirect.
#include "formats/isa/calls.hpp"

#include <algorithm>

namespace regbudget::tool::isa {
namespace {

Register register_of_operand(const Operation& operation, std::uint8_t operand) {
  const auto found = std::ranges::find(operation.touches, operand, &Touch::operand);
  return found == operation.touches.end() ? register_count : found->number;
}

std::string_view final_operand(std::string_view code) { return trim(code.substr(code.rfind(',') + 1)); }

// The low 32 bits of "-16", "0xffffff54" or "lit(0x0)", with their sign.
std::int64_t literal_distance(std::string_view text) {
  if (contains(text, "(")) text = after(text, "(");
  const bool is_negative = consume(text, "-");
  const int base = consume(text, "0x") ? 16 : 10;
  const std::int64_t value = static_cast<std::int32_t>(take_number<std::uint64_t>(text, base).value_or(0));
  return is_negative ? -value : value;
}

// "rates@rel32@lo+4" gives "rates".
std::string_view symbol_before_at(std::string_view operand) {
  return consume(operand, "\"") ? before_any(operand, "\"") : before_any(operand, "@");
}

}  // namespace

std::uint32_t CallFinder::held_by(const Operation& operation, std::uint8_t operand) const {
  const Register number = register_of_operand(operation, operand);
  return number < first_vgpr ? holds_[number] : none;
}

std::uint32_t CallFinder::add(const Operation& operation, const Statement& statement) {
  const Control control = operation.family.control;
  if (!has_code_) begins_with_wait_ = operation.mnemonic.starts_with("s_wait");
  has_code_ = true;
  ends_program_ = ends_program_ || control == Control::end;
  const std::uint32_t callee = control == Control::call ? callee_of(operation, statement) : none;
  if (control == Control::set_pc) {
    sets_pc_ = true;
    if (const std::uint32_t held = held_by(operation, 0); held != none) formed_[held].target.is_jumped_to = true;
  }
  const std::uint32_t result = result_of(operation, statement);
  if (formed_.empty()) return callee;
  for (const Touch& touch : operation.touches) {
    if (touch.writes != 0 && touch.number < first_vgpr) holds_[touch.number] = none;
  }
  const Register number = result == none ? register_count : register_of_operand(operation, 0);
  if (number < first_vgpr) holds_[number] = result;
  return callee;
}

std::uint32_t CallFinder::result_of(const Operation& operation, const Statement& statement) {
  const std::string_view mnemonic = operation.mnemonic;
  if (operation.family.control == Control::get_pc) {
    const Maybe<std::uint64_t> address = statement.address();
    formed_.push_back({.origin = address ? *address + 4 : address});
    return size_of(formed_) - 1;
  }
  const bool is_copy = mnemonic.starts_with("s_mov_b");
  if (is_copy && contains(statement.code, "@abs") && !contains(statement.code, "@hi")) {
    add_distance(formed_.emplace_back(), statement);
    return size_of(formed_) - 1;
  }
  if (formed_.empty()) return none;
  if (starts_with_any(mnemonic, {"v_writelane", "v_readlane"})) return through_lane(operation);
  const std::uint32_t held = mnemonic.starts_with("s_") ? held_by(operation, 1) : none;
  if (held == none || is_copy) return held;
  if (mnemonic.starts_with("s_load")) return formed_[held].is_slot ? held : none;
  if (!starts_with_any(mnemonic, {"s_add", "s_sub"}) || formed_[held].has_distance) return none;
  add_distance(formed_[held], statement);
  return held;
}

std::uint32_t CallFinder::through_lane(const Operation& operation) {
  if (operation.mnemonic.starts_with("v_writelane")) {
    lanes_[{register_of_operand(operation, 0), operation.operands[2]}] = held_by(operation, 1);
    return none;
  }
  const auto found = lanes_.find({register_of_operand(operation, 1), operation.operands[2]});
  return found == lanes_.end() ? none : found->second;
}

void CallFinder::add_distance(Formed& formed, const Statement& statement) {
  const std::string_view operand = final_operand(statement.code);
  formed.has_distance = true;
  if (contains(operand, "@")) {
    formed.target.name = symbol_before_at(operand);
    formed.is_slot = contains(operand, "@gotpcrel");
  } else if (const Maybe<std::uint64_t> address = statement.address(); address && formed.origin) {
    formed.literal = *address + 4;
    // Until the linker has filled it in, the distance is 0.
    if (const std::int64_t distance = literal_distance(operand); distance != 0)
      formed.target.address = *formed.origin + static_cast<std::uint64_t>(distance);
  }
}

std::uint32_t CallFinder::callee_of(const Operation& operation, const Statement& statement) {
  if (!operation.mnemonic.starts_with("s_call")) return held_by(operation, 1);
  CallTarget& target = formed_.emplace_back().target;
  const std::string_view operand = final_operand(statement.code);
  const Maybe<std::uint64_t> address = statement.address();
  if (const Maybe<std::int32_t> words = evaluate(operand, {}, 0); address && words) {
    target.address = *address + 4 + static_cast<std::uint64_t>(4 * std::int64_t{static_cast<std::int16_t>(*words)});
  } else {
    target.name = operand;
  }
  return size_of(formed_) - 1;
}

// "000000000000003c:  R_AMDGPU_REL32_LO  rates+0x4"
void CallFinder::add_relocation(const Statement& statement) {
  std::string_view digits = statement.label;
  const Maybe<std::uint64_t> place = take_number<std::uint64_t>(digits, 16);
  // The scheduler may set a few such sequences into each other.
  const std::span recent = std::span{formed_}.last(std::min<std::size_t>(formed_.size(), 16));
  const auto formed = std::ranges::find(recent, place, &Formed::literal);
  if (!place || formed == recent.end()) return;
  std::string_view symbol = before_any(statement.rest(), "+");
  formed->is_slot = contains(statement.word, "GOTPCREL");
  // A local function goes by its section, which is either its own or the common one.
  if (symbol == ".text") {
    const auto addend = static_cast<std::uint64_t>(literal_distance(after(statement.rest(), "+")));
    formed->target.address = addend - (*place - *formed->origin);
    formed->target.is_in_first_section = true;
  } else {
    consume(symbol, ".text.");
    formed->target.name = symbol;
  }
}

void CallFinder::finish(Code& code) const {
  CallSites& sites = code.legend.calls;
  for (const Formed& formed : formed_) sites.targets.push_back(formed.target);
  for (const Step& step : code.steps) {
    if (step.control != Control::call) continue;
    code.legend.has_calls = true;
    (step.callee == none ? sites.has_indirect_call : sites.targets[step.callee].is_called) = true;
  }
}

}  // namespace regbudget::tool::isa
