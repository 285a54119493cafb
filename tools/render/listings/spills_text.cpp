#include "render/listings/listings.hpp"
#include "render/listings/words.hpp"

namespace regbudget::tool {
namespace {

bool is_private_memory(const FunctionHeading& heading) {
  return std::ranges::count(heading.advice, AdviceCode::private_memory, &Advice::code) != 0;
}

// "15 reloads in the loop at attention.hip:53, the rest outside."
std::string own_spill_words(const FunctionSpills& function) {
  const Calls& calls = function.heading.calls;
  const std::string_view no_spills =
      calls.are_known && calls.reached.empty() ? "It has no spills" : "It has no spills of its own";
  if (function.groups.empty()) return std::string{no_spills};
  if (weight_of(function.counts).second == 0)
    return fmt::format("{}, only {}", no_spills, spill_words(function.counts));
  // Memory costs the most, so the innermost loop that goes to memory leads.
  auto lead = std::ranges::find_if(
      function.groups, [](const SpillGroup& group) { return group.loop && weight_of(group.counts).first != 0; });
  if (lead == function.groups.end()) lead = function.groups.begin();
  if (!lead->loop) return spill_words(lead->counts) + ", none in a loop";
  const auto loops =
      std::ranges::count_if(function.groups, [](const SpillGroup& group) { return group.loop.has_value(); });
  std::string text = spill_words(lead->counts) + " in " + loop_words(*lead->loop);
  if (loops > 1) text += ", more in " + counted(static_cast<std::uint64_t>(loops - 1), "other loop");
  return function.groups.back().loop ? text : text + ", the rest outside";
}

// Its own spills, and those of its worst callee.
std::string lead_words(const FunctionSpills& function) {
  const FunctionHeading& heading = function.heading;
  std::string text = own_spill_words(function);
  if (is_private_memory(heading) && heading.allocated->scratch.value_or(0) != 0)
    text += fmt::format(". Private variables take {} of scratch", counted(*heading.allocated->scratch, "byte"));
  if (const Callee* worst = worst_callee(heading.calls)) {
    const bool is_in_loops = weight_of(worst->spills.in_loops).second != 0;
    text += fmt::format(". Its callee {} has {}{}", kernel_words(worst->name),
                        spill_words(is_in_loops ? worst->spills.in_loops : worst->spills.outside_loops),
                        is_in_loops ? " in loops" : ", none in a loop");
  }
  return heading.calls.are_known ? text : text + ". It calls code that could not be followed, which may spill";
}

std::string site_lines(const SpillGroup& group, bool is_brief) {
  const std::size_t rows = is_brief ? std::min<std::size_t>(8, group.sites.size()) : group.sites.size();
  Table table{{"Instructions", "First at", "Source"}};
  std::vector<const std::vector<SourceLine>*> lines;
  for (const SpillSite& site : std::span{group.sites}.first(rows)) {
    table.add(spill_words(site.counts), fmt::format("line {}, bb.{}", site.first.line, site.first.block),
              source_words(site.first));
    lines.push_back(&site.lines);
  }
  std::string text = with_source_lines(table.without_empty_columns(), lines);
  if (rows == group.sites.size()) return text;
  return text + fmt::format("  and {}, which --all lists.\n", counted(group.sites.size() - rows, "more place"));
}

std::string function_lines(const FunctionSpills& function, bool is_brief, Style style) {
  const FunctionHeading& heading = function.heading;
  const bool loops_to_memory = std::ranges::any_of(
      function.groups, [](const SpillGroup& group) { return group.loop && weight_of(group.counts).first != 0; });
  const std::string lead = lead_words(function) + ".";
  std::string text = title_line(heading, style) + (loops_to_memory ? style.alert(lead) : lead) + "\n";
  if (function.groups.empty() && !is_private_memory(heading) && !heading.calls.has_indirect_call) return text;
  for (const SpillGroup& group : function.groups) {
    text += fmt::format(
        "{}: {}.\n{}",
        group.loop ? fmt::format("In {} (depth {})", loop_words(*group.loop), group.loop->depth) : "Outside loops",
        spill_words(group.counts), site_lines(group, is_brief));
  }
  if (function.counts[static_cast<std::size_t>(SpillKind::scratch)] != 0 && !is_private_memory(heading))
    text += "A scratch access is a spill or a private variable. Only the compiler's own assembly marks the spills.\n";
  return text + debug_hint(heading) + counts_line(heading) + banks_line(heading.whole) + call_lines(heading) +
         outcome_lines(heading, style);
}

}  // namespace

std::string text_report(const SpillsAnswer& answer, Style style) {
  if (!answer.is_summary()) {
    return joined_reports(answer.functions, [&](const FunctionSpills& function) {
      return function_lines(function, answer.is_brief, style);
    });
  }
  Table table{{"GPU", ">Waves", "Function", "Spills"}};
  for (const FunctionSpills& function : answer.functions) {
    const FunctionHeading& heading = function.heading;
    table.add(heading.target.name(), heading.waves(), name_words(heading),
              lead_words(function) + (heading.doubts.empty() ? "" : " (approximate)"));
  }
  return summary_line(answer.functions.size(), answer.total, style) + table.text();
}

}  // namespace regbudget::tool
