#include "commands/answers.hpp"

#include <array>

#include "arguments.hpp"
#include "bad_input.hpp"
#include "commands/graph_answers.hpp"
#include "input_limits.hpp"
#include "readers/json.hpp"

namespace regbudget::tool {
namespace {

Target read_target(ObjectReader& request) {
  Mode mode;
  if (std::string rules; request.optional("rules", rules)) mode.rules = parse_rules(rules);
  if (request.optional("wave_size", mode.wave_size)) mode.wave_size = parse_wave_size(std::to_string(mode.wave_size));
  request.optional("cu_mode", mode.cu_mode);
  request.optional("dynamic_vgpr_block", mode.dynamic_vgpr_block);
  return choose_target(request.required<std::string>("target"), mode);
}

Pressure read_pressure(ObjectReader& request, std::string_view key, const Target& target) {
  const auto pressure = request.required<Pressure>(key);
  require_valid(validate(target, pressure));
  return pressure;
}

Json answer_target(ObjectReader& request) { return read_target(request); }

Json answer_limits(ObjectReader& request) {
  const Target target = read_target(request);
  const auto waves = request.required<Waves>("waves");
  require_valid(validate(target, waves));
  return limits(target, waves);
}

Json answer_occupancy(ObjectReader& request) {
  const Target target = read_target(request);
  Usage usage;
  const bool has_workgroup = detail::read_usage(request, usage);
  require_valid(validate(target, usage));
  return occupancy_answer(target, usage, has_workgroup);
}

Json answer_budget(ObjectReader& request) {
  const Target target = read_target(request);
  Attributes attributes;
  request.optional("attributes", attributes);
  Json result = budget_answer(target, attributes);
  // Names go back as they were spelled, and one that no rule reads shows up here, since it may be a typo.
  const Notes notes = budget(target, attributes).notes;
  result["ignored"].clear();
  request.visit("attributes", [&](const Json& given) {
    for (const auto& member : given.items()) {
      const Maybe<Attribute> attribute = find_attribute(member.key());
      if (!attribute || notes.ignored(*attribute)) result["ignored"].push_back(member.key());
    }
  });
  return result;
}

Json answer_compare(ObjectReader& request) {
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
  return {{"less", less(target, allowed, a, b, max_waves)}, {"order", int{first > second} - int{first < second}}};
}

Json answer_fit(ObjectReader& request) {
  Attributes attributes;
  const bool has_attributes = request.optional("attributes", attributes);
  const Target target = with_attributes(read_target(request), attributes);
  Maybe<Waves> waves;
  if (request.optional("waves", waves)) {
    if (has_attributes) refuse("give attributes or waves, not both");
    require_valid(validate(target, *waves));
  }
  const Excess over = excess(target, waves ? budget(target, *waves) : budget(target, attributes),
                             read_pressure(request, "pressure", target));
  Json helps;
  for (const RegisterKind kind : {RegisterKind::sgpr, RegisterKind::vgpr, RegisterKind::agpr}) {
    helps[name(kind)] = over.saving_helps(kind);
  }
  return {{"fits", over.fits()}, {"vectors_fit", over.vectors_fit()}, {"excess", over}, {"saving_helps", helps}};
}

Json answer_nops(ObjectReader& request) {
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
  Json (*answer)(ObjectReader&);
};

constexpr std::array operations{
    Operation{"target", answer_target},
    Operation{"limits", answer_limits},
    Operation{"occupancy", answer_occupancy},
    Operation{"budget", answer_budget},
    Operation{"compare", answer_compare},
    Operation{"fit", answer_fit},
    Operation{"nops", answer_nops},
    Operation{"frequencies", answer_frequencies},
    Operation{"place_spills", answer_place_spills},
};

}  // namespace

Json answer(const Json& request) {
  ObjectReader reader{request};
  const auto op = reader.required<std::string>("op");
  for (const Operation& operation : operations) {
    if (operation.name != op) continue;
    Json result = operation.answer(reader);
    reader.finish();
    return result;
  }
  refuse("unknown op '{}'", op);
}

Json occupancy_answer(const Target& target, const Usage& usage, bool with_residency) {
  Json result = occupancy(target, usage);
  result["limited_by"] = limited_by(target, usage);
  result["next"] = next_wave(target, usage);
  result["headroom"] = headroom(target, usage);
  if (with_residency) {
    result["resident"] = residency(target, usage);
    result["resident"]["next"] = next_workgroup(target, usage);
  }
  return result;
}

Json budget_answer(const Target& target, const Attributes& attributes) {
  Json result = budget(target, attributes);
  result["next_launch_bound"] = nullptr;
  if (const Maybe<Budget> lifted = next_launch_bound(target, attributes)) {
    result["next_launch_bound"] = {{"workgroup", lifted->workgroup}, {"total_vgprs", lifted->total_vgprs}};
  }
  return result;
}

}  // namespace regbudget::tool
