#include "formats/isa/branches.hpp"

#include <utility>

namespace regbudget::tool::isa {
namespace {

std::string_view last_operand(std::string_view code) { return code.substr(code.find_last_of(", \t") + 1); }

// A distance counts from the next instruction.
std::uint64_t address_at(std::uint64_t address, std::int64_t distance) {
  return address + 4 + static_cast<std::uint64_t>(distance);
}

bool is_register(const Operation& operation, std::uint8_t operand) {
  return std::ranges::find(operation.touches, operand, &Touch::operand) != operation.touches.end();
}

// The low 32 bits of an operand that llvm-objdump printed: "-4", "0x1c", "lit(0x8)" or "lit64(0x8)".
Maybe<std::int32_t> dumped_number(std::string_view code, std::uint8_t operand) {
  std::string_view rest = code.substr(leading_name(code).size());
  for (; operand > 0; --operand) take_until(rest, ',');
  rest = trim(take_until(rest, ','));
  if (rest.starts_with("lit")) rest = before_any(after(rest, "("), ")");
  if (!consume(rest, "0x")) return evaluate(rest, {}, 0);
  const Maybe<std::uint64_t> number = take_number<std::uint64_t>(rest, 16);
  return number ? static_cast<std::int32_t>(*number) : Maybe<std::int32_t>{};
}

}  // namespace

void Branches::add(const Operation& operation, const Statement& statement, std::uint32_t step) {
  const Control control = operation.family.control;
  if (control == Control::branch || control == Control::jump || operation.mnemonic.starts_with("s_call")) {
    Destination destination{last_operand(statement.code)};
    // llvm-objdump may print the name of a label that it does not list, so the distance comes from the encoding.
    std::string_view encoding = statement.encoding();
    if (const auto address = statement.address(); address && !encoding.empty()) {
      const auto words = static_cast<std::int16_t>(take_number(encoding, 16).value_or(0));
      // A branch to itself waits for the linker.
      if (words != -1 || parse_integer(destination.label))
        destination.address = address_at(*address, 4 * std::int64_t{words});
    }
    branches_.emplace_back(step, destination);
  } else if (control == Control::get_pc && !operation.touches.empty()) {
    far_ = {step, operation.touches.front().number, statement.address()};
  } else if (control == Control::set_pc) {
    add_set_pc(operation, statement, step);
  } else if (far_.step != none && !far_.is_formed && !operation.touches.empty()) {
    if (!far_.destination)
      far_.address ? add_dumped_distance(operation, statement.code) : add_named_distance(operation, statement.code);
    far_.is_formed = far_.destination && operation.touches.front().number == far_.low;
    if (far_.is_formed) taken_.emplace_back(step, *far_.destination);
  }
}

void Branches::add_named_distance(const Operation& operation, std::string_view code) {
  if (!operation.mnemonic.starts_with("s_add")) return;
  // Generators such as Tensile first put the distance of a label into a register.
  for (const std::uint8_t operand : std::to_array<std::uint8_t>({1, 2})) {
    const std::string_view word = operation.operands[operand];
    if (!word.empty() && !is_digit(word.front()) && !is_register(operation, operand))
      far_.destination = Destination{.label = word, .may_leave = contains(code, "@")};
  }
}

void Branches::add_dumped_distance(const Operation& operation, std::string_view code) {
  const std::string_view mnemonic = operation.mnemonic;
  if (!starts_with_any(mnemonic, {"s_add_", "s_sub_", "s_abs_", "s_mov_b32"})) return;
  const Register result = operation.touches.front().number;
  const bool subtracts = mnemonic.starts_with("s_sub_");
  const auto with_sign = [&](std::int32_t number) { return subtracts ? -std::int64_t{number} : number; };
  if (result == far_.low && is_register(operation, 1)) {
    if (!is_register(operation, 2)) {
      // Until the linker has filled it in, the distance to another function is 0.
      const std::int64_t bytes = with_sign(dumped_number(code, 2).value_or(0));
      far_.destination =
          Destination{.address = bytes == 0 ? UINT64_MAX : address_at(*far_.address, bytes), .may_leave = true};
    } else if (std::ranges::count(operation.touches, far_.holder, &Touch::number) != 0) {
      const std::int64_t bytes = far_.is_absolute ? far_.distance : with_sign(far_.distance);
      far_.destination = Destination{.address = address_at(*far_.address, bytes)};
    }
  } else if (mnemonic.starts_with("s_abs_") && result == far_.holder) {
    far_.is_absolute = true;
  } else if (const Maybe<std::int32_t> first = dumped_number(code, 1); first && !is_register(operation, 2)) {
    far_.holder = result;
    far_.distance = static_cast<std::int32_t>(*first + with_sign(dumped_number(code, 2).value_or(0)));
  } else if (result == far_.holder) {
    far_.holder = register_count;
  }
}

void Branches::add_set_pc(const Operation& operation, const Statement& statement, std::uint32_t step) {
  constexpr std::uint32_t longest_sequence = 12;
  constexpr Register return_address = 30;
  const Register source = operation.touches.empty() ? register_count : operation.touches.front().number;
  if (operation.mnemonic.starts_with("s_add_pc") && operation.touches.empty()) {
    // The far jump of gfx125x is one instruction of up to three words.
    Destination destination{operation.operands[0]};
    if (const auto address = statement.address()) {
      const std::int64_t literal = 4 * std::ranges::count(statement.encoding(), ' ');
      destination.address = address_at(*address, literal + dumped_number(statement.code, 0).value_or(0));
    }
    branches_.emplace_back(step, destination);
  } else if (far_.step != none && far_.destination && source == far_.low && step - far_.step <= longest_sequence) {
    branches_.emplace_back(step, *far_.destination);
    // A far jump's target is no subroutine.
    if (std::exchange(far_.is_formed, false)) taken_.pop_back();
    far_.step = none;
  } else if (!can_return_ || source != return_address) {
    branches_.emplace_back(step, Destination{});
  }
}

std::uint32_t Branches::target_of(const Destination& destination, std::uint32_t step) const {
  if (destination.address) {
    const auto found = std::ranges::lower_bound(addresses_, std::pair{*destination.address, 0U});
    return found != addresses_.end() && found->first == *destination.address ? found->second : none;
  }
  std::string_view label = destination.label;
  if (label.empty()) return none;
  // "1b" is the last label 1 before here, and "1f" the next.
  const char direction = is_digit(label.front()) ? label.back() : '\0';
  if (direction != '\0') label.remove_suffix(1);
  const auto found = labels_.find(label);
  if (found == labels_.end()) return none;
  const std::vector<std::uint32_t>& steps = found->second;
  const auto later = std::ranges::upper_bound(steps, step);
  if (direction == 'b') return later == steps.begin() ? none : *std::prev(later);
  if (direction == 'f') return later == steps.end() ? none : *later;
  return direction == '\0' ? steps.front() : none;
}

void Branches::finish(Code& code) const {
  // A call to the function's first instruction is a recursion, which the graph of calls follows.
  const auto as_subroutine = [](std::uint32_t target) { return target <= 1 ? none : target; };
  for (const auto& [index, destination] : taken_)
    code.steps[index].address_taken = as_subroutine(target_of(destination, index));
  for (const auto& [index, destination] : branches_) {
    Step& step = code.steps[index];
    step.target = target_of(destination, index);
    if (step.control == Control::call) step.target = as_subroutine(step.target);
    if (step.target != none || step.control == Control::call) continue;
    if (destination.may_leave) {
      code.legend.has_calls = true;
    } else if (destination.label.empty()) {
      step.is_indirect = true;
    } else {
      code.legend.doubts.push_back(
          {step.listed.line, "the branch names no label of the function, so what is live at its target is left out"});
    }
  }
}

}  // namespace regbudget::tool::isa
