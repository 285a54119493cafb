#include "answers/kernels/check.hpp"

#include "answers/kernels/gate.hpp"
#include "formats/baseline.hpp"
#include "support/phrases.hpp"

namespace regbudget::tool {
namespace {

void require_rules(const CheckRequest& request) {
  if ((request.strict || request.only_new) && !request.baseline)
    refuse("{} needs --baseline", request.strict ? "--strict" : "--only-new");
  const Project& project = request.input.project;
  if (!request.rules.has_rule() && !request.baseline && !project.common.has_rule() &&
      std::ranges::none_of(project.entries, &KernelSettings::has_rule, &Project::Entry::settings)) {
    refuse(
        "give a rule: --min-waves, --no-spills, --max-spills, --no-loop-spills, --no-scratch, --max-scratch or "
        "--baseline");
  }
}

// A kernel that was renamed would lose its rules unnoticed.
void note_idle_entries(const Project& project, KernelSurvey& survey) {
  std::vector<Project::Entry> idle = project.entries;
  for (auto kernel = survey.found.kernels.begin(); kernel != survey.found.kernels.end() && !idle.empty(); ++kernel) {
    std::erase_if(
        idle, [names = KernelNames{kernel->name}](const Project::Entry& entry) { return names.match(entry.pattern); });
  }
  for (const Project::Entry& entry : idle)
    survey.notes.push_back(fmt::format("{}:{}: '{}' matches no kernel", project.path, entry.line, entry.pattern));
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
  note_idle_entries(input.project, verdict.survey);
  const KernelSurvey baseline = survey_of(std::move(stored), input);
  Gate gate{request, verdict};
  if (request.baseline && !verdict.survey.rows.empty()) gate.compare_with(baseline);
  gate.apply_rules();
  if (request.with_places) add_places(input, verdict);
  return verdict;
}

}  // namespace regbudget::tool
