#include "answers/kernels/check.hpp"

#include "answers/kernels/gate.hpp"
#include "formats/baseline.hpp"
#include "support/phrases.hpp"

namespace regbudget::tool {
namespace {

void require_rules(const CheckRequest& request) {
  if ((request.strict || request.only_new) && !request.baseline)
    refuse("{} needs --baseline", request.strict ? "--strict" : "--only-new");
  if (!request.min_waves && !request.no_spills && !request.max_spills && !request.no_loop_spills &&
      !request.no_scratch && !request.max_scratch && !request.baseline) {
    refuse(
        "give a rule: --min-waves, --no-spills, --max-spills, --no-loop-spills, --no-scratch, --max-scratch or "
        "--baseline");
  }
}

// A loss of waves points to the peak, and anything else to the worst spill.
void add_places(const KernelRequest& input, CheckAnswer& verdict) {
  std::vector<std::size_t> rows;
  for (const Violation& violation : verdict.violations) {
    if (violation.row) rows.push_back(*violation.row);
  }
  const KernelCodes codes = fetch_source_places(verdict.survey, rows, input);
  for (Violation& violation : verdict.violations) {
    if (!violation.row || !codes.contains(*violation.row)) continue;
    const KernelCode& code = codes.at(*violation.row);
    violation.place = violation.figure.ends_with("waves") || !code.spill ? code.peak : code.spill;
  }
}

}  // namespace

CheckAnswer answer(const CheckRequest& request) {
  require_rules(request);
  Collection stored;
  if (request.baseline)
    stored = at_place(*request.baseline, [&] { return read_baseline(InputFile{*request.baseline}.text()); });
  const KernelRequest input = request.with_places ? rereadable(request.input) : request.input;
  CheckAnswer verdict;
  verdict.survey = survey_kernels(input, [&](const Kernel& kernel) { return needs_code(request, kernel); });
  std::ranges::copy(stored.notes, std::back_inserter(verdict.survey.notes));
  const KernelSurvey baseline = survey_of(std::move(stored), input);
  Gate gate{request, verdict};
  if (request.baseline && !verdict.survey.rows.empty()) gate.compare_with(baseline);
  gate.apply_rules();
  if (request.with_places) add_places(input, verdict);
  return verdict;
}

}  // namespace regbudget::tool
