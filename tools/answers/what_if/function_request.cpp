#include "answers/what_if/function_request.hpp"

#include <regbudget/analysis/function_builder.hpp>

#include "answers/what_if/graph_ops.hpp"
#include "support/input_limits.hpp"
#include "support/numbers.hpp"

namespace regbudget::tool {
namespace {

Value read_described_value(ObjectReader& object) {
  Value value{parse_register_kind(object.required<std::string>("kind")), object.required<std::uint32_t>("bits")};
  object.optional("argument", value.argument);
  object.optional("fixed", value.fixed);
  object.optional("alignment", value.alignment);
  object.optional("highest", value.highest);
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

template <class Small>
void read_small(ObjectReader& object, std::string_view key, Maybe<Small>& out) {
  std::uint32_t number = 0;
  if (!object.optional(key, number)) return;
  if (!std::in_range<Small>(number)) refuse("{}: too large", key);
  out = static_cast<Small>(number);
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
  object.optional("in_flight", operand.in_flight);
  object.optional("same_bank", operand.same_bank);
  read_small(object, "same_or_apart", operand.same_or_apart);
  read_small(object, "fixed", operand.fixed);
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

Edge read_successor(const Json& given, BlockId from) {
  Edge edge{from};
  if (!given.is_object()) {
    read_json(given, edge.to.index);
    return edge;
  }
  ObjectReader object{given};
  edge.to.index = object.required<std::uint32_t>("block");
  std::string taker = "both";
  object.optional("taken_by", taker);
  edge.taken_by = parse_name("taken_by", taker, {TakenBy::both, TakenBy::wave, TakenBy::thread});
  object.finish();
  return edge;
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
  return parse_name("kind", text, {sgpr, vgpr, agpr, avgpr});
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
    each_item(object, "successors", "item", [&](const Json& given) { builder.add_edge(read_successor(given, block)); });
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

FunctionRequest read_function_for(ObjectReader& request, const Target& target) {
  FunctionRequest asked = read_function(request);
  const Function& function = asked.liveness.function();
  for (const ValueId id : function.values()) {
    if (function.value(id).kind == RegisterKind::agpr && target.gpu().agpr_file == AgprFile::none)
      refuse_in_function({.code = ErrorCode::unsupported_agprs, .value = id.index});
  }
  return asked;
}

Register read_first_register(ObjectReader& object) {
  return {parse_bank(object.required<std::string>("kind")), object.required<std::uint32_t>("first")};
}

std::vector<Reserved> read_ranges(ObjectReader& request, std::string_view key) {
  std::vector<Reserved> reserved;
  std::size_t registers = 0;
  each_object(request, key, "item", [&](ObjectReader& object) {
    Reserved& kept = reserved.emplace_back(Reserved{read_first_register(object)});
    object.optional("count", kept.count);
    if (kept.count == 0) refuse("count: at least 1");
    registers += kept.count;
    if (registers > limit::reserved_registers) refuse("more than {} registers", limit::reserved_registers);
  });
  return reserved;
}

std::uint32_t read_effort(ObjectReader& request, std::uint32_t effort) {
  request.optional("effort", effort);
  if (effort > limit::effort) refuse("effort: more than {}", limit::effort);
  return effort;
}

Program take_program(FunctionRequest& asked) {
  std::vector<double> frequencies = completed(asked.liveness.function().control_flow(), asked.frequencies);
  if (const Maybe<Error> error = validate(asked.liveness.function(), asked.traits, frequencies))
    refuse_in_function(*error);
  return Program{std::make_shared<const Liveness>(std::move(asked.liveness)), std::move(asked.traits),
                 std::move(frequencies)}
      .with_dependences(asked.dependences);
}

std::uint32_t first_use(const Function& function, InstructionId id) {
  return static_cast<std::uint32_t>(std::ranges::count(function.operands(id), true, &Operand::is_def));
}

}  // namespace regbudget::tool
