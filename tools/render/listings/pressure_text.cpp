#include <utility>

#include "render/listings/listings.hpp"
#include "render/listings/words.hpp"

namespace regbudget::tool {
namespace {

std::string block_lines(const FunctionPressure& function) {
  Table table{
      {"Block", ">Line", ">Instructions", ">Loop depth", ">SGPRs", ">ArchVGPRs", ">AGPRs", ">Footprint", ">Waves"}};
  for (const BlockPressure& block : function.blocks) {
    if (block.instructions.empty()) continue;
    const Demand& needed = block.demand;
    table.add(fmt::format("bb.{}", block.number), function.instructions[block.instructions.first.index].line,
              block.instructions.size(), block.loop_depth, needed.sgprs, needed.vgprs, needed.agprs, needed.total_vgprs,
              needed.waves);
  }
  return table.text("  ");
}

std::string instruction_lines(const FunctionPressure& function) {
  Table table{{"Block", ">Line", ">SGPRs", ">VGPRs", ">AGPRs", ">AVGPRs", "Instruction"}};
  for (std::size_t i = 0; i < function.instructions.size(); ++i) {
    const InstructionPressure& here = function.instructions[i];
    table.add(fmt::format("bb.{}", here.block), here.line, here[PeakKind::sgpr], here[PeakKind::vgpr],
              here[PeakKind::agpr], here[PeakKind::avgpr], shortened(function.texts[i], 100));
  }
  return table.text("  ");
}

std::string source_lines(const std::vector<LinePressure>& lines) {
  std::string text;
  for (auto line = lines.begin(); line != lines.end();) {
    const std::string& file = line->source.file;
    Table table{{">Line", ">VGPRs", ">SGPRs", "Spills", "Source"}};
    for (std::uint32_t next = line->source.line; line != lines.end() && line->source.file == file; ++line) {
      const auto count = [&](std::uint32_t live) { return line->instructions == 0 ? "" : std::to_string(live); };
      if (std::exchange(next, line->source.line + 1) != line->source.line && line->source.text)
        table.add("...", "", "", "", "");
      table.add(line->source.line, count(line->total_vgprs), count(line->sgprs), spill_words(line->spills),
                shortened(without_tabs(line->source.text.value_or("")), 160));
    }
    text += fmt::format("{}{}:\n{}", printable(file), std::prev(line)->source.text ? "" : " (its text is not there)",
                        table.without_empty_columns().text("  "));
  }
  return text;
}

}  // namespace

std::string text_report(const PressureAnswer& answer, Style style) {
  if (answer.is_summary()) {
    std::vector<std::pair<const FunctionHeading*, const NamedPeak*>> worst;
    worst.reserve(answer.functions.size());
    for (const FunctionPressure& function : answer.functions) worst.emplace_back(&function.heading, &function.top);
    return summary_lines(worst, answer.total, style);
  }
  return joined_reports(answer.functions, [&](const FunctionPressure& function) {
    const FunctionHeading& heading = function.heading;
    std::string text = heading_lines(heading, style);
    if (function.source_lines) text += source_lines(*function.source_lines) + debug_hint(heading);
    if (!function.texts.empty()) text += instruction_lines(function);
    if (function.texts.empty() && !(function.source_lines && heading.has_source)) text += block_lines(function);
    return text + remedy_lines(heading, style) + forcing_lines(heading, style);
  });
}

}  // namespace regbudget::tool
