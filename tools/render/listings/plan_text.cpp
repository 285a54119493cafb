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

std::string plan_lines(const FunctionPlan& plan, Style style) {
  const FunctionHeading& heading = plan.heading;
  const std::string after = peak_line(heading.budget, heading.demand) + excess_line(heading.demand, style);
  std::string text = title_line(heading, style);
  // The default goal counts as LLVM's scheduler does, which leaves the other bank unused.
  const std::string_view measure =
      !plan.reached && heading.demand.forecast.outcome < SpillOutcome::memory && !heading.demand.excess.vectors_fit()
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
