#include "cli/commands.hpp"

#include <filesystem>

#include "cli/interruption.hpp"
#include "cli/terminal.hpp"
#include "discovery/folder.hpp"
#include "discovery/triton_cache.hpp"
#include "render/kernels/kernels.hpp"
#include "render/listings/listings.hpp"
#include "render/tuning/tuning.hpp"
#include "render/what_if/what_if.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

void report_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) report_error("note: " + note);
}

template <class Answer>
int show(const Answer& result, const Output& output) {
  if (is_standard_output(output.file)) {
    print_aside(text_report(result, {}));
  } else {
    output.json ? write_json(result, print_output) : print_output(text_report(result, output_style()));
  }
  if constexpr (requires { result.notes; }) report_notes(result.notes);
  if constexpr (requires { result.is_summary(); }) {
    for (const std::string& error : result.errors) report_error(error);
    if (!result.errors.empty()) return exit_bad_input;
  }
  return 0;
}

bool is_chart_or_log(std::string_view head) { return head.empty() || contains_any(head, {"<svg", "sarif-2.1.0"}); }

// The files that reading `path` may open. An earlier chart or SARIF log among them is there to be replaced.
std::vector<std::string> files_behind(const std::string& path, const std::string& output) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(output, absent) || is_chart_or_log(InputFile{output}.bytes().substr(0, 256)))
    return {};
  if (std::filesystem::is_directory(path, absent)) return walk_folder(path).files;
  const std::string code = triton_code({}, path);
  if (code.empty()) return {};
  return {code, with_extension(code, ".json"), with_extension(code, ".amdgcn")};
}

// Called before any work, so that a bad name costs nothing.
void check_output(const Output& output, const std::vector<std::string>& inputs) {
  if (output.json && is_standard_output(output.file))
    refuse("--json and '{}' cannot both have standard output", output.file);
  require_distinct(output.file, inputs);
  for (const std::string& input : inputs) require_distinct(output.file, files_behind(input, output.file));
}

void write_output(const Output& output, std::string_view content) {
  is_standard_output(output.file) ? print_output(content) : write_file(output.file, content);
}

template <class AnyRequest>
int rewrite(AnyRequest& request, const Output& output, const std::vector<std::string>& inputs) {
  check_output(output, inputs);
  request.with_rewrite = !output.file.empty();
  const auto result = answer(request);
  if (request.with_rewrite) write_output(output, result.rewritten);
  return show(result, output);
}

void report_reading(const std::vector<std::string>& errors, const std::vector<Skipped>& skipped) {
  for (const std::string& error : errors) report_error(error);
  std::vector<std::string> reasons;
  reasons.reserve(skipped.size());
  for (const Skipped& one : skipped) reasons.push_back(one.file + ": " + one.reason);
  if (!reasons.empty()) report_notes({"skipped " + first_of(reasons, "file")});
}

void report_remarks(const KernelSurvey& survey) {
  report_reading(survey.found.errors, survey.found.skipped);
  report_notes(survey.notes);
}

}  // namespace

int run(const TargetChoice& request, const Output& output) { return show(answer_targets(request), output); }

int run(const LimitsRequest& request, const Output& output) { return show(answer(request), output); }

int run(const OccupancyRequest& request, const Output& output) {
  check_output(output, {});
  const WhatIf result = answer(request);
  if (!output.file.empty()) write_output(output, occupancy_chart(result));
  return show(result, output);
}

int run(const BudgetRequest& request, const Output& output) {
  // In a file, the attribute on a GPU without AGPRs is only ignored. Typed as a flag, it is a mistake.
  if (const auto& asked = request.attributes.agpr_alloc)
    require_valid(validate(request.gpu.target(), Usage{.agprs = asked->min}));
  return show(answer(request), output);
}

int run(SpillsRequest request, const Output& output) {
  request.input.brief = request.input.brief && !output.json;
  return show(answer(request), output);
}

int run(PressureRequest request, const Output& output) {
  request.input.brief = request.input.brief && !output.json && !request.with_text && !request.with_source;
  check_output(output, {request.input.path});
  const PressureAnswer result = answer(request);
  if (!output.file.empty()) write_output(output, pressure_chart(result));
  return show(result, output);
}

int run(PeakRequest request, const Output& output) {
  request.with_values = request.with_values || output.json;
  request.input.brief = request.input.brief && !request.with_values && !request.all_places;
  return show(answer(request), output);
}

int run(PlanRequest request, const Output& output) {
  request.with_values = output.json;
  return rewrite(request, output, {request.input.path, request.profile});
}

int run(AssignRequest request, const Output& output) { return rewrite(request, output, {request.input.path}); }

int run(PadRequest request, const Output& output) { return rewrite(request, output, {request.input.path}); }

int run(InspectRequest request, const Output& output) {
  request.brief = request.brief && !output.json && !output.csv;
  request.reads_assembly = output.json;
  const InspectAnswer result = answer(request);
  if (output.csv) {
    write_csv(result, print_output);
  } else {
    show(result, output);
  }
  report_remarks(result.survey);
  return result.survey.found.errors.empty() ? 0 : exit_bad_input;
}

int run(DiffRequest request, const Output& output) {
  request.brief = request.brief && !output.json;
  const DiffAnswer result = answer(request);
  if (output.markdown) {
    print_output(markdown_report(result));
    report_notes(result.notes);
  } else {
    show(result, output);
  }
  report_reading(result.errors, result.skipped);
  return result.errors.empty() ? 0 : exit_bad_input;
}

int run(TuneRequest request, const Output& output) {
  std::vector<std::string> inputs = request.command;
  inputs.push_back((std::filesystem::path{request.build} / "compile_commands.json").string());
  if (!request.output.empty()) require_distinct(request.output, {inputs.back(), request.project.path, output.file});
  check_output(output, inputs);
  TuneAnswer result;
  try {
    with_clean_interruption([&](const ProgressSink& progress) {
      request.progress = progress;
      result = answer(request);
    });
  } catch (const CompilerFails& failure) {
    for (std::string_view rest = failure.message; !rest.empty();) print_aside(printable(take_line(rest)) + "\n");
    throw;
  }
  if (!output.file.empty()) write_output(output, tuning_chart(result));
  return show(result, output);
}

int run(CheckRequest request, const Output& output) {
  std::vector<std::string> inputs{request.baseline.value_or("")};
  for (const Input& input : request.input.paths) inputs.push_back(input.path);
  check_output(output, inputs);
  request.with_places = !output.file.empty();
  const CheckAnswer result = answer(request);
  if (request.with_places) write_output(output, sarif_log(result));
  show(result, output);
  report_remarks(result.survey);
  if (!result.unknown.empty()) report_error(first_of(result.unknown, "missing figure"));
  if (!result.complete()) return exit_bad_input;
  return result.violations.empty() ? 0 : exit_violation;
}

}  // namespace regbudget::tool
