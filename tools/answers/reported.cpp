#include "answers/reported.hpp"

#include <map>

#include "answers/listings.hpp"
#include "answers/what_if.hpp"
#include "formats/mir/registers.hpp"

namespace regbudget::tool {
namespace {

std::string file_and_line(const Legend& legend, const SourcePosition& position) {
  if (position.line == 0 || position.file == none) return "";
  const std::string_view path = legend.files[position.file];
  return fmt::format("{}:{}", path.substr(path.find_last_of("/\\") + 1), position.line);
}

std::string source_words(const Legend& legend, std::uint32_t index) {
  if (index == none) return "";
  const std::string inner = file_and_line(legend, legend.positions[index]);
  while (legend.positions[index].caller != none) index = legend.positions[index].caller;
  const std::string outer = file_and_line(legend, legend.positions[index]);
  if (inner.empty() || outer.empty() || inner == outer) return std::max(inner, outer);
  return inner + " in " + outer;
}

std::vector<ValueGroup> group_values(const Analysis& analysis, const std::vector<PeakValue>& values,
                                     std::span<const Hindrance> hindrances) {
  std::map<std::tuple<bool, std::string, std::uint32_t, std::string, Hindrance>, ValueGroup> groups;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const PeakValue& value = values[i];
    const Maybe<Hindrance> kept_by = hindrances.empty() ? Maybe<Hindrance>{} : hindrances[i];
    // The definition in the deepest loop says what a value is for; the others mostly set it up.
    const ReportedPlace def =
        report_place(analysis, std::ranges::max_element(value.defs, {}, &Place::loop_depth)->instruction);
    ValueGroup& group = groups[{!value.single_def, def.opcode, def.loop_depth, def.source, kept_by.value_or({})}];
    if (group.names.empty()) group = {0, value.single_def, def, {}, kept_by};
    group.registers += value.registers;
    group.names.push_back(analysis.legend.values[value.value.index].name);
  }
  std::vector<ValueGroup> sorted;
  sorted.reserve(groups.size());
  for (auto& [key, group] : groups) sorted.push_back(std::move(group));
  std::ranges::stable_sort(sorted, std::greater{}, &ValueGroup::registers);
  return sorted;
}

ReportedValue report_value(const Analysis& analysis, const PeakValue& value) {
  const auto places = [&](const std::vector<Place>& list) {
    std::vector<ReportedPlace> reported;
    reported.reserve(list.size());
    for (const Place& place : list) reported.push_back(report_place(analysis, place.instruction));
    return reported;
  };
  const ListedValue& listed = analysis.legend.values[value.value.index];
  return {listed.name,        std::string{listed.register_class},
          value.parts,        mir::subregister_words(analysis.liveness.function().value(value.value), value.parts),
          value.registers,    value.single_def,
          places(value.defs), places(value.uses)};
}

}  // namespace

ReportedPlace report_place(const Analysis& analysis, InstructionId id) {
  const Legend& legend = analysis.legend;
  const ListedInstruction& instruction = legend.instructions[id.index];
  const Place place = place_of(analysis.liveness, id);
  return {id.index,
          instruction.line,
          legend.blocks[place.block.index].number,
          place.loop_header ? legend.blocks[place.loop_header->index].number : Figure{},
          place.loop_depth,
          std::string{instruction.opcode},
          source_words(legend, instruction.position)};
}

ReportedPeak report_peak(const Analysis& analysis, const Peak& peak, bool with_values,
                         std::span<const Hindrance> hindrances) {
  ReportedPeak report{peak.kind, peak.count, {}, peak.single_def, peak.multi_def, peak.padding};
  if (peak.place) report.place = report_place(analysis, peak.place->instruction);
  report.groups = group_values(analysis, peak.values, hindrances);
  if (!with_values) return report;
  for (const PeakValue& value : peak.values) report.values.push_back(report_value(analysis, value));
  for (std::size_t i = 0; i < hindrances.size(); ++i) report.values[i].kept_by = hindrances[i];
  return report;
}

FunctionHeading report_heading(const Analysis& analysis, const Budget& budget, const Demand& needed) {
  return {analysis.legend.name, analysis.target, budget, needed,
          stored(advise(analysis.target, budget, needed, analysis.legend.has_calls))};
}

}  // namespace regbudget::tool
