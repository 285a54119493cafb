#include "render/json.hpp"

#include "render/what_if/function_json.hpp"
#include "render/what_if/what_if.hpp"

namespace regbudget::tool {
namespace {

template <class Answer>
Json answer_json(const Answer& answer) {
  if constexpr (requires { function_json(answer); }) {
    return function_json(answer);
  } else {
    return answer;
  }
}

Json answer_json(const AlignmentAnswer& answer) { return {{"alignment", answer.alignment}}; }

Json answer_json(const Directives& lines) {
  Json json;
  for (const Directive& line : lines) json["directives"].push_back({{"name", line.name}, {"value", line.value}});
  return json;
}

Json answer_json(const TargetAnswer& answer) {
  Json json = answer.target;
  json["card"] = answer.card;
  return json;
}

Json answer_json(const BudgetAnswer& answer) {
  Json json = answer.budget;
  json["ignored"] = answer.ignored;
  json["advice"] = WordedAdvice{&answer.target, answer.advice};
  Json& lifted = json["next_launch_bound"];
  if (const auto& next = answer.next_launch_bound) {
    lifted["workgroup"] = next->workgroup;
    lifted["total_vgprs"] = next->total_vgprs;
  }
  return json;
}

Json answer_json(const CompareAnswer& answer) { return {{"less", answer.less}, {"order", answer.order}}; }

Json answer_json(const FitAnswer& answer) {
  Json json = answer.forecast;
  json["fits"] = answer.excess.fits();
  json["vectors_fit"] = answer.excess.vectors_fit();
  json["excess"] = answer.excess;
  for (const RegisterKind kind : {RegisterKind::sgpr, RegisterKind::vgpr, RegisterKind::agpr})
    json["saving_helps"][name(kind)] = answer.excess.saving_helps(kind);
  return json;
}

void write_for_target(Json document, const Target& target, const Sink& sink) {
  document["target"] = target.name();
  write_document(std::move(document), sink);
}

}  // namespace

Json query_json(const QueryAnswer& answer) {
  return std::visit([](const auto& value) { return answer_json(value); }, answer);
}

void write_json(const TargetsAnswer& answer, const Sink& sink) {
  Json document;
  for (const TargetRow& row : answer.rows) {
    Json& entry = document["targets"].emplace_back(row.target);
    entry["cards"] = row.cards;
    entry["products"] = row.products;
  }
  write_document(std::move(document), sink);
}

void write_json(const LimitsAnswer& answer, const Sink& sink) {
  Json document;
  for (const auto& [waves, most] : answer.by_waves) document["limits"].emplace_back(most)["waves"] = waves;
  for (const auto& [groups, lds] : answer.by_workgroups)
    document["max_lds"].push_back({{"workgroups", groups}, {"lds", lds}});
  write_for_target(std::move(document), answer.target, sink);
}

void write_json(const WhatIf& answer, const Sink& sink) {
  Json document = answer_json(answer);
  if (!answer.launch.has_size) document["launches"] = answer.usual_sizes();
  write_for_target(std::move(document), answer.target, sink);
}

void write_json(const BudgetAnswer& answer, const Sink& sink) {
  write_for_target(answer_json(answer), answer.target, sink);
}

}  // namespace regbudget::tool
