#include "render/what_if/function_json.hpp"

#include "answers/what_if/function_request.hpp"

namespace regbudget::tool {
namespace {

template <class Items, class Write>
Json array_of(const Items& items, Write write) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(write(item));
  return list;
}

template <class Ids>
Json id_array(const Ids& ids) {
  return array_of(ids, [](auto id) { return id.index; });
}

template <class AnyId>
Json id_or_null(const Maybe<AnyId>& id) {
  return id ? Json(id->index) : Json();
}

Json live_parts_array(std::span<const LiveParts> live) {
  return array_of(live, [](const LiveParts& it) { return Json{{"value", it.value.index}, {"parts", it.parts.mask}}; });
}

Json described_peak(const Peak& peak) {
  return {{"kind", name(peak.kind)},
          {"count", peak.count},
          {"instruction", peak.place ? Json(peak.place->instruction.index) : Json()},
          {"values", array_of(peak.values, [](const PeakValue& live) {
             return Json{{"value", live.value.index}, {"registers", live.registers}};
           })}};
}

// The next three write what a request has, and leave out each key that has its default.

Json described_value(const Value& value) {
  Json json{{"kind", name(value.kind)}, {"bits", value.bits}};
  if (value.argument) json["argument"] = true;
  if (value.fixed) json["fixed"] = *value.fixed;
  if (value.alignment != 1) json["alignment"] = value.alignment;
  if (value.highest) json["highest"] = *value.highest;
  return json;
}

Json described_operand(const Function& function, const Operand& operand) {
  Json json{{"value", operand.value.index}};
  if (operand.parts != Parts::halves(0, function.value(operand.value).bits / 16)) json["parts"] = operand.parts.mask;
  if (operand.undef) json["undef"] = true;
  if (operand.early_clobber) json["early_clobber"] = true;
  if (operand.tied_to) json["tied_to"] = *operand.tied_to;
  if (operand.from) json["from"] = operand.from->index;
  if (operand.in_flight) json["in_flight"] = true;
  if (operand.same_bank) json["same_bank"] = true;
  if (operand.same_or_apart) json["same_or_apart"] = *operand.same_or_apart;
  if (operand.fixed) json["fixed"] = *operand.fixed;
  return json.size() == 1 ? json["value"] : json;
}

Json described_instruction(const Program& program, InstructionId id) {
  const Function& function = program.function();
  static const Json usual = [] {
    Json json;
    const InstructionTraits defaults;
    each_trait(defaults, [&](const char* key, auto trait) { json[key] = trait; });
    return json;
  }();
  Json json{{"defs", Json::array()}, {"uses", Json::array()}};
  for (const Operand& operand : function.operands(id))
    json[operand.is_def ? "defs" : "uses"].push_back(described_operand(function, operand));
  if (function.instruction(id).is_phi) json["phi"] = true;
  if (function.instruction(id).is_copy) json["copy"] = true;
  if (!program.after(id).empty()) json["after"] = id_array(program.after(id));
  each_trait(program.traits()[id.index], [&](const char* key, auto trait) {
    if (usual[key] != Json(trait)) json[key] = trait;
  });
  return json;
}

Json described_successor(const Edge& edge) {
  return edge.taken_by == TakenBy::both ? Json(edge.to.index)
                                        : Json{{"block", edge.to.index}, {"taken_by", name(edge.taken_by)}};
}

Json origin_array(const Program& program) {
  return array_of(program.function().instructions(),
                  [&](InstructionId id) { return program.origin(id)->instruction.index; });
}

Json described_program(const Program& program, std::span<const Maybe<double>> frequencies) {
  const Function& function = program.function();
  const auto block_json = [&](BlockId block) {
    return Json{{"successors", array_of(function.control_flow().edges_from(block), described_successor)},
                {"frequency", frequencies[block.index]},
                {"instructions", array_of(function.instructions(block),
                                          [&](InstructionId id) { return described_instruction(program, id); })}};
  };
  return {{"values", array_of(function.values(), [&](ValueId id) { return described_value(function.value(id)); })},
          {"blocks", array_of(function.blocks(), block_json)},
          {"origins", origin_array(program)}};
}

Json register_json(Register place) { return {{"kind", name(place.kind)}, {"first", place.first}}; }
Json copy_json(RemainingCopy copy) { return {{"instruction", copy.instruction.index}, {"use", copy.operand}}; }

Json code_figures_json(const CodeFigures& figures) {
  return {{"total_vgprs", figures.total_vgprs},
          {"sgprs", figures.sgprs},
          {"spills", figures.spills},
          {"waves", figures.waves},
          {"cycles", figures.cycles}};
}

Json machine_place_json(MachinePlace place) {
  Json json{{"kind", name(place.kind)}, {"first", place.first}};
  if (place.kind == PlaceKind::lane) json["lane"] = place.lane;
  return json;
}

Json step_json(const Function& function, const MachineStep& step) {
  if (step.kind == StepKind::move)
    return {{"move", {{"from", machine_place_json(step.from)}, {"to", machine_place_json(step.to)}}}};
  if (step.kind == StepKind::swap)
    return {{"swap", Json::array({machine_place_json(step.from), machine_place_json(step.to)})}};
  const std::span<const MachinePlace> places = step.operands;
  const std::uint32_t defs = first_use(function, step.origin);
  return {{"origin", step.origin.index},
          {"defs", array_of(places.first(defs), machine_place_json)},
          {"uses", array_of(places.subspan(defs), machine_place_json)}};
}

}  // namespace

Json function_json(const LivenessAnswer& answer) {
  const Liveness& liveness = answer.liveness;
  const auto block_json = [&](BlockId block) {
    return Json{{"live_in", live_parts_array(liveness.live_in(block))},
                {"live_out", live_parts_array(liveness.live_out(block))},
                {"loop_depth", liveness.loops().depth(block)}};
  };
  return {{"blocks", array_of(liveness.function().blocks(), block_json)},
          {"pressures",
           array_of(liveness.function().instructions(), [&](InstructionId id) { return liveness.pressure(id); })},
          {"max_pressure", answer.most},
          {"undefined", id_array(answer.undefined)}};
}

Json function_json(const DemandAnswer& answer) {
  Json json = answer.demand;
  json["peak"] = described_peak(answer.peak);
  json["undefined"] = id_array(answer.undefined);
  return json;
}

Json function_json(const AssignmentAnswer& answer) {
  const Assignment& result = answer.assignment;
  return {{"fits", result.fits},
          {"total_vgprs", result.total_vgprs},
          {"vgprs", result.usage.vgprs},
          {"agprs", result.usage.agprs},
          {"sgprs", result.sgprs},
          {"least", result.least},
          {"waves", result.waves},
          {"usage", result.usage},
          {"registers", array_of(result.registers, register_json)},
          {"copies", array_of(result.copies, copy_json)},
          {"on_top", id_array(result.on_top)},
          {"undefined", id_array(answer.undefined)}};
}

Json function_json(const FaultAnswer& answer) {
  Json json{{"fault", nullptr}};
  if (const auto& fault = answer.fault) {
    json["fault"] = {{"code", name(fault->code)},
                     {"value", id_or_null(fault->value)},
                     {"other", id_or_null(fault->other)},
                     {"instruction", id_or_null(fault->instruction)}};
  }
  return json;
}

Json function_json(const RewriteAnswer& answer) {
  const Plan& result = answer.planned.plan;
  const auto move_json = [](const Move& move) {
    return Json{{"value", move.value.index},
                {"copy", move.copy.index},
                {"defs", id_array(move.defs)},
                {"before", move.before.index},
                {"cost", move.cost}};
  };
  Json obstacle = result.obstacle ? described_peak(*result.obstacle) : Json();
  for (std::size_t i = 0; i < result.hindrances.size(); ++i)
    obstacle["values"][i]["hindrance"] = name(result.hindrances[i]);
  Json json = described_program(answer.planned.program, answer.frequencies);
  json.update({{"reached", result.reached},
               {"cost", result.cost},
               {"before", result.before},
               {"after", result.after},
               {"moves", array_of(result.rewrite.moves, move_json)},
               {"obstacle", obstacle}});
  return json;
}

Json function_json(const ScheduleAnswer& answer) {
  Json json{{"order", origin_array(answer.program)}, {"before", answer.before}, {"after", answer.after}};
  json["before"]["cycles"] = answer.cycles_before;
  json["after"]["cycles"] = answer.cycles_after;
  return json;
}

Json function_json(const OptimizeAnswer& answer) {
  const Optimized& result = answer.result;
  const Assignment* const assignment = result.program.assignment();
  Json json = described_program(result.program, answer.frequencies);
  json.update({{"changed", is_gain(result.outcome)},
               {"outcome", name(result.outcome)},
               {"before", code_figures_json(result.before)},
               {"after", code_figures_json(result.after)},
               {"aim", result.aim},
               {"rejected", result.rejected ? code_figures_json(*result.rejected) : Json()},
               {"registers", assignment != nullptr ? array_of(assignment->registers, register_json) : Json()},
               {"copies", array_of(answer.copies, copy_json)}});
  return json;
}

Json function_json(const AllocateAnswer& answer) {
  const MachineCode& code = answer.code;
  Json json{{"fits", code.fits},
            {"obstacle", id_or_null(code.obstacle)},
            {"undefined", id_array(answer.program.liveness().undefined_values())}};
  if (!code.fits) return json;
  const auto block_json = [&](const MachineBlock& block) {
    return Json{{"successors", id_array(block.successors)},
                {"instructions", array_of(block.steps, [&](const MachineStep& step) {
                   return step_json(answer.program.function(), step);
                 })}};
  };
  json.update({{"total_vgprs", code.total_vgprs},
               {"vgprs", code.usage.vgprs},
               {"agprs", code.usage.agprs},
               {"sgprs", code.sgprs},
               {"scratch", code.scratch},
               {"waves", code.waves},
               {"usage", code.usage},
               {"has_spills", code.has_spills},
               {"added",
                {{"moves", code.added.moves},
                 {"scratch_accesses", code.added.scratch_accesses},
                 {"repeats", code.added.repeats}}},
               {"arguments", array_of(code.arguments,
                                      [](const ArgumentPlace& own) {
                                        return Json{{"value", own.value.index},
                                                    {"place", machine_place_json(own.place)}};
                                      })},
               {"blocks", array_of(code.blocks, block_json)}});
  return json;
}

Json function_json(const CodeFaultAnswer& answer) {
  Json json{{"fault", nullptr}};
  if (const auto& fault = answer.fault) {
    json["fault"] = {{"code", name(fault->code)},
                     {"block", fault->block.index},
                     {"step", fault->step},
                     {"value", id_or_null(fault->value)}};
  }
  return json;
}

}  // namespace regbudget::tool
