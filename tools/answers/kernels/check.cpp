#include "answers/kernels/check.hpp"

#include "answers/kernels/diff.hpp"
#include "formats/baseline.hpp"
#include "support/names.hpp"
#include "support/phrases.hpp"

namespace regbudget::tool {
namespace {

KernelKey key_of(const KernelSurvey& survey, const std::vector<std::string>& origins, std::size_t index) {
  const KernelRow& row = survey.rows[index];
  return {row.kernel->name, row.kernel->target, survey.source(row).file, origins[index]};
}

class Gate {
 public:
  explicit Gate(CheckAnswer& verdict) : verdict_(&verdict), origins_(verdict.survey.origins()) {}

  void check_min_waves(std::size_t index, Waves least) {
    const KernelRow& row = row_at(index);
    if (!row.waves) {
      lacks(index, "waves");
      return;
    }
    if (row.dynamic_lds.value_or(0) != 0 && !row.resident) lacks(index, "launch size (give --workgroup)");
    if (const Advice* smaller = row.workgroup_assumed ? row.find(AdviceCode::largest_launch) : nullptr) {
      smaller_launches.push_back(fmt::format("{} launches with at most {} threads, and not with the {} that it allows",
                                             kernel_words(row.kernel->name), *smaller->threads, *row.workgroup));
    }
    // The printed figure is never below the resident one, so it can show a failure, but not a pass.
    const Waves waves = row.assured_waves.value_or(row.waves->max);
    if (waves >= least && !row.assured_waves) lacks(index, "resident waves");
    if (waves >= least) return;
    std::string message = fmt::format("{}, below {}", counted(waves, "wave"), least);
    if (waves < row.waves->max)
      message = fmt::format("{} of the {} printed, below {}", counted(waves, "resident wave"), row.waves->max, least);
    if (waves == Waves{})
      message = row.workgroup ? fmt::format("it cannot launch with {} threads", *row.workgroup) : "it cannot launch";
    fail(index, "min_waves", "waves", least.value(), waves.value(), std::move(message));
  }

  void check_zero(std::size_t index, std::string_view rule, Guarded guarded) {
    const MaybeNumber figure = guarded_figure(row_at(index), guarded);
    if (figure.value_or(0) != 0) {
      fail(index, rule, name(guarded), 0, *figure, fmt::format("{} {}", *figure, describe(guarded)));
    } else if (guarded == Guarded::scratch && row_at(index).kernel->dynamic_stack == 1U) {
      fail(index, rule, "dynamic_stack", 0, 1, "its stack grows at run time, in scratch");
    } else if (!figure) {
      lacks(index, describe(guarded));
    }
  }

  void check_baseline(const KernelSurvey& baseline, bool strict) {
    const Comparison comparison = compare_surveys(baseline, verdict_->survey);
    verdict_->compared = comparison.compared;
    if (comparison.compared == 0)
      verdict_->unknown.emplace_back("no kernel has a counterpart in the baseline, so none was compared");
    for (const KernelChange& change : comparison.changed) {
      const std::string rename = change.renamed ? " (it was " + kernel_words(change.before.kernel->name) + ")" : "";
      for (const Guarded guarded : change.lost) lacks(change.new_index, describe(guarded));
      for (const Guarded guarded : change.worse) {
        const std::uint32_t was = *guarded_figure(change.before, guarded);
        const std::uint32_t now = *guarded_figure(row_at(change.new_index), guarded);
        fail(change.new_index, "baseline", name(guarded), was, now,
             fmt::format("{} went from {} to {}{}", describe(guarded), was, now, rename));
      }
    }
    const std::vector<std::string> old_origins = baseline.origins();
    for (const std::size_t index : comparison.added)
      verdict_->added.push_back(key_of(verdict_->survey, origins_, index));
    for (const std::size_t index : comparison.removed)
      verdict_->removed.push_back(key_of(baseline, old_origins, index));
    if (!strict) return;
    for (const KernelKey& key : verdict_->added)
      verdict_->violations.push_back({key, "strict", "added", 0, 1, "it is not in the baseline"});
    for (const KernelKey& key : verdict_->removed)
      verdict_->violations.push_back({key, "strict", "removed", 0, 1, "it is only in the baseline"});
  }

  std::vector<std::string> smaller_launches;

 private:
  [[nodiscard]] const KernelRow& row_at(std::size_t index) const { return verdict_->survey.rows[index]; }

  void fail(std::size_t index, std::string_view rule, std::string_view figure, std::uint32_t limit, std::uint32_t value,
            std::string message) {
    verdict_->violations.push_back(
        {key_of(verdict_->survey, origins_, index), rule, figure, limit, value, std::move(message)});
  }

  void lacks(std::size_t index, std::string_view what) {
    const Kernel& kernel = *row_at(index).kernel;
    verdict_->unknown.push_back(
        fmt::format("the file has no figure for the {} of {}{}", what, kernel_words(kernel.name),
                    kernel.target.empty() ? "; it names no GPU, so give --target" : " on " + kernel.target));
  }

  CheckAnswer* verdict_;
  std::vector<std::string> origins_;
};

}  // namespace

CheckAnswer answer(const CheckRequest& request) {
  if (!request.min_waves && !request.no_spills && !request.no_scratch && !request.baseline)
    refuse("give a rule: --min-waves, --no-spills, --no-scratch or --baseline");
  Collection stored;
  if (request.baseline)
    stored = at_place(*request.baseline, [&] { return read_baseline(InputFile{*request.baseline}.text()); });
  CheckAnswer verdict;
  verdict.survey = survey_kernels(request.input);
  std::ranges::copy(stored.notes, std::back_inserter(verdict.survey.notes));
  Gate gate{verdict};
  for (std::size_t i = 0; i < verdict.survey.rows.size(); ++i) {
    if (request.min_waves) gate.check_min_waves(i, *request.min_waves);
    if (request.no_spills) gate.check_zero(i, "no_spills", Guarded::vgpr_spills);
    if (request.no_spills) gate.check_zero(i, "no_spills", Guarded::sgpr_spills);
    if (request.no_scratch) gate.check_zero(i, "no_scratch", Guarded::scratch);
  }
  if (!gate.smaller_launches.empty()) verdict.survey.notes.push_back(first_of(gate.smaller_launches, "kernel"));
  if (request.baseline && !verdict.survey.rows.empty())
    gate.check_baseline(survey_of(std::move(stored), request.input), request.strict);
  return verdict;
}

}  // namespace regbudget::tool
