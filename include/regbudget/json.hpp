// Opt-in conversions for nlohmann::json and nlohmann::ordered_json, with the keys of `regbudget query`.
// Reading is strict: a wrong type, an unknown key or a number that is no count throws std::invalid_argument.
#pragma once

#include <nlohmann/json.hpp>
#include <regbudget/advice/figures.hpp>
#include <regbudget/analysis/demand.hpp>
#include <regbudget/analysis/spill_placement.hpp>
#include <regbudget/analysis/wave_profile.hpp>
#include <regbudget/detail/json_reader.hpp>
#include <regbudget/detail/json_writer.hpp>
#include <string>

namespace regbudget {

///@{
/// nlohmann_json finds these conversions by itself. docs/reference/protocol.md has their keys.
template <class Json, detail::WrittenAsFigures T>
void to_json(Json& json, const T& value) {
  write_figures(detail::JsonWriter<Json>{&json}, value);
}

template <class Json, class Kind>
void from_json(const Json& json, Count<Kind>& count) {
  count = Count<Kind>{detail::whole_number(json)};
}

template <class Json, class T>
void from_json(const Json& json, Range<T>& range) {
  if (!json.is_number() && (!json.is_array() || json.size() != 2)) detail::reject("expected a number or [min, max]");
  from_json(json.front(), range.min);
  from_json(json.back(), range.max);
}

template <class Json, class T>
void from_json(const Json& json, Request<T>& request) {
  Range<T> ends;
  from_json(json, ends);
  request = {ends.min, json.is_array() ? ends.max : Maybe<T>{}};
}

template <class Json, class T>
void to_json(Json& json, const Maybe<T>& maybe) {
  json = maybe ? Json(*maybe) : Json(nullptr);
}

namespace detail {

template <class AnyUsage, class Each>
void each_resource(AnyUsage& usage, Each each) {
  each("vgprs", usage.vgprs);
  each("agprs", usage.agprs);
  each("sgprs", usage.sgprs);
  each("lds", usage.lds);
  each("dynamic_lds", usage.dynamic_lds);
  each("workgroup", usage.workgroup);
}

// Calls `each` with the key and a reference for every member of a pressure.
template <class AnyPressure, class Each>
void each_count(AnyPressure& pressure, Each each) {
  each("sgprs", pressure.sgprs);
  each("vgprs", pressure.vgprs);
  each("agprs", pressure.agprs);
  each("avgprs", pressure.avgprs);
  each("sgpr_tuples", pressure.sgpr_tuples);
  each("vgpr_tuples", pressure.vgpr_tuples);
  each("agpr_tuples", pressure.agpr_tuples);
  each("avgpr_tuples", pressure.avgpr_tuples);
}

}  // namespace detail

template <class Json>
void to_json(Json& json, const Usage& usage) {
  json = Json::object();
  detail::each_resource(usage, [&](const char* key, const auto& member) { json[key] = member; });
}

template <class Json>
void from_json(const Json& json, Usage& usage) {
  usage = {};
  detail::read_members(json, [&](auto read) { detail::each_resource(usage, read); });
}

template <class Json>
void to_json(Json& json, const Pressure& pressure) {
  json = Json::object();
  detail::each_count(pressure, [&](const char* key, auto count) { json[key] = count; });
}

template <class Json>
void from_json(const Json& json, Pressure& pressure) {
  pressure = {};
  detail::read_members(json, [&](auto read) { detail::each_count(pressure, read); });
}

template <class Json>
void from_json(const Json& json, Attributes& attributes) {
  if (!json.is_object()) detail::reject("expected an object of attribute names and values");
  attributes = {};
  for (const auto& member : json.items()) {
    if (!member.value().is_string()) detail::reject(member.key() + ": an attribute's value is a string");
    const auto& value = member.value().template get_ref<const std::string&>();
    if (const auto error = set_attribute(attributes, member.key(), value))
      detail::reject(member.key() + ": " + std::string{describe(error->code)} + " '" + value + "'");
  }
}

template <class Json>
void to_json(Json& json, const Demand& demand) {
  json = {{"sgprs", demand.sgprs},        {"vgprs", demand.vgprs},
          {"agprs", demand.agprs},        {"total_vgprs", demand.total_vgprs},
          {"excess", demand.excess},      {"waves", demand.waves},
          {"footprint", demand.footprint}};
  json.update(Json(demand.forecast));
}

template <class Json>
void to_json(Json& json, const Nops& padding) {
  json = {{"immediates", Json::array()}};
  for (std::uint32_t i = 0; i < padding.size(); ++i) json["immediates"].push_back(padding.immediate(i));
}

template <class Json>
void to_json(Json& json, const ProfiledFrequencies& result) {
  json = {{"frequencies", result.frequencies},    {"profiled", result.profiled}, {"accepted", result.accepted},
          {"rejected", result.rejections.size()}, {"changed", result.changed},   {"rejections", Json::array()}};
  for (const Rejection& rejection : result.rejections) {
    json["rejections"].push_back({{"source", rejection.source.index}, {"reason", describe(rejection.reason)}});
  }
}

template <class Json>
void to_json(Json& json, const SpillPlacement& placement) {
  json = {{"cost", placement.cost}, {"blocks", Json::array()}};
  for (const BlockLocations& block : placement.blocks)
    json["blocks"].push_back({{"entry", name(block.entry)}, {"exit", name(block.exit)}});
}
///@}

}  // namespace regbudget
