#include "commands/charts.hpp"
#include "commands/mir_report.hpp"
#include "render/output_file.hpp"
#include "render/words.hpp"

namespace regbudget::tool {
namespace {

std::string json_report(const AnalyzedFunction& function) {
  const Liveness& liveness = function.liveness;
  Json report = function_json(function);
  report["budget"] = function.budget;
  report["demand"] = demand(function.target, function.budget, liveness, function.instructions());
  report["blocks"] = Json::array();
  for (const BlockId block : liveness.function().blocks()) {
    Json& entry = report["blocks"].emplace_back(
        demand(function.target, function.budget, liveness, liveness.function().instructions(block)));
    entry["block"] = function.number(block);
    entry["loop_depth"] = liveness.loops().depth(block);
  }
  // The long list is written directly, since it holds only numbers.
  std::string text = json_line(report);
  text.back() = ',';
  text += R"("instructions":[)";
  for (const InstructionId id : function.instructions()) {
    const Pressure here = liveness.pressure(id);
    fmt::format_to(std::back_inserter(text),
                   R"({}{{"block":{},"line":{},"sgprs":{},"vgprs":{},"agprs":{},"avgprs":{}}})",
                   id.index == 0 ? "" : ",", function.number(liveness.function().instruction(id).block),
                   function.line(id), here.sgprs, here.vgprs, here.agprs, here.avgprs);
  }
  return text + "]}";
}

std::string block_lines(const AnalyzedFunction& function) {
  Table table{
      {"Block", ">Line", ">Instructions", ">Loop depth", ">SGPRs", ">ArchVGPRs", ">AGPRs", ">Footprint", ">Waves"}};
  for (const BlockId block : function.liveness.function().blocks()) {
    const Region region = function.liveness.function().instructions(block);
    if (region.empty()) continue;
    const Demand needed = demand(function.target, function.budget, function.liveness, region);
    table.add(fmt::format("bb.{}", function.number(block)), function.line(region.first), region.size(),
              function.liveness.loops().depth(block), needed.sgprs, needed.vgprs, needed.agprs, needed.total_vgprs,
              needed.waves);
  }
  return table.text("  ");
}

std::string instruction_lines(const AnalyzedFunction& function) {
  Table table{{"Block", ">Line", ">SGPRs", ">VGPRs", ">AGPRs", ">AVGPRs", "Instruction"}};
  for (const InstructionId id : function.instructions()) {
    const Pressure here = function.liveness.pressure(id);
    table.add(fmt::format("bb.{}", function.number(place_of(function.liveness, id).block)), function.line(id),
              here.sgprs, here.vgprs, here.agprs, here.avgprs,
              shortened(function.sources.instructions[id.index].text, 100));
  }
  return table.text("  ");
}

}  // namespace

int run_pressure(const PressureOptions& options) {
  require_distinct(options.svg, {options.path});
  const MirInput input{options};
  PressureChart chart;
  std::vector<std::string> reports;
  input.analyze_each([&](const AnalyzedFunction& function) {
    if (!options.svg.empty()) chart.add(function);
    if (options.json) {
      reports.push_back(json_report(function));
      return;
    }
    const Demand needed = demand(function.target, function.budget, function.liveness, function.instructions());
    reports.push_back(title_line(function) + demand_lines(function.target, function.budget, needed) +
                      (options.instructions ? instruction_lines(function) : block_lines(function)));
  });
  if (!options.svg.empty()) write_file(options.svg, chart.finish());
  print_reports(options, reports);
  return 0;
}

}  // namespace regbudget::tool
