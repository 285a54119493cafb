#include "answers/listings/plan.hpp"

#include <regbudget/analysis/passes.hpp>
#include <regbudget/fmt.hpp>

#include "formats/mir/recomputing.hpp"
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

// `machine` has names for the copies already.
std::vector<ReportedMove> report_moves(const Analysis& analysis, const Plan& chosen,
                                       const mir::MachineFunction& machine) {
  const auto name_of = [&](ValueId value) { return std::string{"%"}.append(machine.values[value.index].name); };
  std::vector<ReportedMove> moves;
  for (const Move& move : chosen.rewrite.moves) {
    moves.push_back({name_of(move.value),
                     name_of(move.copy),
                     analysis.liveness.function().value(move.value).kind,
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

FunctionPlan plan_function(const PlanRequest& request, const MirInput& input, mir::MachineFunction& machine,
                           std::size_t index, const Profile& profile) {
  const auto shared = std::make_shared<const Analysis>(input.analysis(input.listing(machine)));
  const Analysis& analysis = *shared;
  const Target& target = analysis.target;
  Weights weights = weigh(analysis, input.module(), profile);
  if (request.waves) require_valid(validate(target, *request.waves));
  const Budget aimed = request.waves ? budget(target, *request.waves, analysis.budget) : analysis.budget;
  const Function& function = analysis.liveness.function();
  // Most functions fit, and then nothing asks for their traits.
  const bool fits = reaches(request.goal, demand(target, aimed, analysis.liveness, function.instructions()));
  const Program given{std::shared_ptr<const Liveness>{shared, &analysis.liveness},
                      fits ? std::vector<InstructionTraits>{} : mir::traits_of(machine, function),
                      weights.blocks.frequencies};
  if (!request.with_rewrite) machine.discard_body();
  const auto [chosen, planned] = plan(target, aimed, given, request.goal);
  mir::name_new_values(planned, machine);
  if (request.with_rewrite) mir::apply_recomputation(planned, machine);
  FunctionPlan result{plan_heading(analysis, aimed, chosen.after),
                      chosen.before,
                      chosen.reached,
                      chosen.cost,
                      std::move(weights.blocks),
                      std::move(weights.source_names),
                      report_moves(analysis, chosen, machine)};
  if (const Maybe<Advice> overrun =
          chosen.reached ? expected_overrun(aimed, chosen.after, analysis.expected_of(planned.liveness(), aimed))
                         : Maybe<Advice>{})
    result.heading.advice.insert(result.heading.advice.begin() + 1, *overrun);
  if (chosen.obstacle) result.obstacle = named_peak(analysis, *chosen.obstacle, request.with_values, chosen.hindrances);
  if (!request.with_rewrite || !request.waves) return result;
  const WavesRequest asked = request_waves(*request.waves, chosen.reached, analysis, input.module());
  if (asked.status == WavesRequest::Status::set) {
    machine.header_edits =
        input.module().set_attribute(analysis.legend.name, waves_attribute, asked.value, index, machine.line_end());
  }
  result.waves_request = asked;
  return result;
}

}  // namespace

PlanAnswer answer(const PlanRequest& request) {
  const MirInput input{request.input};
  const Profile profile = load_profile(request.profile, input);
  const auto plan_one = [&](mir::MachineFunction& machine, std::size_t index) {
    return plan_function(request, input, machine, index, profile);
  };
  return input.run(plan_one, request.with_rewrite ? mir::Resume::before_scheduler : Maybe<mir::Resume>{});
}

}  // namespace regbudget::tool
