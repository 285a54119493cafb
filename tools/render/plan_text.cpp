// The two commands that rewrite MIR: plan and pad.
#include "render/listing_words.hpp"
#include "render/listings.hpp"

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
  const std::string after = peak_line(heading.budget, heading.demand) + excess_line(heading.demand.excess, style);
  std::string text = title_line(heading, style);
  if (plan.moves.empty()) {
    text += (plan.reached ? "It fits as it is." : style.alert("It does not fit, and no safe move helps.")) +
            "\nPeak: " + after;
  } else {
    text += fmt::format("{} with {}, at a cost of {:.4g}.\nBefore: {}After:  {}{}",
                        plan.reached ? "It fits" : style.alert("It gets nearer, but does not fit,"),
                        counted(plan.moves.size(), "move"), plan.cost, peak_line(heading.budget, plan.before), after,
                        move_lines(plan.moves));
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
