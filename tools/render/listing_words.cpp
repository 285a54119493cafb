#include "render/listing_words.hpp"

#include <fmt/ranges.h>

namespace regbudget::tool {
namespace {

// The advice before this one says what the allocator will do.
auto first_remedy(const FunctionHeading& heading) {
  return std::ranges::find_if(heading.advice, [](const Advice& advice) {
    return advice.code == AdviceCode::free_registers || advice.code == AdviceCode::no_next_wave;
  });
}

}  // namespace

std::string title_line(const FunctionHeading& heading, Style style) {
  return fmt::format("{} on {}\n", style.headline(shortened(demangled(heading.name), 160)),
                     target_words(heading.target));
}

std::string peak_line(const Budget& budget, const Demand& needed) {
  return fmt::format("{} of {} VGPRs, {} of {} SGPRs; {} per SIMD.\n", needed.total_vgprs, budget.total_vgprs,
                     needed.sgprs, budget.sgprs, counted(needed.waves, "wave"));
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
  return advice_lines(heading.target, {heading.advice.begin(), first_remedy(heading)}, style);
}

std::string heading_lines(const FunctionHeading& heading, Style style) {
  return title_line(heading, style) + outcome_lines(heading, style) +
         "Peak: " + peak_line(heading.budget, heading.demand) + excess_line(heading.demand, style) +
         advice_lines(heading.target, {first_remedy(heading), heading.advice.end()}, style);
}

std::string place_words(const ReportedPlace& place) {
  std::string text = fmt::format("line {}, bb.{}", place.line, place.block);
  if (place.loop_header) text += fmt::format(" (loop bb.{}, depth {})", *place.loop_header, place.loop_depth);
  return place.source.empty() ? text : text + ", " + printable(place.source);
}

std::string group_lines(const std::vector<ValueGroup>& groups) {
  constexpr std::size_t rows = 6;
  constexpr std::size_t names = 3;
  Table table{{">Registers", "Defined", "By", ">Loop depth", "Values", "Source",
               !groups.empty() && groups.front().kept_by ? "Stays because" : ""}};
  for (const ValueGroup& group : std::span{groups}.first(std::min(rows, groups.size()))) {
    std::string some =
        fmt::format("{}", fmt::join(std::span{group.names}.first(std::min(names, group.names.size())), " "));
    if (group.names.size() > names) some += fmt::format(" +{}", group.names.size() - names);
    table.add(group.registers, group.single_def ? "once" : "often", group.def.opcode, group.def.loop_depth, some,
              printable(group.def.source), group.kept_by ? describe(*group.kept_by) : "");
  }
  if (groups.size() <= rows) return groups.empty() ? "" : table.text("  ");
  return table.text("  ") + fmt::format("  and {}.\n", counted(groups.size() - rows, "smaller group"));
}

std::string_view kind_words(PeakKind kind) {
  constexpr std::array<std::string_view, 5> words{"SGPRs", "ArchVGPRs", "AGPRs", "AVGPRs", "VGPRs"};
  return words[static_cast<std::size_t>(kind)];
}

}  // namespace regbudget::tool
