#include "render/json.hpp"

#include "render/listings/listings.hpp"

namespace regbudget::tool {
namespace {

Json place_json(const NamedPlace& place) {
  Json json;
  json["block"] = place.block;
  json["line"] = place.line;
  json["loop_header"] = place.loop_header;
  json["loop_depth"] = place.loop_depth;
  json["opcode"] = place.opcode;
  json["source"] = text_or_null(place.source);
  json["source_is_near"] = place.is_near;
  return json;
}

Json places_json(const std::vector<NamedPlace>& places) {
  Json list = Json::array();
  for (const NamedPlace& place : places) list.push_back(place_json(place));
  return list;
}

void add_hindrance(Maybe<Hindrance> hindrance, Json& entry) {
  if (hindrance) entry["kept_by"] = {{"code", name(*hindrance)}, {"message", describe(*hindrance)}};
}

Json line_json(const SourceLine& line) { return {{"file", line.file}, {"line", line.line}, {"text", line.text}}; }

Json loop_json(const Maybe<NamedLoop>& loop) {
  if (!loop) return nullptr;
  return {{"header", loop->header}, {"depth", loop->depth}, {"source", text_or_null(loop->source)}};
}

Json counts_json(const SpillCounts& counts) {
  Json json;
  for (const SpillKind kind : spill_kinds) json[name(kind)] = counts[static_cast<std::size_t>(kind)];
  return json;
}

Json with_lines(Json json, const std::vector<SourceLine>& lines) {
  json["source_lines"] = Json::array();
  for (const SourceLine& line : lines) json["source_lines"].push_back(line_json(line));
  return json;
}

Json groups_json(const std::vector<ValueGroup>& groups) {
  Json list = Json::array();
  for (const ValueGroup& group : groups) {
    Json& entry = list.emplace_back(with_lines(place_json(group.def), group.lines));
    entry["registers"] = group.registers;
    entry["single_def"] = group.single_def;
    entry["values"] = group.names;
    entry["variables"] = group.variables;
    if (group.role) entry["role"] = name(*group.role);
    add_hindrance(group.kept_by, entry);
  }
  return list;
}

Json peak_json(const NamedPeak& peak) {
  Json json = peak.place ? place_json(*peak.place) : Json{{"block", nullptr}, {"line", nullptr}};
  json["kind"] = name(peak.kind);
  json["count"] = peak.count;
  json["single_def"] = peak.single_def;
  json["multi_def"] = peak.multi_def;
  json["padding"] = peak.padding;
  json["groups"] = groups_json(peak.groups);
  json["values"] = Json::array();
  for (const NamedValue& value : peak.values) {
    Json& entry = json["values"].emplace_back();
    entry["name"] = value.name;
    entry["variable"] = text_or_null(value.variable);
    entry["class"] = value.register_class;
    entry["parts"] = fmt::format("0x{:x}", value.parts.mask);
    entry["registers"] = value.registers;
    entry["single_def"] = value.single_def;
    entry["defs"] = places_json(value.defs);
    entry["uses"] = places_json(value.uses);
    add_hindrance(value.kept_by, entry);
  }
  return json;
}

Json expected_json(const Expected& likely) {
  return {{"total_vgprs", likely.total_vgprs}, {"agprs", likely.usage.agprs}, {"waves", likely.waves}};
}

Json heading_json(const FunctionHeading& heading, const char* demand_key) {
  Json json;
  json["name"] = heading.name;
  json["demangled"] = demangled(heading.name);
  json["target"] = heading.target.name();
  json["budget"] = heading.budget;
  json[demand_key] = heading.demand;
  if (!heading.knows_outcome) json[demand_key]["outcome"] = nullptr;
  json["advice"] = WordedAdvice{&heading.target, heading.advice};
  json["stage"] = heading.stage == Stage::mir ? "mir" : "final";
  json["origin"] = text_or_null(heading.origin);
  json["before_scheduler"] = heading.is_unscheduled;
  json["waves"] = heading.waves();
  json["allocated"] = nullptr;
  if (const auto& counts = heading.allocated)
    json["allocated"] = {{"total_vgprs", counts->total_vgprs}, {"agprs", counts->agprs}, {"sgprs", counts->sgprs}};
  json["expected"] = heading.expected ? expected_json(*heading.expected) : Json();
  json["callees"] = heading.calls.names;
  json["set_by"] = heading.calls.set_by ? Json(heading.calls.set_by->name) : Json();
  json["has_source"] = heading.has_source;
  json["approximate"] = !heading.doubts.empty();
  json["doubts"] = Json::array();
  for (const Doubt& doubt : heading.doubts) json["doubts"].push_back({{"line", doubt.line}, {"message", doubt.reason}});
  return json;
}

void write_function(const FunctionPeaks& function, JsonStream& out) {
  Json json = heading_json(function.heading, "demand");
  for (const PeakFinding& finding : function.findings) {
    Json& entry = json["peaks"].emplace_back(peak_json(finding.peak));
    entry["place_count"] = finding.place_count;
    for (const Role role : roles) entry["roles"][name(role)] = finding.split[role];
    entry["addresses_before_loop"] = finding.split.addresses_before_loop;
    entry["remedy"] = finding.to_reduce ? Json(usual_remedy(*finding.to_reduce)) : Json();
    if (finding.places) entry["places"] = places_json(*finding.places);
  }
  json["hot_loop"] = loop_json(function.hot_loop);
  json["idle"] = groups_json(function.idle);
  out.members(json);
}

void write_function(const FunctionSpills& function, JsonStream& out) {
  Json json = heading_json(function.heading, "demand");
  json["counts"] = counts_json(function.counts);
  json["spills"] = json["groups"] = Json::array();
  for (const Spill& spill : function.spills) {
    json["spills"].emplace_back(place_json(spill.place))["kind"] = name(spill.kind);
  }
  for (const SpillGroup& group : function.groups) {
    Json& entry =
        json["groups"].emplace_back(Json{{"loop", loop_json(group.loop)}, {"counts", counts_json(group.counts)}});
    for (const SpillSite& site : group.sites)
      entry["sites"].emplace_back(with_lines(place_json(site.first), site.lines))["counts"] = counts_json(site.counts);
  }
  out.members(json);
}

void write_function(const FunctionPressure& function, JsonStream& out) {
  Json json = heading_json(function.heading, "demand");
  json["blocks"] = Json::array();
  for (const BlockPressure& block : function.blocks) {
    Json& entry = json["blocks"].emplace_back(block.demand);
    entry["block"] = block.number;
    entry["loop_depth"] = block.loop_depth;
  }
  if (function.source_lines) json["source_lines"] = Json::array();
  for (const LinePressure& line : function.source_lines.value_or({})) {
    json["source_lines"]
        .emplace_back(line_json(line.source))
        .update({{"instructions", line.instructions},
                 {"total_vgprs", line.total_vgprs},
                 {"sgprs", line.sgprs},
                 {"spills", counts_json(line.spills)}});
  }
  out.members(json);
  out.key("instructions").list([&] {
    for (const InstructionPressure& here : function.instructions) {
      out.object([&] {
        out.member("block", here.block);
        out.member("line", here.line);
        out.member("sgprs", here[PeakKind::sgpr]);
        out.member("vgprs", here[PeakKind::vgpr]);
        out.member("agprs", here[PeakKind::agpr]);
        out.member("avgprs", here[PeakKind::avgpr]);
      });
    }
  });
}

void write_function(const FunctionPlan& plan, JsonStream& out) {
  Json json = heading_json(plan.heading, "after");
  json["fits"] = plan.heading.demand.excess.fits();
  json["vectors_fit"] = plan.heading.demand.excess.vectors_fit();
  json["reached"] = plan.reached;
  json["before"] = plan.before;
  json["cost"] = plan.cost;
  const auto& asked = plan.waves_request;
  json["waves_per_eu"] = asked && asked->status == WavesRequest::Status::set ? Json(asked->value) : Json();
  json["moves"] = Json::array();
  for (const ReportedMove& move : plan.moves) {
    Json& entry = json["moves"].emplace_back(place_json(move.before));
    entry["value"] = move.value;
    entry["copy"] = move.copy;
    entry["kind"] = name(move.kind);
    entry["cost"] = move.cost;
    for (const NamedPlace& def : move.defs) entry["def_lines"].push_back(def.line);
  }
  json["obstacle"] = plan.obstacle ? peak_json(*plan.obstacle) : Json();
  json["profile"] = nullptr;
  if (plan.weights.profiled) {
    json["profile"] = plan.weights;
    for (Json& rejection : json["profile"]["rejections"])
      rejection["source"] = plan.source_names[rejection["source"].get<std::size_t>()];
  }
  out.members(json);
}

void write_function(const AssignedFunction& function, JsonStream& out) {
  Json json;
  json["name"] = function.name;
  json["demangled"] = demangled(function.name);
  json["target"] = function.target.name();
  json["fits"] = function.fits;
  json["written"] = function.written;
  json["total_vgprs"] = function.total_vgprs;
  json["vgprs"] = function.usage.vgprs;
  json["agprs"] = function.usage.agprs;
  json["least"] = function.least;
  json["waves"] = function.waves;
  json["expected"] = expected_json(function.expected);
  json["advice"] = Json::array();
  if (const auto& why = function.obstacle)
    json["advice"].push_back({{"code", why->code}, {"message", obstacle_words(*why)}, {"line", why->line}});
  out.members(json);
}

template <class Answer>
void write_functions(const Answer& answer, const Sink& sink) {
  const auto& functions = answer.functions;
  Json head{{"notes", answer.notes}};
  if constexpr (requires { answer.errors; }) head["errors"] = answer.errors;
  write_document(std::move(head),
                 {{"functions", functions.size(),
                   [&](std::size_t i, JsonStream& out) { out.object([&] { write_function(functions[i], out); }); }}},
                 sink);
}

}  // namespace

void write_json(const PeakAnswer& answer, const Sink& sink) { write_functions(answer, sink); }
void write_json(const PressureAnswer& answer, const Sink& sink) { write_functions(answer, sink); }
void write_json(const SpillsAnswer& answer, const Sink& sink) { write_functions(answer, sink); }
void write_json(const PlanAnswer& answer, const Sink& sink) { write_functions(answer, sink); }
void write_json(const AssignAnswer& answer, const Sink& sink) { write_functions(answer, sink); }

void write_json(const PadAnswer& answer, const Sink& sink) {
  write_document({{"instructions", answer.instructions}, {"bytes", answer.code_bytes}, {"notes", answer.notes}}, sink);
}

}  // namespace regbudget::tool
