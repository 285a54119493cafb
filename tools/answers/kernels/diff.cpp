#include "answers/kernels/diff.hpp"

#include <algorithm>

namespace regbudget::tool {
namespace {

void add_source_changes(const KernelRequest& old_side, const KernelRequest& new_side, DiffAnswer& result) {
  const std::vector<KernelChange>& all = result.comparison.changed;
  const auto shown = std::span{all}.first(std::min(all.size(), result.shown));
  const auto code_of = [&](const KernelSurvey& survey, const KernelRequest& side, std::size_t KernelChange::* index) {
    std::vector<std::size_t> rows(shown.size());
    std::ranges::transform(shown, rows.begin(), index);
    return fetch_kernel_code(survey, rows, side);
  };
  const KernelCodes before = code_of(result.before, old_side, &KernelChange::old_index);
  const KernelCodes after = code_of(result.after, new_side, &KernelChange::new_index);
  for (const KernelChange& change : shown)
    result.sources.push_back(source_change(before.at(change.old_index), after.at(change.new_index)));
}

}  // namespace

DiffAnswer answer(const DiffRequest& request) {
  constexpr std::size_t brief_rows = 50;
  if (request.input.paths.size() != 2) refuse("give two paths: the old build and the new one");
  KernelRequest old_side = request.with_source ? rereadable(request.input) : request.input;
  KernelRequest new_side = old_side;
  old_side.paths.pop_back();
  new_side.paths.erase(new_side.paths.begin());
  const auto survey_side = [](const KernelRequest& side) {
    ReadOptions options = side.reading();
    options.takes_baseline = true;
    return survey_of(collect_kernels(side.paths, options), side);
  };
  DiffAnswer result{survey_side(old_side), survey_side(new_side), {}, request.brief ? brief_rows : SIZE_MAX};
  for (const KernelSurvey* survey : {&result.before, &result.after}) {
    std::ranges::copy(survey->found.errors, std::back_inserter(result.errors));
    std::ranges::copy(survey->found.skipped, std::back_inserter(result.skipped));
    for (const std::string& note : survey->notes) Findings::add_once(result.notes, note);
  }
  if (result.before.rows.empty() && result.after.rows.empty() && result.errors.empty())
    refuse_empty_choice(request.input, result.before.found.kernels.size() + result.after.found.kernels.size());
  result.comparison = compare_surveys(result.before, result.after, request.input.project.tolerance);
  if (request.with_source) add_source_changes(old_side, new_side, result);
  return result;
}

}  // namespace regbudget::tool
