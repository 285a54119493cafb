#include "answers/what_if/function_request.hpp"

#include <regbudget/analysis/function_builder.hpp>

#include "support/input_limits.hpp"
#include "support/numbers.hpp"

namespace regbudget::tool {
namespace {

Value read_described_value(ObjectReader& object) {
  Value value{parse_register_kind(object.required<std::string>("kind")), object.required<std::uint32_t>("bits")};
  object.optional("argument", value.argument);
  object.optional("fixed", value.fixed);
  return value;
}

void read_operand_parts(ObjectReader& object, Parts& parts) {
  const bool has_mask = object.optional("parts", parts.mask);
  Range<Vgprs> registers;
  if (!object.optional("registers", registers)) return;
  if (has_mask) refuse("give parts or registers, not both");
  if (registers.min > registers.max || registers.max > Vgprs{31})
    refuse("registers: expected 0 <= first <= last <= 31");
  parts = Parts::registers(registers.min.value(), (registers.max - registers.min).value() + 1);
}

Operand read_described_operand(const Json& given, bool is_def) {
  Operand operand{.is_def = is_def};
  if (!given.is_object()) {
    read_json(given, operand.value.index);
    return operand;
  }
  ObjectReader object{given};
  operand.value.index = object.required<std::uint32_t>("value");
  object.optional("undef", operand.undef);
  object.optional("early_clobber", operand.early_clobber);
  object.optional("tied_to", operand.tied_to);
  if (BlockId from; object.optional("from", from.index)) operand.from = from;
  read_operand_parts(object, operand.parts);
  object.finish();
  return operand;
}

void add_described_instruction(ObjectReader& object, FunctionBuilder& builder) {
  std::vector<Operand> operands;
  each_item(object, "defs", "item",
            [&](const Json& given) { operands.push_back(read_described_operand(given, true)); });
  const std::size_t defs = operands.size();
  each_item(object, "uses", "item",
            [&](const Json& given) { operands.push_back(read_described_operand(given, false)); });
  bool is_phi = false;
  bool is_copy = false;
  object.optional("phi", is_phi);
  object.optional("copy", is_copy);
  if (is_copy) {
    if (is_phi || defs != 1 || operands.size() != 2) refuse("a copy has one definition and one use, and is no phi");
    builder.add_copy(operands[0], operands[1]);
  } else if (is_phi) {
    builder.add_phi(operands);
  } else {
    builder.add_instruction(operands);
  }
}

// `above` is what comes before the instruction in its block.
void read_dependences(ObjectReader& instruction, Region above, std::vector<Dependence>& dependences) {
  std::vector<std::uint32_t> after;
  instruction.optional("after", after);
  for (const std::uint32_t number : after) {
    if (!above.contains({number})) refuse("after: {} is no earlier instruction of this block", number);
    dependences.push_back({{number}, above.last});
  }
}

}  // namespace

RegisterKind parse_register_kind(std::string_view text) {
  using enum RegisterKind;
  for (const RegisterKind kind : {sgpr, vgpr, agpr, avgpr}) {
    if (text == name(kind)) return kind;
  }
  refuse("kind: '{}' is none of sgpr, vgpr, agpr and avgpr", text);
}

RegisterKind parse_bank(std::string_view text) {
  const RegisterKind kind = parse_register_kind(text);
  if (kind == RegisterKind::avgpr) refuse("kind: a register is an sgpr, a vgpr or an agpr");
  return kind;
}

void refuse_in_function(const Error& error) {
  std::string place;
  for (const auto& [noun, index] :
       {std::pair{"block", error.block}, {"instruction", error.instruction}, {"value", error.value}}) {
    if (index) place += fmt::format("{} {}: ", noun, *index);
  }
  refuse("{}{}", place, describe(error.code));
}

FunctionRequest read_function(ObjectReader& request) {
  FunctionBuilder builder;
  FunctionRequest function;
  if (!each_object(request, "values", "value",
                   [&](ObjectReader& value) { builder.add_value(read_described_value(value)); }))
    refuse("missing key 'values'");
  each_object(request, "blocks", "block", [&](ObjectReader& object) {
    const BlockId block = builder.add_block();
    if (block.index >= limit::blocks) refuse("more than {} blocks", limit::blocks);
    std::vector<std::uint32_t> successors;
    object.optional("successors", successors);
    for (const std::uint32_t to : successors) builder.add_edge({block, {to}});
    object.optional("frequency", function.frequencies.emplace_back());
    const InstructionId top{size_of(function.traits)};
    each_object(object, "instructions", "item", [&](ObjectReader& instruction) {
      if (function.traits.size() >= limit::instructions) refuse("more than {} instructions", limit::instructions);
      add_described_instruction(instruction, builder);
      read_dependences(instruction, {top, {size_of(function.traits)}}, function.dependences);
      each_trait(function.traits.emplace_back(),
                 [&](std::string_view key, auto& trait) { instruction.optional(key, trait); });
    });
  });
  if (function.frequencies.empty()) refuse("a function needs 'blocks', with at least one");
  function.liveness = require_in_function(analyze(require_in_function(builder.build())));
  return function;
}

std::uint32_t first_use(const Function& function, InstructionId id) {
  return static_cast<std::uint32_t>(std::ranges::count(function.operands(id), true, &Operand::is_def));
}

}  // namespace regbudget::tool
