#include "formats/mir/assignment_edits.hpp"

#include <fmt/ranges.h>

#include <set>
#include <unordered_map>

#include "formats/mir/registers.hpp"

namespace regbudget::tool::mir {
namespace {

// A copy may have gone, or two values may share a register, so `killed` and `dead` are left for llc to find again. A
// physical definition has no other parts to discard, so it is never `undef`.
std::string kept_flags(const OperandText& operand, bool is_before_opcode) {
  std::string flags;
  if (operand.implicit) {
    flags = operand.is_def ? "implicit-def " : "implicit ";
  } else if (operand.is_def && !is_before_opcode) {
    flags = "def ";
  }
  if (operand.undef && !operand.is_def) flags += "undef ";
  if (operand.early_clobber) flags += "early-clobber ";
  return flags;
}

class AssignmentEditor {
 public:
  AssignmentEditor(const PlacedFunction& placed, std::string_view line_end)
      : placed_(&placed), function_(&placed.liveness->function()), line_end_(line_end) {
    for (std::uint32_t index = 0; index < placed.legend->values.size(); ++index) {
      if (function_->value({index}).kind != RegisterKind::sgpr)
        vectors_[std::string_view{placed.legend->values[index].name}.substr(1)] = {index};
    }
  }

  std::vector<Edit> edit() && {
    forget_virtual_live_ins();
    BlockId block;
    BodyReader{*placed_->text}.each_line([&](const BodyLine& line) {
      if (line.sort == BodyLine::Sort::block) list_live_ins(line, {block.index++});
      if (line.sort == BodyLine::Sort::instruction) edit_instruction(line.instruction);
    });
    return std::move(edits_);
  }

 private:
  // llc refuses a virtual register whose only class stood in an operand that is now physical.
  void forget_virtual_live_ins() {
    for (std::string_view rest = after(placed_->text->live_ins, "%"); !rest.empty(); rest = after(rest, "%")) {
      const std::string_view name = before_any(rest, "'\"");
      if (vectors_.contains(name)) edits_.push_back({{start_of(name) - 1, end_of(name)}, ""});
    }
  }

  void list_live_ins(const BodyLine& header, BlockId block) {
    std::set<std::pair<RegisterKind, std::uint32_t>> units;
    for (const LiveParts& live : placed_->liveness->live_in(block)) {
      // The first block lists its arguments already.
      if (block == BlockId{} && function_->value(live.value).argument) continue;
      const Register place = placed_->registers[live.value.index];
      for (std::uint32_t i = 0; i < 32; ++i) {
        if ((live.parts.mask & Parts::registers(i).mask) != 0) units.emplace(place.kind, place.first + i);
      }
    }
    if (units.empty()) return;
    std::vector<std::string> names;
    names.reserve(units.size());
    for (const auto& [kind, number] : units) names.push_back(vector_name({kind, number}, Parts::registers(0)));
    edits_.push_back({header.text.substr(header.text.size()),
                      fmt::format("{}{}  liveins: {}", line_end_, header.indent, fmt::join(names, ", "))});
  }

  void edit_instruction(const InstructionText& text) {
    for (const OperandText& operand : text.operands) {
      const std::string name = physical_name(operand);
      if (!name.empty())
        edits_.push_back({operand.whole, kept_flags(operand, start_of(operand.whole) < start_of(text.opcode)) + name});
    }
  }

  // Empty for what is no vector register.
  [[nodiscard]] std::string physical_name(const OperandText& operand) const {
    if (operand.sort == OperandText::Sort::physical_register && is_vector_name(operand.name))
      return fmt::format("${}", operand.name);
    const auto found = vectors_.find(operand.name);
    if (operand.sort != OperandText::Sort::virtual_register || found == vectors_.end()) return "";
    const Parts parts = operand.subregister.empty() ? Parts::halves(0, function_->value(found->second).bits / 16)
                                                    : parse_subregister(operand.subregister);
    return vector_name(placed_->registers[found->second.index], parts);
  }

  const PlacedFunction* placed_;
  const Function* function_;
  std::string_view line_end_;
  std::unordered_map<std::string_view, ValueId> vectors_;
  std::vector<Edit> edits_;
};

}  // namespace

Maybe<Obstacle> find_unnameable(const PlacedFunction& placed) {
  const Function& function = placed.liveness->function();
  for (const InstructionId id : function.instructions()) {
    for (const Operand& operand : function.operands(id)) {
      if (function.value(operand.value).fixed) continue;
      const ListedValue& value = placed.legend->values[operand.value.index];
      const Register place = placed.registers[operand.value.index];
      if (class_allows(value.register_class, place) && !vector_name(place, operand.parts).empty()) continue;
      return Obstacle{
          "register_class",
          fmt::format("{} of class {} may not have the register that it got", value.name, value.register_class),
          placed.legend->instructions[id.index].line};
    }
  }
  return {};
}

bool copies_to_agprs_indirectly(const PlacedFunction& placed) {
  const Function& function = placed.liveness->function();
  const auto is_in = [&](const Operand& operand, RegisterKind kind) {
    return placed.registers[operand.value.index].kind == kind;
  };
  const auto name = [&](const Operand& operand) {
    return vector_name(placed.registers[operand.value.index], operand.parts);
  };
  return std::ranges::any_of(function.instructions(), [&](InstructionId id) {
    if (placed.legend->instructions[id.index].opcode != "COPY") return false;
    const std::span<const Operand> operands = function.operands(id);
    if (std::ranges::none_of(operands,
                             [&](const Operand& one) { return one.is_def && is_in(one, RegisterKind::agpr); }))
      return false;
    return !function.instruction(id).is_copy ||
           (is_in(operands[1], RegisterKind::agpr) && name(operands[0]) != name(operands[1]));
  });
}

std::vector<Edit> assignment_edits(const PlacedFunction& placed, std::string_view line_end) {
  return AssignmentEditor{placed, line_end}.edit();
}

}  // namespace regbudget::tool::mir
