#include "answers/listings/named_parts.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "formats/mir/registers.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

std::string file_and_line(const Legend& legend, const SourcePosition& position) {
  if (position.line == 0 || position.file == none) return "";
  return fmt::format("{}:{}", file_name(legend.files[position.file]), position.line);
}

std::string source_words(const Legend& legend, std::uint32_t index) {
  if (index == none) return "";
  const std::string inner = file_and_line(legend, legend.positions[index]);
  while (legend.positions[index].caller != none) index = legend.positions[index].caller;
  const std::string outer = file_and_line(legend, legend.positions[index]);
  if (inner.empty() || outer.empty() || inner == outer) return std::max(inner, outer);
  return inner + " in " + outer;
}

NamedPlace named_place_or_near(const Analysis& analysis, InstructionId id) {
  const Legend& legend = analysis.legend;
  const ListedInstruction& instruction = legend.instructions[id.index];
  const Place place = place_of(analysis.liveness, id);
  return {id.index,
          instruction.line,
          legend.blocks[place.block.index].number,
          place.loop_header ? legend.blocks[place.loop_header->index].number : MaybeNumber{},
          place.loop_depth,
          std::string{instruction.opcode},
          source_words(legend, instruction.position),
          instruction.is_near};
}

NamedValue named_value(const Analysis& analysis, const PeakValue& value) {
  const auto places = [&](const std::vector<Place>& list) {
    std::vector<NamedPlace> named;
    named.reserve(list.size());
    for (const Place& place : list) named.push_back(named_place(analysis, place.instruction));
    return named;
  };
  const ListedValue& listed = analysis.legend.values[value.value.index];
  return {listed.name,
          std::string{listed.register_class},
          value.parts,
          mir::subregister_words(analysis.liveness.function().value(value.value), value.parts),
          value.registers,
          value.single_def,
          places(value.defs),
          places(value.uses),
          {},
          std::string{listed.variable}};
}

}  // namespace

NamedPlace named_place(const Analysis& analysis, InstructionId id) {
  NamedPlace place = named_place_or_near(analysis, id);
  // Programs rely on a place in MIR having no source but its own.
  if (analysis.legend.stage == Stage::mir && std::exchange(place.is_near, false)) place.source.clear();
  return place;
}

NamedLoop named_loop(const Analysis& analysis, BlockId header) {
  const Function& function = analysis.liveness.function();
  const Loops& loops = analysis.liveness.loops();
  // The branch that tests whether to go round again has the line of the loop's statement.
  Region last = function.instructions(header);
  for (const Edge& edge : function.control_flow().edges_to(header)) {
    if (loops.header(edge.from) == header && !function.instructions(edge.from).empty())
      last = function.instructions(edge.from);
  }
  return {
      analysis.legend.blocks[header.index].number, loops.depth(header),
      last.empty() ? "" : source_words(analysis.legend, analysis.legend.instructions[last.last.index - 1].position)};
}

std::vector<SourceLine> inlined_lines(const Analysis& analysis, std::uint32_t position) {
  std::vector<SourceLine> lines;
  for (; position != none; position = analysis.legend.positions[position].caller) {
    const SourcePosition& at = analysis.legend.positions[position];
    if (at.line == 0 || at.file == none) continue;
    SourceLine& line = lines.emplace_back(SourceLine{analysis.legend.files[at.file], at.line});
    const std::vector<std::string>& text = analysis.sources->lines(analysis.legend, line.file);
    if (at.line <= text.size()) line.text = text[at.line - 1];
  }
  return lines;
}

std::vector<ValueGroup> value_groups(const Analysis& analysis, const std::vector<PeakValue>& values,
                                     std::span<const Hindrance> hindrances, std::span<const Role> guesses) {
  std::map<std::tuple<bool, std::string, std::uint32_t, std::string, Hindrance, Role>, ValueGroup> groups;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const PeakValue& value = values[i];
    const Maybe<Hindrance> kept_by = hindrances.empty() ? Maybe<Hindrance>{} : hindrances[i];
    const Maybe<Role> role = guesses.empty() ? Maybe<Role>{} : guesses[i];
    // The definition in the deepest loop says what a value is for; the others mostly set it up.
    const auto telling = [&](const Place& place) {
      return std::pair{!analysis.legend.instructions[place.instruction.index].text.empty(), place.loop_depth};
    };
    const NamedPlace def =
        named_place_or_near(analysis, std::ranges::max_element(value.defs, {}, telling)->instruction);
    ValueGroup& group =
        groups[{!value.single_def, def.opcode, def.loop_depth, def.source, kept_by.value_or({}), role.value_or({})}];
    if (group.names.empty()) {
      group = {0,
               value.single_def,
               def,
               {},
               kept_by,
               {},
               inlined_lines(analysis, analysis.legend.instructions[def.index].position),
               role};
    }
    group.def.is_near = group.def.is_near && def.is_near;
    group.registers += value.registers;
    const ListedValue& listed = analysis.legend.values[value.value.index];
    group.names.push_back(listed.name);
    if (!listed.variable.empty() && std::ranges::count(group.variables, listed.variable) == 0)
      group.variables.emplace_back(listed.variable);
  }
  std::vector<ValueGroup> sorted;
  sorted.reserve(groups.size());
  for (auto& [key, group] : groups) sorted.push_back(std::move(group));
  std::ranges::stable_sort(sorted, std::greater{}, &ValueGroup::registers);
  return sorted;
}

NamedPeak named_peak(const Analysis& analysis, const Peak& peak, bool with_values,
                     std::span<const Hindrance> hindrances, std::span<const Role> guesses) {
  NamedPeak report{peak.kind, peak.count, {}, peak.single_def, peak.multi_def, peak.padding};
  if (peak.place) report.place = named_place(analysis, peak.place->instruction);
  report.groups = value_groups(analysis, peak.values, hindrances, guesses);
  if (!with_values) return report;
  for (const PeakValue& value : peak.values) report.values.push_back(named_value(analysis, value));
  for (std::size_t i = 0; i < hindrances.size(); ++i) report.values[i].kept_by = hindrances[i];
  return report;
}

}  // namespace regbudget::tool
