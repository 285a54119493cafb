#include "formats/mir/vector_function.hpp"

#include <map>
#include <regbudget/analysis/function_builder.hpp>

#include "formats/mir/registers.hpp"

namespace regbudget::tool::mir {
namespace {

class VectorFunctionBuilder {
 public:
  explicit VectorFunctionBuilder(const Function& function) : function_(&function) {
    for (const ValueId id : function.values()) builder_.add_value(function.value(id));
    for (const Edge& edge : function.control_flow().edges()) builder_.add_edge(edge);
  }

  void add_arguments(std::string_view body) {
    for (int blocks = 0; !body.empty() && blocks < 2;) {
      std::string_view line = trim(before_any(take_line(body), ";"));
      if (line.starts_with("bb.")) ++blocks;
      if (!consume(line, "liveins:")) continue;
      for (line = after(line, "$"); !line.empty(); line = after(line, "$")) {
        for (const Register unit : parse_vector_name(before_any(line, ",: \t"))) fixed_value(unit, true);
      }
    }
  }

  // `listed` is empty to leave the physical registers out.
  Function build(std::span<const ListedInstruction> listed) {
    for (const BlockId block : function_->blocks()) {
      builder_.add_block();
      for (const InstructionId id : function_->instructions(block))
        add_instruction(id, listed.empty() ? "" : listed[id.index].text);
    }
    return *builder_.build();
  }

 private:
  ValueId fixed_value(Register unit, bool is_argument) {
    const auto [entry, is_new] = fixed_.try_emplace({unit.kind, unit.first});
    if (is_new) entry->second = builder_.add_value({.kind = unit.kind, .argument = is_argument, .fixed = unit.first});
    return entry->second;
  }

  void add_instruction(InstructionId id, std::string_view line) {
    std::vector<Operand> operands;
    for (const Operand& operand : function_->operands(id)) {
      if (function_->value(operand.value).kind != RegisterKind::sgpr) operands.push_back(operand);
    }
    bool is_copy = function_->instruction(id).is_copy;
    if (contains_any(line, {"$vgpr", "$agpr"})) is_copy = add_physical(line, operands);
    if (function_->instruction(id).is_phi && std::ranges::any_of(operands, &Operand::is_def)) {
      builder_.add_phi(operands);
    } else if (function_->instruction(id).is_phi) {
      // A scalar phi keeps its id, and its place among the phis.
      builder_.add_phi({def(builder_.add_value({RegisterKind::sgpr}))});
    } else if (is_copy && operands.size() == 2 && operands[0].is_def != operands[1].is_def) {
      if (operands[1].is_def) std::swap(operands[0], operands[1]);
      builder_.add_copy(operands[0], operands[1]);
    } else {
      builder_.add_instruction(operands);
    }
  }

  // Returns true for a plain copy.
  bool add_physical(std::string_view line, std::vector<Operand>& operands) {
    InstructionText text;
    parse_instruction(line, text);
    for (const OperandText& operand : text.operands) {
      if (operand.sort != OperandText::Sort::physical_register) continue;
      for (const Register unit : parse_vector_name(operand.name)) {
        operands.push_back({fixed_value(unit, false), operand.is_def, operand.undef && !operand.is_def,
                            operand.early_clobber && operand.is_def});
      }
    }
    return text.is_plain_copy();
  }

  const Function* function_;
  FunctionBuilder builder_;
  std::map<std::pair<RegisterKind, std::uint32_t>, ValueId> fixed_;
};

}  // namespace

Function vector_function(const FunctionText& text, const Legend& legend, const Function& function, bool with_physical) {
  VectorFunctionBuilder builder{function};
  if (!with_physical) return builder.build({});
  builder.add_arguments(text.body);
  return builder.build(legend.instructions);
}

}  // namespace regbudget::tool::mir
