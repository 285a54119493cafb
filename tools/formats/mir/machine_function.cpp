#include "formats/mir/machine_function.hpp"

#include <unordered_map>
#include <utility>

#include "formats/mir/instruction.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool::mir {
namespace {

// Calls `visit` with the text of each entry of `registers:`, in either of YAML's styles.
template <class Visit>
void each_listed_register(std::string_view list, Visit visit) {
  if (contains(list, "{")) {
    for (take_until(list, '{'); !list.empty();) visit(take_until(list, '{'));
  }
  for (list = after(list, "- "); !list.empty(); list = after(list, "- ")) visit(list.substr(0, list.find("- ")));
}

std::string_view field_in(std::string_view entry, std::string_view key) {
  std::string_view value = trim(before_any(after(entry, key), ",}\n"));
  if (consume(value, "'") || consume(value, "\"")) value = before_any(value, "'\"");
  return value;
}

class BodyParser {
 public:
  BodyParser(const FunctionText& text, MachineFunction& function, std::vector<MachineOperand>& operands)
      : text_(&text), function_(&function), operands_(&operands) {}

  // Returns the largest number of a register that a debug instruction names.
  std::uint32_t parse() {
    std::uint32_t number = text_->body_line;
    try {
      for (std::string_view rest = text_->body; !rest.empty();) add_line(take_line(rest), ++number);
      if (in_bundle_) refuse("the last bundle lacks its '}}'");
    } catch (const BadInput& error) {
      throw LineError{number, error.what()};
    }
    take_listed_classes();
    std::uint32_t largest = 0;
    for (const std::uint32_t at : debug_operands_) {
      MachineOperand& operand = (*operands_)[at];
      operand.value = slot(operand.name);
      largest = std::max(largest, leading_number(operand.name).value_or(0));
    }
    return largest;
  }

 private:
  void add_line(std::string_view whole, std::uint32_t number) {
    using Sort = BodyLine::Sort;
    std::vector<BodyLine>& lines = function_->lines;
    const std::string_view text = trim(whole);
    const bool is_other = text.empty() || text.front() == ';' || text.front() == '#' || text.starts_with("liveins:");
    if (is_other && !lines.empty() && lines.back().sort == Sort::other) {
      lines.back().whole = through(lines.back().whole, whole);
      return;
    }
    if (lines.size() == limit::operands) refuse("more than {} lines in one function", limit::operands);
    BodyLine& line = lines.emplace_back(BodyLine{whole, text, number, Sort::other, in_bundle_});
    if (is_other) return;
    if (text.size() > limit::listing_line) refuse("the line is longer than {} MiB", limit::listing_line / limit::mib);
    if (consume(line.text, "bb.")) {
      if (in_bundle_) refuse("the bundle above lacks its '}}'");
      line.sort = Sort::block;
      if (++blocks_ > limit::blocks) refuse("more than {} blocks", limit::blocks);
    } else if (blocks_ == 0) {
      refuse("expected a block such as 'bb.0:'");
    } else if (consume(line.text, "successors:")) {
      line.sort = Sort::successors;
    } else if (text.front() == '}') {
      if (!std::exchange(in_bundle_, false)) refuse("'}}' closes no bundle");
      line.sort = Sort::bundle_end;
    } else {
      line.sort = Sort::instruction;
      add_instruction(line);
    }
  }

  void add_instruction(BodyLine& line) {
    parse_instruction(line, *operands_);
    if (line.opens_bundle && std::exchange(in_bundle_, true)) refuse("bundles do not nest");
    if (line.starts_instruction() && ++instructions_ > limit::instructions)
      refuse("more than {} instructions", limit::instructions);
    if (operands_->size() > limit::operands) refuse("more than {} operands in one function", limit::operands);
    for (std::uint32_t at = line.first_operand; at < operands_->size(); ++at) {
      MachineOperand& operand = (*operands_)[at];
      if (!operand.is_virtual()) continue;
      line.is_code() ? name_value(operand, line.number) : debug_operands_.push_back(at);
    }
  }

  void name_value(MachineOperand& operand, std::uint32_t line) {
    std::vector<VirtualRegister>& values = function_->values;
    std::uint32_t& index = slot(operand.name);
    if (index == none) {
      index = size_of(values);
      values.push_back({operand.name, {}, line});
    }
    if (!operand.register_class.empty()) values[index].register_class = operand.register_class;
    operand.value = index;
  }

  std::uint32_t& slot(std::string_view name) {
    // A longer number could overflow, and would be too large for the list anyway.
    std::size_t number = name.empty() || name.size() > 9 ? SIZE_MAX : 0;
    for (const char c : name)
      number = is_digit(c) && number != SIZE_MAX ? (10 * number) + static_cast<std::size_t>(c - '0') : SIZE_MAX;
    if (number > text_->body.size()) return named_.try_emplace(name, none).first->second;
    if (number >= numbered_.size()) numbered_.resize(std::max(number + 1, 2 * numbered_.size()), none);
    return numbered_[number];
  }

  // llc writes each class inline too, and most entries of the list are unused.
  void take_listed_classes() {
    std::vector<VirtualRegister>& values = function_->values;
    if (std::ranges::none_of(values, [](const VirtualRegister& value) { return value.register_class.empty(); })) return;
    each_listed_register(text_->registers, [&](std::string_view entry) {
      const std::uint32_t index = slot(field_in(entry, "id:"));
      if (index != none && values[index].register_class.empty())
        values[index].register_class = field_in(entry, "class:");
    });
  }

  const FunctionText* text_;
  MachineFunction* function_;
  std::vector<MachineOperand>* operands_;
  // The index of each value, by its number or else by its name.
  std::vector<std::uint32_t> numbered_;
  std::unordered_map<std::string_view, std::uint32_t> named_;
  std::vector<std::uint32_t> debug_operands_;
  std::size_t blocks_ = 0;
  std::size_t instructions_ = 0;
  bool in_bundle_ = false;
};

std::string spelled(const MachineOperand& operand) {
  std::string text = operand.is_def && !operand.leads ? "def " : "";
  if (operand.implicit) text = operand.is_def ? "implicit-def " : "implicit ";
  for (const auto& [word, flag] : register_flags) {
    if (operand.*flag) text.append(word) += ' ';
  }
  text.append(operand.is_virtual() ? "%" : "$").append(operand.name);
  if (!operand.subregister.empty()) text.append(".").append(operand.subregister);
  if (!operand.register_class.empty()) text.append(":").append(operand.register_class);
  if (operand.has_suffix) text.append(operand.whole.substr(operand.whole.find('(')));
  return text;
}

}  // namespace

MachineFunction::MachineFunction(const FunctionText& text, std::string_view line_end)
    : text_(&text), line_end_(line_end) {
  // About what llc's output has, so that the lists seldom move.
  const std::size_t size = std::min(text.body.size(), 16 * limit::mib);
  lines.reserve(size / 40);
  operands_.reserve(size / 12);
  values.reserve(size / 80);
  largest_in_debug_ = BodyParser{text, *this, operands_}.parse();
}

bool MachineFunction::is_plain_copy(const BodyLine& line) const {
  if (line.opcode != "COPY" || line.opens_bundle) return false;
  std::span<const MachineOperand> own = operands(line);
  while (!own.empty() && own.back().sort == MachineOperand::Sort::annotation) own = own.first(own.size() - 1);
  return own.size() == 2 || (own.size() == 3 && own[2].whole == "implicit $exec");
}

std::uint64_t MachineFunction::unused_number() const {
  std::uint32_t largest = largest_in_debug_;
  const auto note = [&](std::string_view name) { largest = std::max(largest, leading_number(name).value_or(0)); };
  for (const VirtualRegister& value : values) note(value.name);
  each_listed_register(text_->registers, [&](std::string_view entry) {
    note(trim((consume(entry, " id:") ? entry : after(entry, "id:")).substr(0, 20)));
  });
  return std::uint64_t{largest} + 1;
}

BodyLine MachineFunction::duplicate(const BodyLine& line) {
  BodyLine copy = line;
  copy.first_operand = size_of(operands_);
  for (std::uint32_t i = 0; i < line.operand_count; ++i) operands_.push_back(operands_[line.first_operand + i]);
  return copy;
}

std::string MachineFunction::printed(const BodyLine& line) const {
  std::vector<Edit> edits;
  for (const MachineOperand& operand : operands(line)) {
    if (operand.state == MachineOperand::State::as_written) continue;
    edits.push_back({operand.whole, operand.state == MachineOperand::State::changed ? spelled(operand) : ""});
  }
  return apply_edits(line.whole, std::move(edits));
}

std::vector<Edit> MachineFunction::print() const {
  std::vector<Edit> edits = header_edits;
  if (lines.empty()) return edits;
  std::string body;
  for (const BodyLine& line : lines) body.append(&line == lines.data() ? "" : line_end_).append(printed(line));
  // The body's last line end, if it has one, stays in the file.
  std::string_view old = text_->body;
  if (old.ends_with('\n')) old.remove_suffix(old.ends_with("\r\n") ? 2 : 1);
  edits.push_back({old, std::move(body)});
  return edits;
}

}  // namespace regbudget::tool::mir
