#include "render/json.hpp"
#include "render/kernels.hpp"

namespace regbudget::tool {
namespace {

void write_text_or_null(std::string_view key, std::string_view text, JsonStream& out) {
  text.empty() ? out.member(key, nullptr) : out.member(key, text);
}

void write_verdicts(const KernelRow& row, JsonStream& out) {
  out.member("waves", row.waves);
  out.member("unpadded_waves", row.unpadded_waves);
  out.member("limited_by", row.limited_by);
  out.object_or_null("next", row.next, [&](const NextStep& step) {
    out.member("waves", step.waves);
    if (step.total_vgprs) out.member("total_vgprs", step.total_vgprs);
    if (step.sgprs) out.member("sgprs", step.sgprs);
    if (step.lds) out.member("lds", step.lds);
  });
  out.object_or_null("resident", row.resident, [&](const Residency& resident) {
    out.member("workgroups", resident.workgroups);
    out.member("waves", resident.waves);
    out.member("limited_by", resident.limited_by);
  });
  out.key("advice").list(row.advice, [&](const Advice& advice) { out.advice(*row.target, advice); });
}

void write_kernel(const KernelSurvey& survey, const KernelRow& row, JsonStream& out) {
  const Kernel& kernel = *row.kernel;
  out.object([&] {
    out.member("name", kernel.name);
    write_text_or_null("target", kernel.target, out);
    out.member("file", survey.file(row));
    out.member("total_vgprs", row.total_vgprs);
    out.member("agprs", kernel.agprs);
    out.member("sgprs", kernel.sgprs);
    out.member("lds", kernel.lds);
    out.member("dynamic_lds", row.dynamic_lds);
    out.member("scratch", kernel.scratch);
    out.member("vgpr_spills", kernel.vgpr_spills);
    out.member("sgpr_spills", kernel.sgpr_spills);
    out.member("wave_size", kernel.wave_size);
    out.member("workgroup", row.workgroup);
    out.member("workgroup_assumed", row.workgroup_assumed);
    write_verdicts(row, out);
  });
}

Json survey_head(const KernelSurvey& survey) { return {{"errors", survey.found.errors}, {"notes", survey.notes}}; }

Json key_json(const KernelKey& key) {
  return {{"name", key.first}, {"target", key.second.empty() ? Json() : Json(key.second)}};
}

}  // namespace

void write_json(const InspectAnswer& answer, const Sink& sink) {
  const KernelSurvey& survey = answer.survey;
  write_document(
      survey_head(survey), "kernels", survey.rows.size(),
      [&](std::size_t i, JsonStream& out) { write_kernel(survey, survey.rows[i], out); }, sink);
}

void write_json(const CheckAnswer& answer, const Sink& sink) {
  Json head = survey_head(answer.survey);
  head["checked"] = answer.survey.rows.size();
  head["added"] = head["removed"] = Json::array();
  for (const std::string& error : answer.unknown) head["errors"].push_back(error);
  for (const KernelKey& key : answer.added) head["added"].push_back(key_json(key));
  for (const KernelKey& key : answer.removed) head["removed"].push_back(key_json(key));
  const auto write_violation = [&](std::size_t i, JsonStream& out) {
    const Violation& violation = answer.violations[i];
    out.object([&] {
      out.members(key_json(violation.kernel));
      out.member("rule", violation.rule);
      out.member("figure", violation.figure);
      out.member("limit", violation.limit);
      out.member("value", violation.value);
      out.member("message", violation.message);
    });
  };
  write_document(std::move(head), "violations", answer.violations.size(), write_violation, sink);
}

}  // namespace regbudget::tool
