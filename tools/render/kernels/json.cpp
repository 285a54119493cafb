#include "render/json.hpp"

#include "formats/baseline.hpp"
#include "render/kernels/kernels.hpp"

namespace regbudget::tool {
namespace {

void write_text_or_null(std::string_view key, std::string_view text, JsonStream& out) {
  text.empty() ? out.member(key, nullptr) : out.member(key, text);
}

void write_verdicts(const KernelRow& row, JsonStream& out) {
  out.member("waves", row.waves);
  out.member("unpadded_waves", row.unpadded_waves);
  out.member("limited_by", row.limited_by);
  out.member("next", row.next);
  out.member("resident", row.resident);
  out.member("advice", WordedAdvice{row.target, row.advice});
}

void write_dispatches(const KernelRow& row, JsonStream& out) {
  const Dispatches& seen = *row.kernel->dispatches;
  out.member("dispatches", seen.count);
  out.member("time_ns", seen.time_ns);
  out.member("grid", seen.grid);
  const Json card{{"name", text_or_null(seen.card)}, {"compute_units", row.compute_units}};
  out.members({{"card", seen.card.empty() && !row.compute_units ? Json() : card}, {"device", row.device}});
}

void write_known(const Kernel& kernel, std::span<const StoredFigure> figures, JsonStream& out) {
  for (const auto& [key, figure] : figures) {
    if (kernel.*figure) out.member(key, kernel.*figure);
  }
}

// formats/baseline.cpp reads it back.
void write_stated(const KernelRow& row, JsonStream& out) {
  const Kernel& kernel = row.kernel->as_read ? *row.kernel->as_read : *row.kernel;
  write_known(kernel, stated_figures, out);
  write_known(*row.kernel, code_figures, out);
  if (row.kernel->as_read || row.total_vgprs != kernel.total_vgprs || row.lacks_lds) {
    out.key("counts").object([&] {
      write_text_or_null("target", kernel.target, out);
      write_known(kernel, shown_counts, out);
    });
  }
  if (const Maybe<Allocation> descriptor = allocation_of(row)) {
    out.member("descriptor_vgprs", descriptor->total_vgprs);
    if (descriptor->sgprs) out.member("descriptor_sgprs", descriptor->sgprs);
  }
  if (kernel.wgp_mode && (row.target == nullptr || row.target->gpu().has_wgp)) out.member("wgp_mode", *kernel.wgp_mode);
  if (kernel.halved) out.member("halved", *kernel.halved);
  if (kernel.has_launch_lds) out.member("has_launch_lds", true);
  if (kernel.rules) out.member("rules", name(*kernel.rules));
  if (kernel.dialect != Dialect::attributes) out.member("dialect", name(kernel.dialect));
  if (kernel.driver != Driver::no_driver) out.member("driver", driver_names[static_cast<std::size_t>(kernel.driver)]);
}

void write_kernel(const KernelSurvey& survey, const KernelRow& row, JsonStream& out) {
  const Kernel& kernel = *row.kernel;
  out.object([&] {
    out.member("name", kernel.name);
    write_text_or_null("target", kernel.target, out);
    const Source& source = survey.source(row);
    out.member("file", source.file);
    if (!source.member.empty()) out.member("member", source.member);
    if (!source.configuration.empty()) out.member("configuration", source.configuration);
    if (!source.specialization.empty()) out.member("specialization", source.specialization);
    out.member("total_vgprs", row.total_vgprs);
    out.member("agprs", kernel.agprs);
    out.member("sgprs", kernel.sgprs);
    out.member("lds", row.lds());
    out.member("dynamic_lds", row.dynamic_lds);
    out.member("scratch", kernel.scratch);
    out.member("dynamic_stack", kernel.dynamic_stack ? Maybe<bool>{*kernel.dynamic_stack != 0} : Maybe<bool>{});
    out.member("vgpr_spills", kernel.vgpr_spills);
    out.member("sgpr_spills", kernel.sgpr_spills);
    out.member("wave_size", kernel.wave_size);
    out.member("cu_mode", row.target != nullptr ? Maybe<bool>{row.target->gpu().has_wgp && !row.target->wgp_mode()}
                                                : Maybe<bool>{});
    out.member("workgroup", row.workgroup);
    out.member("workgroup_assumed", row.workgroup_assumed);
    write_text_or_null("rules", row.target != nullptr ? name(row.target->mode().rules) : "", out);
    out.member("rules_assumed", row.rules_assumed);
    write_verdicts(row, out);
    if (kernel.dispatches) write_dispatches(row, out);
    out.key("stated").object([&] { write_stated(row, out); });
  });
}

Json reading_json(const std::vector<std::string>& errors, const std::vector<std::string>& notes,
                  const std::vector<Skipped>& skipped) {
  Json head{{"errors", errors}, {"notes", notes}, {"skipped", Json::array()}};
  for (const Skipped& one : skipped) head["skipped"].push_back({{"file", one.file}, {"reason", one.reason}});
  return head;
}

Json survey_head(const KernelSurvey& survey) {
  return reading_json(survey.found.errors, survey.notes, survey.found.skipped);
}

Json source_change_json(const SourceChange& change) {
  const auto by_kind = [](const Maybe<SpillCounts>& counts) {
    Json json;
    for (const SpillKind kind : spill_kinds) {
      if (counts) json[name(kind)] = (*counts)[static_cast<std::size_t>(kind)];
    }
    return json;
  };
  Json json{{"loops_before", by_kind(change.loops_before)},
            {"loops_after", by_kind(change.loops_after)},
            {"gains", Json::array()}};
  for (const auto& [source, before, after] : change.gains) {
    json["gains"].push_back(
        {{"file", source.file}, {"line", source.line}, {"text", source.text}, {"before", before}, {"after", after}});
  }
  return json;
}

Json key_json(const KernelKey& key) {
  return {{"name", key.name}, {"target", text_or_null(key.target)}, {"file", key.file}};
}

}  // namespace

void write_json(const InspectAnswer& answer, const Sink& sink) {
  const KernelSurvey& survey = answer.survey;
  write_document(survey_head(survey),
                 {{"kernels", survey.rows.size(),
                   [&](std::size_t i, JsonStream& out) { write_kernel(survey, survey.rows[i], out); }}},
                 sink);
}

void write_json(const DiffAnswer& answer, const Sink& sink) {
  const Comparison& comparison = answer.comparison;
  Json head = reading_json(answer.errors, answer.notes, answer.skipped);
  head["unchanged"] = comparison.unchanged;
  const auto write_change = [&](std::size_t i, JsonStream& out) {
    const KernelChange& change = comparison.changed[i];
    out.object([&] {
      out.member("renamed", change.renamed);
      out.member("regressed", change.has(Trend::worse));
      out.member("judged", !change.has(Trend::unjudged));
      if (i < answer.sources.size()) out.members({{"source", source_change_json(answer.sources[i])}});
      write_kernel(answer.before, answer.before.rows[change.old_index], out.key("before"));
      write_kernel(answer.after, answer.after.rows[change.new_index], out.key("after"));
    });
  };
  const auto kernels = [](std::string_view key, const KernelSurvey& survey, const std::vector<std::size_t>& indices) {
    return LongList{key, indices.size(),
                    [&](std::size_t i, JsonStream& out) { write_kernel(survey, survey.rows[indices[i]], out); }};
  };
  write_document(std::move(head),
                 {{"changed", comparison.changed.size(), write_change},
                  kernels("added", answer.after, comparison.added),
                  kernels("removed", answer.before, comparison.removed)},
                 sink);
}

void write_json(const CheckAnswer& answer, const Sink& sink) {
  Json head = survey_head(answer.survey);
  head["checked"] = answer.survey.rows.size();
  head["compared"] = answer.compared;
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
  write_document(std::move(head), {{"violations", answer.violations.size(), write_violation}}, sink);
}

}  // namespace regbudget::tool
