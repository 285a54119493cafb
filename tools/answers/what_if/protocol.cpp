#include "answers/what_if/protocol.hpp"

#include <array>
#include <regbudget/alignment.hpp>

#include "answers/what_if/function_request.hpp"
#include "answers/what_if/graph_ops.hpp"
#include "formats/json.hpp"
#include "support/input_limits.hpp"
#include "support/typed_values.hpp"

namespace regbudget::tool {
namespace {

TargetChoice read_choice(ObjectReader& request) {
  TargetChoice choice = read_target_choice(request);
  if (!request.visit("target", [](const Json&) {})) refuse("missing key 'target'");
  return choice;
}

Target read_target(ObjectReader& request) { return read_choice(request).target(); }

Pressure read_pressure(ObjectReader& request, std::string_view key, const Target& target) {
  const auto pressure = request.required<Pressure>(key);
  require_valid(validate(target, pressure));
  return pressure;
}

QueryAnswer answer_target(ObjectReader& request) {
  const TargetChoice choice = read_choice(request);
  return TargetAnswer{choice.target(), find_card(choice.id)};
}

QueryAnswer answer_limits(ObjectReader& request) {
  const Target target = read_target(request);
  const auto waves = request.required<Waves>("waves");
  require_valid(validate(target, waves));
  return limits(target, waves);
}

QueryAnswer answer_occupancy(ObjectReader& request) {
  OccupancyRequest asked;
  asked.gpu = read_choice(request);
  each_field(asked.launch, [&](std::string_view key, auto& field, auto /*help*/) { request.optional(key, field); });
  return answer(asked);
}

QueryAnswer answer_budget(ObjectReader& request) {
  BudgetRequest asked;
  asked.gpu = read_choice(request);
  request.visit("attributes", [&](const Json& given) {
    read_json(given, asked.attributes);
    for (const auto& member : given.items()) asked.spellings.push_back(member.key());
  });
  return answer(asked);
}

QueryAnswer answer_compare(ObjectReader& request) {
  Attributes attributes;
  request.optional("attributes", attributes);
  const Target target = with_attributes(read_target(request), attributes);
  const Budget allowed = budget(target, attributes);
  const Pressure a = read_pressure(request, "a", target);
  const Pressure b = read_pressure(request, "b", target);
  Waves max_waves = no_wave_cap;
  request.optional("max_waves", max_waves);
  const Rank first = rank(target, allowed, a, max_waves);
  const Rank second = rank(target, allowed, b, max_waves);
  return CompareAnswer{less(target, allowed, a, b, max_waves), int{first > second} - int{first < second}};
}

QueryAnswer answer_fit(ObjectReader& request) {
  const auto [target, allowed] = read_allowance(request);
  const Pressure pressure = read_pressure(request, "pressure", target);
  return FitAnswer{excess(target, allowed, pressure), forecast(target, allowed, pressure)};
}

QueryAnswer answer_nops(ObjectReader& request) {
  WaitStates hazard;
  WaitStates padding;
  request.optional("hazard", hazard);
  request.optional("padding", padding);
  const Nops result = nops(read_target(request), hazard, padding);
  if (result.wait_states.value() > limit::wait_states) refuse("more than {} wait states", limit::wait_states);
  return result;
}

QueryAnswer answer_alignment(ObjectReader& request) {
  const Target target = read_target(request);
  const RegisterKind kind = parse_register_kind(request.required<std::string>("kind"));
  return AlignmentAnswer{alignment(target, kind, request.required<std::uint32_t>("count"))};
}

QueryAnswer answer_encode_descriptor(ObjectReader& request) {
  const Target target = read_target(request);
  return require_value(encode_descriptor(target, request.required<Usage>("usage")));
}

QueryAnswer answer_decode_descriptor(ObjectReader& request) {
  const Target target = read_target(request);
  DescriptorFields fields;
  request.optional("vgpr_field", fields.vgpr_field);
  request.optional("sgpr_field", fields.sgpr_field);
  request.optional("accum_field", fields.accum_field);
  require_valid(validate(fields));
  return decode_descriptor(target, fields);
}

QueryAnswer answer_directives(ObjectReader& request) {
  const Target target = read_target(request);
  SpecialSgprs used{.vcc = true, .flat_scratch = true};
  request.optional("vcc", used.vcc);
  request.optional("flat_scratch", used.flat_scratch);
  return require_value(directives(target, request.required<Usage>("usage"), used));
}

template <auto Answer>
QueryAnswer answered_by(ObjectReader& request) {
  return Answer(request);
}

struct Operation {
  std::string_view name;
  QueryAnswer (*answer)(ObjectReader&);
};

constexpr std::array operations{
    Operation{"target", answer_target},
    Operation{"limits", answer_limits},
    Operation{"occupancy", answer_occupancy},
    Operation{"budget", answer_budget},
    Operation{"compare", answer_compare},
    Operation{"fit", answer_fit},
    Operation{"nops", answer_nops},
    Operation{"frequencies", answered_by<answer_frequencies>},
    Operation{"place_spills", answered_by<answer_place_spills>},
    Operation{"liveness", answered_by<answer_liveness>},
    Operation{"pressure", answered_by<answer_demand>},
    Operation{"assign", answered_by<answer_assignment>},
    Operation{"check_assignment", answered_by<answer_check_assignment>},
    Operation{"plan", answered_by<answer_rewrite>},
    Operation{"schedule", answered_by<answer_schedule>},
    Operation{"optimize", answered_by<answer_optimize>},
    Operation{"allocate", answered_by<answer_allocate>},
    Operation{"check_allocation", answered_by<answer_check_allocation>},
    Operation{"alignment", answer_alignment},
    Operation{"encode_descriptor", answer_encode_descriptor},
    Operation{"decode_descriptor", answer_decode_descriptor},
    Operation{"directives", answer_directives},
};

}  // namespace

TargetChoice read_target_choice(ObjectReader& request) {
  TargetChoice choice;
  if (std::string rules; request.optional("rules", rules)) choice.rules = parse_rules(rules);
  if (request.optional("wave_size", choice.wave_size))
    choice.wave_size = parse_wave_size(std::to_string(choice.wave_size));
  request.optional("cu_mode", choice.cu_mode);
  request.optional("trap_handler", choice.trap_handler);
  request.optional("dynamic_vgpr_block", choice.dynamic_vgpr_block);
  request.visit("target", [&](const Json& given) {
    // The driver's gfx_target_version may come as the number that it is.
    read_json(given.is_number_unsigned() ? Json(given.dump()) : given, choice.id);
  });
  return choice;
}

Allowance read_allowance(ObjectReader& request) {
  Attributes attributes;
  const bool has_attributes = request.optional("attributes", attributes);
  const Target target = with_attributes(read_target(request), attributes);
  Maybe<Waves> waves;
  if (request.optional("waves", waves)) {
    if (has_attributes) refuse("give attributes or waves, not both");
    require_valid(validate(target, *waves));
  }
  return {target, waves ? budget(target, *waves) : budget(target, attributes)};
}

QueryAnswer answer_query(const Json& request) {
  ObjectReader reader{request};
  const auto op = reader.required<std::string>("op");
  for (const Operation& operation : operations) {
    if (operation.name != op) continue;
    QueryAnswer result = operation.answer(reader);
    reader.finish();
    return result;
  }
  refuse("unknown op '{}'", op);
}

}  // namespace regbudget::tool
