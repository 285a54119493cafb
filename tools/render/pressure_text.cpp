#include "render/listing_words.hpp"
#include "render/listings.hpp"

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

}  // namespace

std::string text_report(const PressureAnswer& answer, Style style) {
  return joined_reports(answer.functions, [&](const FunctionPressure& function) {
    return heading_lines(function.heading, style) +
           (function.texts.empty() ? block_lines(function) : instruction_lines(function));
  });
}

}  // namespace regbudget::tool
