#include "formats/isa/branches.hpp"

namespace regbudget::tool::isa {
namespace {

std::string_view last_operand(std::string_view code) { return code.substr(code.find_last_of(", \t") + 1); }

// A distance counts from the next instruction.
std::uint64_t address_at(std::uint64_t address, std::int64_t distance) {
  return address + 4 + static_cast<std::uint64_t>(distance);
}

}  // namespace

void Branches::add(const Operation& operation, const Statement& statement, std::uint32_t step) {
  const Control control = operation.family.control;
  if (control == Control::branch || control == Control::jump) {
    Destination destination{last_operand(statement.code)};
    const Maybe<std::int32_t> words = evaluate(destination.label, {}, 0);
    if (const auto address = statement.address(); address && words)
      destination.address = address_at(*address, 4 * std::int64_t{static_cast<std::int16_t>(*words)});
    branches_.emplace_back(step, destination);
  } else if (control == Control::get_pc && !operation.touches.empty()) {
    far_ = {step, operation.touches.front().number, statement.address()};
  } else if (control == Control::set_pc) {
    add_set_pc(operation, step);
  } else if (far_.step != none && !far_.destination && operation.mnemonic.starts_with("s_add")) {
    add_distance(operation, statement.code);
  }
}

void Branches::add_distance(const Operation& operation, std::string_view code) {
  const auto is_register = [&](std::uint8_t operand) {
    return std::ranges::find(operation.touches, operand, &Touch::operand) != operation.touches.end();
  };
  // Generators such as Tensile first put the distance of a label into a register.
  for (const std::uint8_t operand : std::to_array<std::uint8_t>({1, 2})) {
    const std::string_view word = operation.operands[operand];
    if (!far_.address && !word.empty() && !is_digit(word.front()) && !is_register(operand))
      far_.destination = Destination{.label = word, .may_leave = contains(code, "@")};
  }
  if (!far_.address || !is_register(1) || is_register(2) || operation.touches.front().number != far_.low) return;
  // Until the linker has filled it in, the distance to another function is 0.
  const std::int32_t bytes = evaluate(last_operand(code), {}, 0).value_or(0);
  far_.destination =
      Destination{.address = bytes == 0 ? UINT64_MAX : address_at(*far_.address, bytes), .may_leave = true};
}

void Branches::add_set_pc(const Operation& operation, std::uint32_t step) {
  constexpr std::uint32_t longest_sequence = 12;
  constexpr Register return_address = 30;
  const Register source = operation.touches.empty() ? register_count : operation.touches.front().number;
  if (far_.destination && source == far_.low && step - far_.step <= longest_sequence) {
    branches_.emplace_back(step, *far_.destination);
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
  for (const auto& [index, destination] : branches_) {
    Step& step = code.steps[index];
    step.target = target_of(destination, index);
    if (step.target != none) continue;
    if (destination.may_leave) {
      code.legend.has_calls = true;
    } else {
      code.legend.doubts.push_back(
          {step.listed.line, std::string{destination.label.empty() ? "the branch is indirect"
                                                                   : "the branch names no label of the function"} +
                                 ", so what is live at its target is left out"});
    }
  }
}

}  // namespace regbudget::tool::isa
