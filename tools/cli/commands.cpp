#include "cli/commands.hpp"

#include "cli/terminal.hpp"
#include "render/kernels.hpp"
#include "render/listings.hpp"
#include "render/what_if.hpp"
#include "support/output_file.hpp"

namespace regbudget::tool {
namespace {

template <class Answer>
int show(const Answer& result, const Output& output) {
  output.json ? write_json(result, print_output) : print_output(text_report(result, output_style()));
  return 0;
}

void report_remarks(const KernelSurvey& survey) {
  for (const std::string& error : survey.found.errors) report_error(error);
  for (const std::string& note : survey.notes) report_error("note: " + note);
}

}  // namespace

int run(const TargetChoice& request, const Output& output) { return show(answer_targets(request), output); }

int run(const LimitsRequest& request, const Output& output) { return show(answer(request), output); }

int run(const OccupancyRequest& request, const Output& output) {
  const OccupancyAnswer result = answer(request);
  if (!output.file.empty()) write_file(output.file, occupancy_chart(result, curves_of(result)));
  return show(result, output);
}

int run(const BudgetRequest& request, const Output& output) {
  // In a file, the attribute on a GPU without AGPRs is only ignored. Typed as a flag, it is a mistake.
  if (const auto& asked = request.attributes.agpr_alloc)
    require_valid(validate(request.gpu.target(), Usage{.agprs = asked->min}));
  return show(answer(request), output);
}

int run(const PressureRequest& request, const Output& output) {
  require_distinct(output.file, {request.input.path});
  const PressureAnswer result = answer(request);
  if (!output.file.empty()) write_file(output.file, pressure_chart(result));
  return show(result, output);
}

int run(PeakRequest request, const Output& output) {
  request.with_values = request.with_values || output.json;
  return show(answer(request), output);
}

int run(PlanRequest request, const Output& output) {
  require_distinct(output.file, {request.input.path, request.profile});
  request.with_rewrite = !output.file.empty();
  request.with_values = output.json;
  const PlanAnswer result = answer(request);
  if (request.with_rewrite) write_file(output.file, result.rewritten);
  return show(result, output);
}

int run(PadRequest request, const Output& output) {
  require_distinct(output.file, {request.input.path});
  request.with_rewrite = !output.file.empty();
  const PadAnswer result = answer(request);
  if (request.with_rewrite) write_file(output.file, result.rewritten);
  return show(result, output);
}

int run(InspectRequest request, const Output& output) {
  request.brief = request.brief && !output.json && !output.csv;
  const InspectAnswer result = answer(request);
  if (output.csv) {
    write_csv(result, print_output);
  } else {
    show(result, output);
  }
  report_remarks(result.survey);
  return result.survey.found.errors.empty() ? 0 : exit_bad_input;
}

int run(const CheckRequest& request, const Output& output) {
  const CheckAnswer result = answer(request);
  show(result, output);
  report_remarks(result.survey);
  if (!result.unknown.empty()) report_error(first_of(result.unknown, "missing figure"));
  if (!result.complete()) return exit_bad_input;
  return result.violations.empty() ? 0 : exit_violation;
}

}  // namespace regbudget::tool
