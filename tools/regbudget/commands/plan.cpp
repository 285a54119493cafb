#include <regbudget/analysis/remat.hpp>

#include "commands/mir_report.hpp"
#include "commands/plan_edits.hpp"
#include "readers/mir/traits.hpp"
#include "readers/profile.hpp"
#include "render/words.hpp"

namespace regbudget::tool {
namespace {

using Profiles = std::map<std::string, FunctionProfile>;

struct Weights {
  ProfiledFrequencies blocks;
  std::vector<std::string> source_names;
};

Profiles load_profiles(const PlanOptions& options, const MirInput& input) {
  if (options.profile.empty()) return {};
  return at_place(options.profile, [&] {
    InputFile file{options.profile};
    Profiles profiles = read_profile(file.text());
    if (std::ranges::none_of(input.chosen(),
                             [&](const mir::FunctionText* function) { return profiles.contains(function->name); })) {
      refuse("it names none of the functions to plan");
    }
    return profiles;
  });
}

Weights weigh(const AnalyzedFunction& function, const Profiles& profiles) {
  const ControlFlow& flow = function.liveness.function().control_flow();
  const std::vector<double> estimated = estimate_frequencies(flow);
  const auto counts = profiles.find(function.text->name);
  if (counts == profiles.end()) return {{estimated}, {}};
  MappedProfile mapped = at_place("the profile of " + function.text->name, [&] {
    return map_profile(counts->second, function.module->blocks(function.text->name), function.sources, flow);
  });
  return {*apply_profile(mapped.profile, flow, mapped.sources, estimated), std::move(mapped.names)};
}

Budget chosen_budget(const AnalyzedFunction& function, const PlanOptions& options) {
  if (!options.waves) return function.budget;
  require_valid(validate(function.target, *options.waves));
  Budget aimed = budget(function.target, *options.waves);
  aimed.workgroup = function.budget.workgroup;
  aimed.lds = function.budget.lds;
  aimed.waves_per_eu.max = function.budget.waves_per_eu.max;
  return aimed;
}

std::string json_report(const AnalyzedFunction& function, const Budget& aimed, const Weights& weights,
                        const Plan& result) {
  const std::vector<std::string> names = value_names(function, result.rewrite);
  Json report = function_json(function);
  report.update({{"budget", aimed},
                 {"fits", result.after.excess.fits()},
                 {"vectors_fit", result.after.excess.vectors_fit()},
                 {"before", result.before},
                 {"after", result.after},
                 {"cost", result.cost},
                 {"moves", Json::array()},
                 {"obstacle", nullptr},
                 {"profile", nullptr}});
  for (const Move& move : result.rewrite.moves) {
    Json& entry = report["moves"].emplace_back(place_json(function, place_of(function.liveness, move.before)));
    entry["value"] = "%" + names[move.value.index];
    entry["copy"] = "%" + names[move.copy.index];
    entry["kind"] = name(function.liveness.function().value(move.value).kind);
    entry["cost"] = move.cost;
    for (const InstructionId def : move.defs) entry["def_lines"].push_back(function.line(def));
  }
  if (result.obstacle) report["obstacle"] = peak_json(function, *result.obstacle);
  if (weights.blocks.profiled) {
    report["profile"] = weights.blocks;
    for (Json& rejection : report["profile"]["rejections"])
      rejection["source"] = weights.source_names[rejection["source"].get<std::size_t>()];
  }
  return json_line(report);
}

std::string move_lines(const AnalyzedFunction& function, const Plan& result) {
  Table table{{"Value", "By", ">Cost", "Recomputed before"}};
  for (const Move& move : result.rewrite.moves) {
    table.add(fmt::format("%{}", function.sources.values[move.value.index].name),
              function.parsed(move.defs.front()).opcode, fmt::format("{:.4g}", move.cost),
              place_words(function, place_of(function.liveness, move.before)));
  }
  return table.text("  ");
}

std::string text_report(const AnalyzedFunction& function, const Budget& aimed, const Weights& weights,
                        const Plan& result) {
  std::string text = title_line(function);
  if (result.rewrite.moves.empty()) {
    text += result.reached ? "It fits as it is.\n" : alert("It does not fit, and no safe move helps.") + "\n";
  } else {
    text += fmt::format("{} with {}, at a cost of {:.4g}.\nBefore: {}",
                        result.reached ? "It fits" : alert("It gets nearer, but does not fit,"),
                        counted(result.rewrite.moves.size(), "move"), result.cost, peak_line(aimed, result.before));
  }
  text += (result.rewrite.moves.empty() ? "Peak: " : "After:  ") + peak_line(aimed, result.after) +
          excess_line(result.after.excess);
  if (!result.rewrite.moves.empty()) text += move_lines(function, result);
  if (const Maybe<Peak>& peak = result.obstacle; peak && peak->place) {
    text += fmt::format("In the way: {} {} at {}:\n{}", peak->count, kind_words(peak->kind),
                        place_words(function, *peak->place), contributor_lines(function, peak->values));
  }
  if (!weights.blocks.profiled) return text;
  text += fmt::format("Profile: {} accepted, {} rejected, {} changed.\n", weights.blocks.accepted,
                      weights.blocks.rejections.size(), weights.blocks.changed);
  for (const Rejection& rejection : weights.blocks.rejections) {
    text += fmt::format("  Rejected {}: {}.\n", printable(weights.source_names[rejection.source.index]),
                        describe(rejection.reason));
  }
  return text;
}

}  // namespace

int run_plan(const PlanOptions& options) {
  require_distinct(options.output, {options.path, options.profile});
  const MirInput input{options};
  const Profiles profiles = load_profiles(options, input);
  std::vector<std::string> reports;
  std::vector<Edit> edits;
  input.analyze_each([&](const AnalyzedFunction& function) {
    const Budget aimed = chosen_budget(function, options);
    const Weights weights = weigh(function, profiles);
    const Plan result =
        *plan(function.target, aimed, function.liveness, mir::read_traits(*function.text, function.liveness.function()),
              weights.blocks.frequencies, options.vectors_fit ? Goal::vectors_fit : Goal::fits);
    reports.push_back((options.json ? json_report : text_report)(function, aimed, weights, result));
    if (!options.output.empty()) add_plan_edits(function, result.rewrite, line_end(input.text()), edits);
  });
  if (!options.output.empty()) write_file(options.output, apply_edits(input.text(), std::move(edits)));
  print_reports(options, reports);
  return 0;
}

}  // namespace regbudget::tool
