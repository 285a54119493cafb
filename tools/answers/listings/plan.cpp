#include "answers/listings/plan.hpp"

#include <regbudget/analysis/remat.hpp>
#include <regbudget/fmt.hpp>

#include "formats/mir/plan_edits.hpp"
#include "formats/mir/source_blocks.hpp"
#include "formats/mir/traits.hpp"
#include "formats/profile.hpp"

namespace regbudget::tool {
namespace {

struct Weights {
  ProfiledFrequencies blocks;
  std::vector<std::string> source_names;
};

Profile load_profile(const std::string& path, const MirInput& input) {
  if (path.empty()) return {};
  return at_place(path, [&] {
    InputFile file{path};
    Profile profile = read_profile(file.text());
    if (std::ranges::none_of(input.chosen(),
                             [&](const mir::FunctionText* function) { return profile.contains(function->name); })) {
      refuse("it names none of the functions to plan");
    }
    return profile;
  });
}

Weights weigh(const Analysis& analysis, const mir::IrModule& module, const Profile& profile) {
  const ControlFlow& flow = analysis.liveness.function().control_flow();
  const std::vector<double> estimated = estimate_frequencies(flow);
  const std::string& name = analysis.legend.name;
  const auto counts = profile.find(name);
  if (counts == profile.end()) return {{estimated}, {}};
  mir::MappedProfile mapped = at_place("the profile of " + name, [&] {
    return mir::map_profile(counts->second, module.blocks(name), analysis.legend, flow);
  });
  return {*apply_profile(mapped.profile, flow, mapped.sources, estimated), std::move(mapped.names)};
}

std::vector<ReportedMove> report_moves(const Analysis& analysis, const mir::PlannedFunction& planned) {
  std::vector<ReportedMove> moves;
  if (planned.rewrite->moves.empty()) return moves;
  const std::vector<std::string> names = mir::value_names(planned);
  for (const Move& move : planned.rewrite->moves) {
    moves.push_back({names[move.value.index],
                     names[move.copy.index],
                     planned.function->value(move.value).kind,
                     move.cost,
                     {},
                     named_place(analysis, move.before)});
    for (const InstructionId def : move.defs) moves.back().defs.push_back(named_place(analysis, def));
  }
  return moves;
}

constexpr std::string_view waves_attribute = "amdgpu-waves-per-eu";

WavesRequest request_waves(Waves aimed, bool reached, const Analysis& analysis, const mir::IrModule& module) {
  using enum WavesRequest::Status;
  const Budget& own = analysis.budget;
  const Waves possible = waves_to_request(analysis.target, aimed, own);
  WavesRequest result{set, aimed, possible, fmt::format("{}", possible)};
  // A maximum that the function has stays in force.
  if (contains(module.attributes(analysis.legend.name)[waves_attribute], ","))
    result.value += fmt::format(",{}", own.waves_per_eu.max);
  if (!module.defines(analysis.legend.name)) result.status = no_ir;
  if (!reached) result.status = unreached;
  if (possible <= own.waves_per_eu.min) result.status = needless;
  return result;
}

Maybe<Advice> overrun_after(const Plan& chosen, const Analysis& analysis, const Budget& aimed) {
  if (!chosen.reached) return {};
  const auto overrun = [&](const Liveness& liveness) {
    return expected_overrun(aimed, chosen.after, analysis.expected_of(liveness, aimed));
  };
  if (chosen.rewrite.moves.empty()) return overrun(analysis.liveness);
  const Result<Liveness> rewritten = analyze(chosen.rewrite.function);
  return rewritten ? overrun(*rewritten) : Maybe<Advice>{};
}

FunctionPlan plan_function(const PlanRequest& request, const MirInput& input, const Analysis& analysis,
                           std::size_t index, Weights weights, std::vector<Edit>& edits) {
  const mir::FunctionText& text = *input.chosen()[index];
  const Target& target = analysis.target;
  const Function& function = analysis.liveness.function();
  if (request.waves) require_valid(validate(target, *request.waves));
  const Budget aimed = request.waves ? budget(target, *request.waves, analysis.budget) : analysis.budget;
  // Reading the traits takes a second pass over the text, and most functions need no plan.
  const bool is_done = reaches(request.goal, demand(target, aimed, analysis.liveness, analysis.instructions()));
  const std::vector<InstructionTraits> traits =
      is_done ? std::vector<InstructionTraits>(analysis.instructions().size()) : mir::read_traits(text, function);
  const Plan chosen = *plan(target, aimed, analysis.liveness, traits, weights.blocks.frequencies, request.goal);
  const mir::PlannedFunction planned{&text, &analysis.legend, &function, &chosen.rewrite};
  FunctionPlan result{plan_heading(analysis, aimed, chosen.after),
                      chosen.before,
                      chosen.reached,
                      chosen.cost,
                      std::move(weights.blocks),
                      std::move(weights.source_names),
                      report_moves(analysis, planned)};
  if (const Maybe<Advice> overrun = overrun_after(chosen, analysis, aimed))
    result.heading.advice.insert(result.heading.advice.begin() + 1, *overrun);
  if (chosen.obstacle) result.obstacle = named_peak(analysis, *chosen.obstacle, request.with_values, chosen.hindrances);
  if (!request.with_rewrite) return result;
  if (request.waves) {
    const WavesRequest asked = request_waves(*request.waves, chosen.reached, analysis, input.module());
    if (asked.status == WavesRequest::Status::set)
      edits = input.module().set_attribute(text.name, waves_attribute, asked.value, index, line_end(input.text()));
    result.waves_request = asked;
  }
  mir::add_plan_edits(planned, line_end(input.text()), edits);
  return result;
}

}  // namespace

PlanAnswer answer(const PlanRequest& request) {
  const MirInput input{request.input};
  const Profile profile = load_profile(request.profile, input);
  std::vector<std::vector<Edit>> edits(input.chosen().size());
  PlanAnswer result;
  result.functions = input.report_each([&](const Analysis& analysis, std::size_t i) {
    return plan_function(request, input, analysis, i, weigh(analysis, input.module(), profile), edits[i]);
  });
  result.notes = input.notes();
  if (request.with_rewrite) result.rewritten = input.rewritten(std::move(edits), mir::Resume::before_scheduler);
  return result;
}

}  // namespace regbudget::tool
