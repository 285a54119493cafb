// The two commands that rewrite MIR: plan and pad.
#include "render/listings/listings.hpp"
#include "render/listings/words.hpp"

namespace regbudget::tool {
namespace {

std::string move_lines(const std::vector<ReportedMove>& moves) {
  Table table{{"Value", "By", ">Cost", "Recomputed before"}};
  for (const ReportedMove& move : moves)
    table.add(move.value, move.defs.front().opcode, fmt::format("{:.4g}", move.cost), place_words(move.before));
  return table.text("  ");
}

std::string profile_lines(const FunctionPlan& plan) {
  const ProfiledFrequencies& weights = plan.weights;
  if (!weights.profiled) return "";
  std::string text = fmt::format("Profile: {} accepted, {} rejected, {} changed.\n", weights.accepted,
                                 weights.rejections.size(), weights.changed);
  for (const Rejection& rejection : weights.rejections) {
    text += fmt::format("  Rejected {}: {}.\n", printable(plan.source_names[rejection.source.index]),
                        describe(rejection.reason));
  }
  return text;
}

std::string request_lines(const WavesRequest& asked, Style style) {
  const std::string waves = counted(asked.possible, "wave");
  const std::string attribute = fmt::format(R"("amdgpu-waves-per-eu"="{}")", asked.value);
  std::string text;
  if (asked.possible < asked.aimed)
    text = fmt::format("Its LDS, workgroup size or maximum of waves allows only {}, not {}.\n", waves, asked.aimed);
  switch (asked.status) {
    case WavesRequest::Status::set:
      return text + fmt::format("The output sets {}, which holds the compiler to {}.\n", attribute, waves);
    case WavesRequest::Status::unreached:
      return text + fmt::format("The output does not ask for {}, since forcing them may spill.\n", waves);
    case WavesRequest::Status::no_ir:
      return text +
             style.alert(fmt::format("The file has no IR for this function, so the output cannot ask for {}.", waves)) +
             fmt::format(" Without {}, the compiler may use more registers.\n", attribute);
    case WavesRequest::Status::needless: break;
  }
  return text;
}

std::string plan_lines(const FunctionPlan& plan, Style style) {
  const FunctionHeading& heading = plan.heading;
  const std::string after =
      peak_line(heading.budget, heading.demand) + banks_line(heading.demand) + excess_line(heading.demand, style);
  std::string text = title_line(heading, style);
  // The default goal counts as LLVM's scheduler does, which leaves the other bank unused.
  const std::string_view measure = !plan.reached && heading.demand.forecast.outcome < SpillOutcome::memory &&
                                           !heading.demand.excess.vectors_fit() &&
                                           heading.demand.footprint == heading.demand.total_vgprs
                                       ? " by the scheduler's count"
                                       : "";
  if (plan.moves.empty()) {
    text += outcome_lines(heading, style) +
            (plan.reached ? "It needs no move."
                          : style.alert(fmt::format("It does not fit{}, and no safe move helps.", measure))) +
            "\nPeak: " + after;
  } else {
    text += fmt::format(
        "{} with {}, at a cost of {:.4g}.\n{}Before: {}After:  {}{}",
        plan.reached ? "It reaches the goal" : style.alert(fmt::format("It gets nearer, but does not fit{},", measure)),
        counted(plan.moves.size(), "move"), plan.cost, outcome_lines(heading, style),
        peak_line(heading.budget, plan.before), after, move_lines(plan.moves));
  }
  if (const auto& peak = plan.obstacle; peak && peak->place) {
    text += fmt::format("In the way: {} {} at {}:\n{}", peak->count, kind_words(peak->kind), place_words(*peak->place),
                        group_lines(peak->groups));
  }
  if (plan.waves_request) text += request_lines(*plan.waves_request, style);
  return text + profile_lines(plan);
}

}  // namespace

std::string text_report(const PlanAnswer& answer, Style style) {
  return joined_reports(answer.functions, [&](const FunctionPlan& plan) { return plan_lines(plan, style); });
}

std::string text_report(const PadAnswer& answer, Style /*style*/) {
  return fmt::format("{} {}, {} of code.\n", answer.rewritten.empty() ? "Would add" : "Added",
                     counted(answer.instructions, "s_nop instruction"), counted(answer.code_bytes, "byte"));
}

}  // namespace regbudget::tool
