#include "render/listings/words.hpp"

#include <fmt/ranges.h>

#include <set>

#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// The advice before this one says what the allocator will do, or did.
auto first_remedy(const FunctionHeading& heading) {
  return std::ranges::find_if(heading.advice, [](const Advice& advice) {
    using enum AdviceCode;
    return advice.code == free_registers || advice.code == no_next_wave || advice.code == next_wave ||
           advice.code == next_workgroup || advice.code == more_registers;
  });
}

auto forcing(const FunctionHeading& heading) {
  return std::ranges::find(first_remedy(heading), heading.advice.end(), AdviceCode::force_waves, &Advice::code);
}

std::string doubt_lines(const std::vector<Doubt>& doubts, Style style) {
  constexpr std::size_t shown = 5;
  if (doubts.empty()) return "";
  std::string text = style.alert("The figures are approximate:") + "\n";
  for (const Doubt& doubt : std::span{doubts}.first(std::min(shown, doubts.size())))
    text += fmt::format("  line {}: {}\n", doubt.line, printable(doubt.reason));
  if (doubts.size() > shown)
    text += fmt::format("  and {}, which --json lists.\n", counted(doubts.size() - shown, "more line"));
  return text;
}

std::string first_few(const std::vector<std::string>& names) {
  constexpr std::size_t shown = 3;
  const std::string some = fmt::format("{}", fmt::join(std::span{names}.first(std::min(shown, names.size())), " "));
  return shortened(names.size() > shown ? fmt::format("{} +{}", some, names.size() - shown) : some, 60);
}

// The middle of a long chain of calls is mostly a library's own layers.
std::string chain_lines(const std::vector<SourceLine>& lines, std::set<std::string>& quoted) {
  constexpr std::size_t ends = 2;
  // The table has both ends of a chain already.
  const bool is_long = lines.size() > 2;
  std::string text;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i == ends && lines.size() > (2 * ends) + 1) {
      text += fmt::format("{:13}through {}\n", "", counted(lines.size() - (2 * ends), "more call"));
      i = lines.size() - ends;
    }
    const SourceLine& line = lines[i];
    const std::string place = fmt::format("{}:{}", printable(file_name(line.file)), line.line);
    const bool quotes = line.text && quoted.insert(place).second;
    if (!quotes && !is_long) continue;
    text += fmt::format("{:13}{}{}{}\n", "", is_long && i > 0 ? "in " : "", place,
                        quotes ? " | " + shortened(trim(without_tabs(*line.text)), 120) : "");
  }
  return text;
}

}  // namespace

std::string without_tabs(std::string_view text) {
  std::string spaced;
  for (const char c : text) spaced.append(c == '\t' ? 4 - (spaced.size() % 4) : 1, c == '\t' ? ' ' : c);
  return spaced;
}

std::string title_line(const FunctionHeading& heading, Style style) {
  std::string text =
      fmt::format("{} on {}", style.headline(shortened(demangled(heading.name), 160)), target_words(heading.target));
  if (!heading.origin.empty()) text += ", from " + printable(heading.origin);
  if (heading.is_unscheduled) {
    text +=
        "\nThis MIR is from before LLVM's scheduler. The figures hold for its order only, and LLVM's counts are "
        "unknown.";
  } else if (heading.stage == Stage::mir) {
    text += "\nThis is a forecast from MIR, and the finished kernel can differ.";
  }
  const std::span fault = std::span{heading.advice}.first(heading.is_broken() ? 1 : 0);
  return text + "\n" + advice_lines(heading.target, fault, style) + doubt_lines(heading.doubts, style);
}

std::string peak_line(const Budget& budget, const Demand& needed, std::string_view before_waves) {
  return fmt::format("{} of {} VGPRs, {} of {} SGPRs; {}{} per SIMD.\n", needed.footprint, budget.total_vgprs,
                     needed.sgprs, budget.sgprs, before_waves, counted(needed.waves, "wave"));
}

std::string banks_line(const Demand& needed) {
  if (needed.footprint == needed.total_vgprs) return "";
  return fmt::format(
      "At most {} are live at once, but ArchVGPRs and AGPRs peak apart, and with one accum_offset they take {}.\n",
      counted(needed.total_vgprs, "VGPR"), needed.footprint);
}

std::string excess_line(const Demand& needed, Style style) {
  // Where the other bank takes the excess, this count would only mislead.
  if (needed.forecast.outcome == SpillOutcome::fits || needed.forecast.outcome == SpillOutcome::copies) return "";
  const Excess& over = needed.excess;
  std::vector<std::string> spills;
  if (over.sgprs != Sgprs{})
    spills.push_back(fmt::format("{} (held in {})", counted(over.sgprs, "SGPR"), counted(over.spill_vgprs, "VGPR")));
  const bool in_memory = needed.forecast.outcome == SpillOutcome::memory;
  if (in_memory && over.vgprs != Vgprs{}) spills.push_back(counted(over.vgprs, "ArchVGPR"));
  if (in_memory && over.agprs != Agprs{}) spills.push_back(counted(over.agprs, "AGPR"));
  if (in_memory && over.total_vgprs.value() > over.vgprs.value())
    spills.push_back(fmt::format("{} in the shared file", over.total_vgprs));
  return spills.empty() ? "" : style.alert("Over by " + listed(spills) + ".") + "\n";
}

std::string outcome_lines(const FunctionHeading& heading, Style style) {
  std::vector<Advice> verdicts{heading.advice.begin() + (heading.is_broken() ? 1 : 0), first_remedy(heading)};
  std::ranges::stable_partition(verdicts,
                                [](const Advice& advice) { return advice.code == AdviceCode::expected_allocation; });
  return advice_lines(heading.target, verdicts, style);
}

std::string counts_line(const FunctionHeading& heading) {
  if (heading.is_unscheduled) {
    return fmt::format("In this order, {} and {} are live, against a budget of {} and {}.\n",
                       counted(heading.demand.footprint, "VGPR"), counted(heading.demand.sgprs, "SGPR"),
                       heading.budget.total_vgprs, heading.budget.sgprs);
  }
  if (heading.stage == Stage::mir) {
    return "Peak: " + peak_line(heading.budget, heading.demand,
                                heading.waves() == heading.demand.waves ? "" : "that alone would allow ");
  }
  const Demand& live = heading.whole;
  const auto& given = heading.allocated;
  if (!given && !heading.doubts.empty()) {
    return fmt::format("About {} and {} are live. The allocation is unknown.\n", counted(live.total_vgprs, "VGPR"),
                       counted(live.sgprs, "SGPR"));
  }
  if (!given) {
    return fmt::format("At most {} and {} are live, which would allow {} per SIMD. The allocation is unknown.\n",
                       counted(live.total_vgprs, "VGPR"), counted(live.sgprs, "SGPR"), counted(live.waves, "wave"));
  }
  if (heading.is_called) {
    return fmt::format(
        "{}{} taken, at most {} live; at most {} live. A kernel that calls it gets at most {} per SIMD.\n",
        heading.calls.are_known ? "" : "At least ", counted(given->total_vgprs, "VGPR"), live.total_vgprs,
        counted(live.sgprs, "SGPR"), counted(given->waves, "wave"));
  }
  const bool launches = std::ranges::count(heading.advice, AdviceCode::cannot_launch, &Advice::code) == 0;
  return fmt::format("{} allocated, at most {} live; {} allocated with the special ones, at most {} live{}.\n",
                     counted(given->total_vgprs, "VGPR"), live.total_vgprs,
                     given->sgprs ? counted(*given->sgprs, "SGPR") : "some SGPRs", live.sgprs,
                     launches ? fmt::format("; {} per SIMD", counted(given->waves, "wave")) : "");
}

std::string heading_lines(const FunctionHeading& heading, Style style) {
  if (heading.stage == Stage::final) {
    return title_line(heading, style) + counts_line(heading) + banks_line(heading.whole) + call_lines(heading) +
           outcome_lines(heading, style);
  }
  return title_line(heading, style) + outcome_lines(heading, style) + counts_line(heading) +
         banks_line(heading.demand) + excess_line(heading.demand, style);
}

std::string remedy_lines(const FunctionHeading& heading, Style style) {
  std::string text = advice_lines(heading.target, {first_remedy(heading), forcing(heading)}, style);
  if (text.empty() || !heading.assumed_sizes || first_remedy(heading)->code == AdviceCode::more_registers) return text;
  if (*heading.assumed_sizes == any_workgroup)
    return text + "That assumes the best launch size; --workgroup sets it.\n";
  return text + fmt::format("That assumes a launch of {} threads, the most that it allows; --workgroup sets it.\n",
                            heading.assumed_sizes->max);
}

std::string forcing_lines(const FunctionHeading& heading, Style style) {
  return advice_lines(heading.target, {forcing(heading), heading.advice.end()}, style);
}

std::string debug_hint(const FunctionHeading& heading) {
  return heading.has_source ? "" : "There are no source lines; compiling with -g or -gline-tables-only adds them.\n";
}

std::string source_words(const NamedPlace& place) { return (place.is_near ? "near " : "") + printable(place.source); }

std::string loop_words(const NamedLoop& loop) {
  return "the loop at " + (loop.source.empty() ? fmt::format("bb.{}", loop.header) : printable(loop.source));
}

std::string spill_words(const SpillCounts& counts) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, spill_kinds.size()> words{
      {{"spill", "spills"},
       {"reload", "reloads"},
       {"scratch access", "scratch accesses"},
       {"lane write", "lane writes"},
       {"lane read", "lane reads"},
       {"copy to an AGPR", "copies to AGPRs"},
       {"copy from an AGPR", "copies from AGPRs"},
       {"copy between AGPRs", "copies between AGPRs"},
       {"save", "saves"},
       {"restore", "restores"}}};
  std::vector<std::string> some;
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    if (counts[kind] != 0)
      some.push_back(fmt::format("{} {}", counts[kind], counts[kind] == 1 ? words[kind].first : words[kind].second));
  }
  return listed(some);
}

std::string with_source_lines(const Table& table, const std::vector<const std::vector<SourceLine>*>& lines) {
  const std::string rows = table.text("  ");
  std::set<std::string> quoted;
  std::string_view rest = rows;
  std::string text = std::string{take_line(rest)} + "\n";
  for (const std::vector<SourceLine>* chain : lines) text.append(take_line(rest)) += "\n" + chain_lines(*chain, quoted);
  return text;
}

std::string name_words(const FunctionHeading& heading) {
  return kernel_words(heading.name) + (heading.origin.empty() ? "" : " from " + printable(heading.origin));
}

std::string summary_line(std::size_t shown, std::size_t total, Style style) {
  return style.headline(fmt::format("The worst {} of {}", shown, counted(total, "function"))) +
         " (--function reports on one, and --all on every one):\n";
}

std::string summary_lines(const std::vector<std::pair<const FunctionHeading*, const NamedPeak*>>& worst,
                          std::size_t total, Style style) {
  Table table{
      {"GPU", ">Waves", ">VGPRs allocated", ">VGPRs live", ">SGPRs live", "Spills to", "Largest group", "Function"}};
  std::string notes;
  for (const auto& [heading, peak] : worst) {
    const Demand& live = heading->demand;
    std::string largest;
    if (!peak->groups.empty()) {
      const ValueGroup& group = peak->groups.front();
      largest = fmt::format("{} by {} {}", group.registers, shortened(group.def.opcode, 40), source_words(group.def));
    }
    if (heading->is_broken()) largest = "broken: beyond its allocation";
    constexpr std::array<std::string_view, 4> homes{"", "lanes", "AGPRs", "memory"};
    std::string allocated = heading->allocated ? fmt::format("{}", heading->allocated->total_vgprs) : "";
    if (heading->expected) allocated = fmt::format("about {}", heading->expected->total_vgprs);
    table.add(heading->target.name(), heading->is_unscheduled ? "?" : fmt::format("{}", heading->waves()), allocated,
              fmt::format("{}{}", heading->doubts.empty() ? "" : "~", live.total_vgprs), live.sgprs,
              heading->knows_outcome ? homes[static_cast<std::size_t>(live.forecast.outcome)] : "?", trim(largest),
              name_words(*heading));
    if (!heading->doubts.empty()) notes = "Figures with ~ are approximate.\n";
    if (heading->stage == Stage::mir) notes = "These are forecasts from MIR, and the finished kernels can differ.\n";
    if (heading->is_unscheduled) notes = "This MIR is from before LLVM's scheduler, so LLVM's counts are unknown.\n";
  }
  return summary_line(worst.size(), total, style) + table.without_empty_columns().text() + notes;
}

std::string place_words(const NamedPlace& place) {
  std::string text = fmt::format("line {}, bb.{}", place.line, place.block);
  if (place.loop_header) text += fmt::format(" (loop bb.{}, depth {})", *place.loop_header, place.loop_depth);
  return place.source.empty() ? text : text + ", " + source_words(place);
}

std::string group_lines(const std::vector<ValueGroup>& groups, std::size_t rows) {
  if (groups.empty()) return "";
  Table table{{">Registers", "Role", "Defined", "By", ">Loop depth", "Values", "Variables", "Source", "Stays because"}};
  std::vector<const std::vector<SourceLine>*> lines;
  for (const ValueGroup& group : std::span{groups}.first(std::min(rows, groups.size()))) {
    table.add(group.registers, group.role ? name(*group.role) : "", group.single_def ? "once" : "often",
              shortened(group.def.opcode, 48), group.def.loop_depth, first_few(group.names), first_few(group.variables),
              source_words(group.def), group.kept_by ? describe(*group.kept_by) : "");
    lines.push_back(&group.lines);
  }
  const std::string text = with_source_lines(table.without_empty_columns(), lines);
  return groups.size() <= rows ? text
                               : text + fmt::format("  and {}.\n", counted(groups.size() - rows, "smaller group"));
}

std::string_view kind_words(PeakKind kind) {
  constexpr std::array<std::string_view, 5> words{"SGPRs", "ArchVGPRs", "AGPRs", "AVGPRs", "VGPRs"};
  return words[static_cast<std::size_t>(kind)];
}

}  // namespace regbudget::tool
