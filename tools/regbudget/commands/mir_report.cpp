#include "commands/mir_report.hpp"

#include <fmt/ranges.h>

#include "render/words.hpp"

namespace regbudget::tool {

std::string title_line(const AnalyzedFunction& function) {
  return fmt::format("{} on {}\n", headline(shortened(demangled(function.text->name), 160)),
                     target_words(function.target));
}

std::string peak_line(const Budget& budget, const Demand& needed) {
  return fmt::format("{} of {} VGPRs, {} of {} SGPRs; {} per SIMD.\n", needed.total_vgprs, budget.total_vgprs,
                     needed.sgprs, budget.sgprs, counted(needed.waves, "wave"));
}

std::string excess_line(const Excess& over) {
  std::vector<std::string> spills;
  if (over.sgprs != Sgprs{})
    spills.push_back(fmt::format("{} (held in {})", counted(over.sgprs, "SGPR"), counted(over.spill_vgprs, "VGPR")));
  if (over.vgprs != Vgprs{}) spills.push_back(counted(over.vgprs, "ArchVGPR"));
  if (over.agprs != Agprs{}) spills.push_back(counted(over.agprs, "AGPR"));
  if (over.total_vgprs.value() > over.vgprs.value())
    spills.push_back(fmt::format("{} in the shared file", over.total_vgprs));
  return spills.empty() ? "" : alert("Over by " + listed(spills) + ".") + "\n";
}

std::string demand_lines(const Target& target, const Budget& budget, const Demand& needed) {
  const std::string text = "Peak: " + peak_line(budget, needed) + excess_line(needed.excess);

  const Maybe<NextStep> step = next_wave(target, needed.usage);
  if (needed.waves == budget.waves_per_eu.max || !step) return text + "No saving of registers gains a wave.\n";
  std::vector<std::string> savings;
  const TotalVgprs total = total_vgprs(target, needed.usage.vgprs, needed.usage.agprs);
  if (step->total_vgprs) savings.push_back(counted(total - *step->total_vgprs, "VGPR"));
  if (step->sgprs) savings.push_back(counted(needed.usage.sgprs + needed.excess.sgprs - *step->sgprs, "SGPR"));
  if (step->lds) savings.push_back(counted(needed.usage.lds - *step->lds, "byte") + " of LDS");
  return text + fmt::format("For {}, {} must go.\n", counted(std::min(step->waves, budget.waves_per_eu.max), "wave"),
                            listed(savings));
}

std::string place_words(const AnalyzedFunction& function, const Place& place) {
  std::string text = fmt::format("line {}, bb.{}", function.line(place.instruction), function.number(place.block));
  if (place.loop_header)
    text += fmt::format(" (loop bb.{}, depth {})", function.number(*place.loop_header), place.loop_depth);
  const std::string source = function.source_line(place.instruction);
  return source.empty() ? text : text + ", " + printable(source);
}

std::string contributor_lines(const AnalyzedFunction& function, const std::vector<PeakValue>& values) {
  struct Group {
    std::uint32_t registers = 0;
    std::vector<std::string> names;
  };
  using Key = std::tuple<bool, std::string_view, std::uint32_t, std::string>;
  std::map<Key, Group> groups;
  for (const PeakValue& value : values) {
    // The definition in the deepest loop says what a value is for; the others mostly set it up.
    const Place place = *std::ranges::max_element(value.defs, {}, &Place::loop_depth);
    Group& group = groups[{!value.single_def, function.parsed(place.instruction).opcode, place.loop_depth,
                           function.source_line(place.instruction)}];
    group.registers += value.registers;
    group.names.push_back(fmt::format("%{}", function.sources.values[value.value.index].name));
  }
  std::vector<std::pair<Key, Group>> sorted{groups.begin(), groups.end()};
  std::ranges::stable_sort(sorted, std::greater{}, [](const auto& entry) { return entry.second.registers; });

  constexpr std::size_t rows = 6;
  constexpr std::size_t names = 3;
  Table table{{">Registers", "Defined", "By", ">Loop depth", "Values", "Source"}};
  for (const auto& [key, group] : std::span{sorted}.first(std::min(rows, sorted.size()))) {
    const auto& [multiple, opcode, depth, source] = key;
    std::string some =
        fmt::format("{}", fmt::join(std::span{group.names}.first(std::min(names, group.names.size())), " "));
    if (group.names.size() > names) some += fmt::format(" +{}", group.names.size() - names);
    table.add(group.registers, multiple ? "often" : "once", opcode, depth, some, printable(source));
  }
  if (sorted.size() <= rows) return sorted.empty() ? "" : table.text("  ");
  return table.text("  ") + fmt::format("  and {}.\n", counted(sorted.size() - rows, "smaller group"));
}

std::string_view kind_words(PeakKind kind) {
  constexpr std::array<std::string_view, 5> words{"SGPRs", "ArchVGPRs", "AGPRs", "AVGPRs", "VGPRs"};
  return words[static_cast<std::size_t>(kind)];
}

Json function_json(const AnalyzedFunction& function) {
  return {
      {"name", function.text->name}, {"demangled", demangled(function.text->name)}, {"target", function.target.name()}};
}

Json place_json(const AnalyzedFunction& function, const Place& place) {
  const std::string source = function.source_line(place.instruction);
  Json json;
  json["block"] = function.number(place.block);
  json["line"] = function.line(place.instruction);
  json["loop_header"] = place.loop_header ? Json(function.number(*place.loop_header)) : Json();
  json["loop_depth"] = place.loop_depth;
  json["source"] = source.empty() ? Json() : Json(source);
  return json;
}

Json peak_json(const AnalyzedFunction& function, const Peak& peak) {
  const auto places_json = [&](const std::vector<Place>& places) {
    Json list = Json::array();
    for (const Place& place : places) list.push_back(place_json(function, place));
    return list;
  };
  Json json = peak.place ? place_json(function, *peak.place) : Json{{"block", nullptr}, {"line", nullptr}};
  json.update({{"kind", name(peak.kind)},
               {"count", peak.count},
               {"single_def", peak.single_def},
               {"multi_def", peak.multi_def},
               {"padding", peak.padding},
               {"values", Json::array()}});
  for (const PeakValue& value : peak.values) {
    const mir::ValueSource& source = function.sources.values[value.value.index];
    Json& entry = json["values"].emplace_back();
    entry["name"] = fmt::format("%{}", source.name);
    entry["class"] = source.register_class;
    entry["parts"] = fmt::format("0x{:x}", value.parts.mask);
    entry["registers"] = value.registers;
    entry["single_def"] = value.single_def;
    entry["defs"] = places_json(value.defs);
    entry["uses"] = places_json(value.uses);
  }
  return json;
}

}  // namespace regbudget::tool
