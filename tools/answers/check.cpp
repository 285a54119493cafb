#include "answers/check.hpp"

#include <algorithm>

#include "formats/baseline.hpp"
#include "support/input_file.hpp"
#include "support/names.hpp"
#include "support/phrases.hpp"

namespace regbudget::tool {
namespace {

void lacks(const KernelKey& kernel, std::string_view what, CheckAnswer& verdict) {
  verdict.unknown.push_back(
      fmt::format("the file has no figure for the {} of {}{}", what, kernel_words(kernel.first),
                  kernel.second.empty() ? "; it names no GPU, so give --target" : " on " + kernel.second));
}

Figures figures_of(const KernelRow& row) {
  return {row.waves ? row.waves->max.value() : Figure{}, row.resident ? row.resident->workgroups.value() : Figure{},
          row.kernel->vgpr_spills, row.kernel->sgpr_spills, row.kernel->scratch};
}

void check_min_waves(const KernelRow& row, const KernelKey& key, Waves least, CheckAnswer& verdict) {
  if (!row.waves) {
    lacks(key, "waves", verdict);
    return;
  }
  if (row.dynamic_lds.value_or(0) != 0 && !row.resident) lacks(key, "launch size (give --workgroup)", verdict);
  const Waves waves = row.assured_waves;
  if (waves < least) {
    verdict.violations.push_back({key, "min_waves", "waves", least.value(), waves.value(),
                                  waves == Waves{} && row.workgroup
                                      ? fmt::format("it cannot launch with {} threads", *row.workgroup)
                                      : fmt::format("{}, below {}", counted(waves, "wave"), least)});
  }
}

void check_no_spills(const KernelRow& row, const KernelKey& key, CheckAnswer& verdict) {
  const Figures figures = figures_of(row);
  for (std::size_t i = 0; i < figures.size(); ++i) {
    const GuardedFigure& guarded = guarded_figures[i];
    if (!guarded.key.ends_with("_spills")) continue;
    if (!figures[i]) {
      lacks(key, guarded.words, verdict);
    } else if (*figures[i] != 0) {
      verdict.violations.push_back(
          {key, "no_spills", guarded.key, 0, *figures[i], fmt::format("{} {}", *figures[i], guarded.words)});
    }
  }
}

// The known values of one figure, worst first.
std::vector<std::uint32_t> worst_first(const std::vector<Figures>& kernels, std::size_t figure) {
  std::vector<std::uint32_t> values;
  for (const Figures& figures : kernels) {
    if (figures[figure]) values.push_back(*figures[figure]);
  }
  std::ranges::sort(values);
  if (!guarded_figures[figure].more_is_better) std::ranges::reverse(values);
  return values;
}

// Namesakes cannot be told apart, so they are paired by rank; if their number changed, only the worst are.
void compare(const KernelKey& key, const std::vector<Figures>& before, const std::vector<Figures>& now,
             CheckAnswer& verdict) {
  for (std::size_t figure = 0; figure < guarded_figures.size(); ++figure) {
    const GuardedFigure& guarded = guarded_figures[figure];
    const std::vector<std::uint32_t> old_values = worst_first(before, figure);
    const std::vector<std::uint32_t> new_values = worst_first(now, figure);
    if (new_values.empty() && !old_values.empty()) lacks(key, guarded.words, verdict);
    if (new_values.empty() || old_values.empty()) continue;
    for (std::size_t i = 0; i < (old_values.size() == new_values.size() ? old_values.size() : 1); ++i) {
      if (guarded.more_is_better ? new_values[i] >= old_values[i] : new_values[i] <= old_values[i]) continue;
      verdict.violations.push_back({key, "baseline", guarded.key, old_values[i], new_values[i],
                                    fmt::format("{} went from {} to {}", guarded.words, old_values[i], new_values[i])});
    }
  }
}

void check_baseline(const KernelFilter& filter, const Baseline& baseline, CheckAnswer& verdict) {
  Baseline current;
  for (const KernelRow& row : verdict.survey.rows)
    current[{row.kernel->name, row.kernel->target}].push_back(figures_of(row));
  for (const auto& [key, now] : current) {
    if (const auto before = baseline.find(key); before != baseline.end()) {
      compare(key, before->second, now, verdict);
    } else {
      verdict.added.push_back(key);
    }
  }
  if (!current.empty() && verdict.added.size() == current.size())
    verdict.survey.notes.emplace_back("no kernel has the name and target of one in the baseline, so none was compared");
  for (const auto& [key, before] : baseline) {
    if (!current.contains(key) && filter.selects(key.first, key.second)) verdict.removed.push_back(key);
  }
}

}  // namespace

CheckAnswer answer(const CheckRequest& request) {
  if (!request.min_waves && !request.no_spills && request.baseline.empty())
    refuse("give a rule: --min-waves, --no-spills or --baseline");
  Baseline baseline;
  if (!request.baseline.empty())
    baseline = at_place(request.baseline, [&] { return read_baseline(InputFile{request.baseline}.text()); });
  CheckAnswer verdict;
  verdict.survey = survey_kernels(request.input);
  for (const KernelRow& row : verdict.survey.rows) {
    const KernelKey key{row.kernel->name, row.kernel->target};
    if (request.min_waves) check_min_waves(row, key, *request.min_waves, verdict);
    if (request.no_spills) check_no_spills(row, key, verdict);
  }
  if (!baseline.empty()) check_baseline(KernelFilter{request.input}, baseline, verdict);
  return verdict;
}

}  // namespace regbudget::tool
