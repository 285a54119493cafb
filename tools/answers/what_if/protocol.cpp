#include "answers/what_if/protocol.hpp"

#include <array>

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
  Attributes attributes;
  const bool has_attributes = request.optional("attributes", attributes);
  const Target target = with_attributes(read_target(request), attributes);
  Maybe<Waves> waves;
  if (request.optional("waves", waves)) {
    if (has_attributes) refuse("give attributes or waves, not both");
    require_valid(validate(target, *waves));
  }
  const Budget allowed = waves ? budget(target, *waves) : budget(target, attributes);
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
    Operation{"frequencies", [](ObjectReader& request) -> QueryAnswer { return answer_frequencies(request); }},
    Operation{"place_spills", [](ObjectReader& request) -> QueryAnswer { return answer_place_spills(request); }},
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
