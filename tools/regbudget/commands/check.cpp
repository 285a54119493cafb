#include "commands/assess.hpp"
#include "readers/baseline.hpp"
#include "readers/input_file.hpp"
#include "render/json.hpp"
#include "render/words.hpp"

namespace regbudget::tool {
namespace {

constexpr int exit_violation = 1;

struct Violation {
  KernelKey kernel;
  std::string_view rule;
  std::string_view figure;
  std::uint32_t limit;
  std::uint32_t value;
  std::string message;
};

struct Verdict {
  std::vector<Violation> violations;
  std::vector<KernelKey> added;
  std::vector<KernelKey> removed;
  // Rules that could not be tested, which must never pass for met.
  std::vector<std::string> unknown;

  void lacks(const KernelKey& kernel, std::string_view what) {
    unknown.push_back(
        fmt::format("the file has no figure for the {} of {}{}", what, kernel_words(kernel.first),
                    kernel.second.empty() ? "; it names no GPU, so give --target" : " on " + kernel.second));
  }
};

Figures figures_of(const Assessment& row) {
  return {row.waves ? row.waves->max.value() : Figure{}, row.resident ? row.resident->workgroups.value() : Figure{},
          row.kernel->vgpr_spills, row.kernel->sgpr_spills, row.kernel->scratch};
}

void check_min_waves(const Assessment& row, const KernelKey& key, Waves least, Verdict& verdict) {
  if (!row.waves) {
    verdict.lacks(key, "waves");
    return;
  }
  if (row.dynamic_lds.value_or(0) != 0 && !row.resident) verdict.lacks(key, "launch size (give --workgroup)");
  // The printed figure knows nothing of dynamic LDS, or of a launch that cannot happen.
  const bool by_residency =
      row.resident && (row.dynamic_lds.value_or(0) != 0 || row.resident->workgroups == Workgroups{});
  const Waves waves = by_residency ? std::min(row.waves->max, row.resident_per_simd) : row.waves->max;
  if (waves < least) {
    verdict.violations.push_back({key, "min_waves", "waves", least.value(), waves.value(),
                                  waves == Waves{} && row.workgroup
                                      ? fmt::format("it cannot launch with {} threads", *row.workgroup)
                                      : fmt::format("{}, below {}", counted(waves, "wave"), least)});
  }
}

void check_no_spills(const Assessment& row, const KernelKey& key, Verdict& verdict) {
  const Figures figures = figures_of(row);
  for (std::size_t i = 0; i < figures.size(); ++i) {
    const GuardedFigure& guarded = guarded_figures[i];
    if (!guarded.key.ends_with("_spills")) continue;
    if (!figures[i]) {
      verdict.lacks(key, guarded.words);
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
             Verdict& verdict) {
  for (std::size_t figure = 0; figure < guarded_figures.size(); ++figure) {
    const GuardedFigure& guarded = guarded_figures[figure];
    const std::vector<std::uint32_t> old_values = worst_first(before, figure);
    const std::vector<std::uint32_t> new_values = worst_first(now, figure);
    if (new_values.empty() && !old_values.empty()) verdict.lacks(key, guarded.words);
    if (new_values.empty() || old_values.empty()) continue;
    for (std::size_t i = 0; i < (old_values.size() == new_values.size() ? old_values.size() : 1); ++i) {
      if (guarded.more_is_better ? new_values[i] >= old_values[i] : new_values[i] <= old_values[i]) continue;
      verdict.violations.push_back({key, "baseline", guarded.key, old_values[i], new_values[i],
                                    fmt::format("{} went from {} to {}", guarded.words, old_values[i], new_values[i])});
    }
  }
}

void check_baseline(const KernelSet& set, const Baseline& baseline, Verdict& verdict) {
  Baseline current;
  for (const Assessment& row : set.rows) current[{row.kernel->name, row.kernel->target}].push_back(figures_of(row));
  for (const auto& [key, now] : current) {
    if (const auto before = baseline.find(key); before != baseline.end()) {
      compare(key, before->second, now, verdict);
    } else {
      verdict.added.push_back(key);
    }
  }
  if (!current.empty() && verdict.added.size() == current.size())
    report_error("note: no kernel has the name and target of one in the baseline, so none was compared");
  for (const auto& [key, before] : baseline) {
    if (!current.contains(key) && set.selects(key.first, key.second)) verdict.removed.push_back(key);
  }
}

void print_json(const KernelSet& set, const Verdict& verdict) {
  const auto kernel_json = [](const KernelKey& key) {
    return Json{{"name", key.first}, {"target", key.second.empty() ? Json() : Json(key.second)}};
  };
  Json document{
      {"checked", set.rows.size()}, {"errors", set.errors()}, {"added", Json::array()}, {"removed", Json::array()}};
  for (const std::string& error : verdict.unknown) document["errors"].push_back(error);
  for (const KernelKey& key : verdict.added) document["added"].push_back(kernel_json(key));
  for (const KernelKey& key : verdict.removed) document["removed"].push_back(kernel_json(key));
  std::vector<std::string> items;
  for (const Violation& violation : verdict.violations) {
    Json item = kernel_json(violation.kernel);
    item.update({{"rule", violation.rule},
                 {"figure", violation.figure},
                 {"limit", violation.limit},
                 {"value", violation.value},
                 {"message", violation.message}});
    items.push_back(json_line(item));
  }
  print_document(std::move(document), "violations", items);
}

void print_text(const KernelSet& set, const Verdict& verdict, bool complete) {
  const auto words = [](const KernelKey& key) {
    return kernel_words(key.first) + (key.second.empty() ? "" : " on " + printable(key.second));
  };
  for (const Violation& violation : verdict.violations)
    fmt::print("{} {}: {}\n", alert("FAIL"), words(violation.kernel), violation.message);
  for (const KernelKey& key : verdict.added) fmt::print("added {}\n", words(key));
  for (const KernelKey& key : verdict.removed) fmt::print("removed {}\n", words(key));
  fmt::print("{} in {}{}.\n", counted(verdict.violations.size(), "violation"), counted(set.rows.size(), "kernel"),
             complete ? "" : ", but the check is incomplete");
}

}  // namespace

int run_check(const CheckOptions& options) {
  if (!options.min_waves && !options.no_spills && options.baseline.empty())
    refuse("give a rule: --min-waves, --no-spills or --baseline");
  Baseline baseline;
  if (!options.baseline.empty())
    baseline = at_place(options.baseline, [&] { return read_baseline(InputFile{options.baseline}.text()); });
  const KernelSet set{options};
  Verdict verdict;
  for (const Assessment& row : set.rows) {
    const KernelKey key{row.kernel->name, row.kernel->target};
    if (options.min_waves) check_min_waves(row, key, *options.min_waves, verdict);
    if (options.no_spills) check_no_spills(row, key, verdict);
  }
  if (!baseline.empty()) check_baseline(set, baseline, verdict);

  const bool complete = set.errors().empty() && verdict.unknown.empty();
  if (options.json) {
    print_json(set, verdict);
  } else if (!set.rows.empty()) {
    print_text(set, verdict, complete);
  }
  if (verdict.unknown.size() > 1)
    refuse("{} (and {} more figures are missing)", verdict.unknown.front(), verdict.unknown.size() - 1);
  if (verdict.unknown.size() == 1) refuse("{}", verdict.unknown.front());
  if (!complete) return exit_bad_input;
  return verdict.violations.empty() ? 0 : exit_violation;
}

}  // namespace regbudget::tool
