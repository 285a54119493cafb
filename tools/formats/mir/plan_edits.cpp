#include "formats/mir/plan_edits.hpp"

#include <set>

namespace regbudget::tool::mir {
namespace {

std::uint64_t largest_after(std::string_view text, std::string_view marker) {
  std::uint32_t largest = 0;
  for (text = after(text, marker); !text.empty(); text = after(text, marker))
    largest = std::max(largest, leading_number(trim(text.substr(0, 20))).value_or(0));
  return largest;
}

class PlanEditor {
 public:
  PlanEditor(const PlannedFunction& planned, std::string_view line_end, std::vector<Edit>& edits)
      : text_(planned.text),
        legend_(planned.legend),
        rewrite_(planned.rewrite),
        line_end_(line_end),
        edits_(&edits),
        names_(value_names(planned)) {
    const Function& first = *planned.function;
    const Rewrite& rewrite = *planned.rewrite;
    for (const Move& move : rewrite.moves) {
      for (const InstructionId def : move.defs) {
        for (const Operand& operand : first.operands(def)) disturbed_.insert(bare_name(operand.value));
      }
    }
    std::vector<bool> kept(first.instructions().size());
    for (const Origin& origin : rewrite.origins)
      kept[origin.instruction.index] = kept[origin.instruction.index] || !origin.is_copy;
    for (const Move& move : rewrite.moves) {
      if (!kept[move.defs.front().index]) removed_.insert(bare_name(move.value));
    }
  }

  void edit(const BodyLine& line) {
    if (line.sort != BodyLine::Sort::instruction) return;
    const bool analysed =
        current_.index < legend_->instructions.size() && legend_->instructions[current_.index].line == line.number;
    if (!analysed) {
      edit_operands(line.instruction, {}, *edits_);
      return;
    }
    const std::string_view start = line.indent.substr(0, 0);
    bool kept = false;
    for (; next_.index < rewrite_->origins.size() && rewrite_->origins[next_.index].position == current_;
         ++next_.index) {
      if (rewrite_->origins[next_.index].is_copy) {
        edits_->push_back({start, fmt::format("{}{}{}", line.indent, copy_text(), line_end_)});
      } else {
        kept = true;
        edit_operands(line.instruction,
                      line.instruction.opens_bundle ? std::span<const Operand>{} : rewrite_->function.operands(next_),
                      *edits_);
      }
    }
    if (!kept) {
      edits_->push_back({through(line.indent, line.text),
                         fmt::format("{}; {} is recomputed where it is used", line.indent, result_name(line))});
    }
    ++current_.index;
  }

 private:
  [[nodiscard]] std::string_view bare_name(ValueId value) const {
    return std::string_view{legend_->values[value.index].name}.substr(1);
  }

  static std::string result_name(const BodyLine& line) {
    return fmt::format("%{}", line.instruction.operands.front().name);
  }

  [[nodiscard]] std::string copy_text() const {
    const InstructionId original = rewrite_->origins[next_.index].instruction;
    InstructionText text;
    parse_instruction(legend_->instructions[original.index].text, text);
    std::vector<Edit> edits;
    edit_operands(text, rewrite_->function.operands(next_), edits);
    // A debug number must name one instruction.
    if (!text.debug_number.empty()) edits.push_back({text.debug_number, ""});
    return apply_edits(legend_->instructions[original.index].text, std::move(edits));
  }

  // `operands` has the new value of each virtual register of `text`, or is empty to keep them.
  void edit_operands(const InstructionText& text, std::span<const Operand> operands, std::vector<Edit>& edits) const {
    for (const OperandText& operand : text.operands) {
      if (operand.sort != OperandText::Sort::virtual_register) continue;
      const std::string_view through_subregister{
          operand.name.data() - 1, end_of(operand.subregister.empty() ? operand.name : operand.subregister)};
      const std::string_view whole =
          through(through_subregister, operand.register_class.empty() ? through_subregister : operand.register_class);
      // A last use may no longer be the last.
      if (!operand.killed.empty() && disturbed_.contains(operand.name))
        edits.push_back({{operand.killed.data(), operand.killed.size() + 1}, ""});
      if (text.is_debug() && removed_.contains(operand.name))
        edits.push_back({{start_of(whole), type_end(whole)}, "$noreg"});
      if (operands.empty()) continue;
      const std::uint32_t value = operands.front().value.index;
      operands = operands.subspan(1);
      if (value < legend_->values.size()) continue;
      const Move& move = rewrite_->moves[value - legend_->values.size()];
      const std::string_view register_class = operand.is_def ? legend_->values[move.value.index].register_class : "";
      edits.push_back({whole, fmt::format("{}{}{}{}{}", names_[value], operand.subregister.empty() ? "" : ".",
                                          operand.subregister, operand.is_def ? ":" : "", register_class)});
    }
  }

  // Past the "(p4)" that may follow a register.
  [[nodiscard]] const char* type_end(std::string_view name) const {
    const std::string_view rest{end_of(name), end_of(text_->body)};
    return rest.starts_with('(') ? rest.data() + rest.find(')') + 1 : end_of(name);
  }

  const FunctionText* text_;
  const Legend* legend_;
  const Rewrite* rewrite_;
  std::string_view line_end_;
  std::vector<Edit>* edits_;
  std::vector<std::string> names_;
  std::set<std::string_view> disturbed_;
  std::set<std::string_view> removed_;
  // In the first function, and in the rewritten one.
  InstructionId current_;
  InstructionId next_;
};

}  // namespace

std::vector<std::string> value_names(const PlannedFunction& planned) {
  const Rewrite& rewrite = *planned.rewrite;
  std::vector<std::string> names;
  names.reserve(rewrite.function.values().size());
  for (const ListedValue& value : planned.legend->values) names.emplace_back(value.name);
  if (rewrite.moves.empty()) return names;
  std::uint64_t number =
      std::max(largest_after(planned.text->body, "%"), largest_after(planned.text->registers, "id:"));
  while (names.size() < rewrite.function.values().size()) names.push_back(fmt::format("%{}", ++number));
  return names;
}

void add_plan_edits(const PlannedFunction& planned, std::string_view line_end, std::vector<Edit>& edits) {
  if (planned.rewrite->moves.empty()) return;
  PlanEditor editor{planned, line_end, edits};
  BodyReader{*planned.text}.each_line([&](const BodyLine& line) { editor.edit(line); });
}

}  // namespace regbudget::tool::mir
