#include "commands/mir_report.hpp"
#include "readers/mir/registers.hpp"
#include "render/words.hpp"

namespace regbudget::tool {
namespace {

PeakKind parse_kind(std::string_view text) {
  if (detail::equal_folded(text, "total") || detail::equal_folded(text, "footprint")) return PeakKind::total_vgpr;
  for (const PeakKind kind : {PeakKind::sgpr, PeakKind::vgpr, PeakKind::agpr, PeakKind::avgpr, PeakKind::total_vgpr}) {
    if (detail::equal_folded(text, name(kind)) || detail::equal_folded(text, fmt::format("{}s", name(kind))))
      return kind;
  }
  refuse("--kind: '{}' is none of sgpr, vgpr, agpr, avgpr and total_vgpr", text);
}

std::vector<PeakKind> default_kinds(const Target& target, const Demand& needed) {
  if (limiting_kind(target, needed) == PeakKind::sgpr) return {PeakKind::sgpr, PeakKind::total_vgpr};
  if (needed.excess.sgprs != Sgprs{}) return {PeakKind::total_vgpr, PeakKind::sgpr};
  return {PeakKind::total_vgpr};
}

// The instructions that the flags leave, or nothing if they point outside this function.
Maybe<Region> chosen_region(const AnalyzedFunction& function, const PeakOptions& options) {
  Region region = function.instructions();
  if (options.block) {
    const auto& blocks = function.sources.blocks;
    const auto found = std::ranges::find(blocks, *options.block, &mir::BlockSource::number);
    if (found == blocks.end()) return {};
    region = function.liveness.function().instructions({static_cast<std::uint32_t>(found - blocks.begin())});
  }
  const Maybe<Request<std::uint32_t>> lines = options.at ? Request<std::uint32_t>{*options.at} : options.lines;
  if (!lines) return region;
  const auto& all = function.sources.instructions;
  const auto id = [&](auto found) { return InstructionId{static_cast<std::uint32_t>(found - all.begin())}; };
  region.first =
      std::max(region.first, id(std::ranges::lower_bound(all, lines->min, {}, &mir::InstructionSource::line)));
  region.last =
      std::min(region.last,
               id(std::ranges::upper_bound(all, lines->max.value_or(lines->min), {}, &mir::InstructionSource::line)));
  return region.empty() ? Maybe<Region>{} : region;
}

struct Finding {
  Peak peak;
  std::vector<InstructionId> places;
};

Json finding_json(const AnalyzedFunction& function, const Finding& finding, bool all_places) {
  Json json = peak_json(function, finding.peak);
  json["place_count"] = finding.places.size();
  if (!all_places) return json;
  json["places"] = Json::array();
  for (const InstructionId id : finding.places)
    json["places"].push_back(place_json(function, place_of(function.liveness, id)));
  return json;
}

std::string value_lines(const AnalyzedFunction& function, const PeakValue& value) {
  const mir::ValueSource& source = function.sources.values[value.value.index];
  const std::string parts = mir::subregister_words(function.liveness.function().value(value.value), value.parts);
  std::string text = fmt::format("  %{}:{}{}: {}, defined {}\n", source.name, source.register_class,
                                 parts.empty() ? "" : " (" + parts + ")", counted(value.registers, "register"),
                                 value.single_def ? "once" : "often");
  for (const Place& place : value.defs)
    text += fmt::format("    def {} at {}\n", function.parsed(place.instruction).opcode, place_words(function, place));
  for (const Place& place : value.uses)
    text += fmt::format("    use {} at {}\n", function.parsed(place.instruction).opcode, place_words(function, place));
  return text;
}

std::string finding_lines(const AnalyzedFunction& function, const Finding& finding, const PeakOptions& options) {
  const Peak& peak = finding.peak;
  if (peak.count == 0) return fmt::format("No {} are live.\n", kind_words(peak.kind));
  std::string text = fmt::format("{} {} at {}", peak.count, kind_words(peak.kind), place_words(function, *peak.place));
  if (finding.places.size() > 1) text += ", and at " + counted(finding.places.size() - 1, "other place");
  text += fmt::format(":\n  {} in values defined once, {} in the rest", peak.single_def, peak.multi_def);
  if (peak.padding != 0) text += fmt::format(" (with {} of padding to accum_offset)", peak.padding);
  text += ".\n" + contributor_lines(function, peak.values);
  if (options.all_places) {
    for (const InstructionId id : finding.places)
      text += "  Reached at " + place_words(function, place_of(function.liveness, id)) + "\n";
  }
  if (options.values) {
    for (const PeakValue& value : peak.values) text += value_lines(function, value);
  }
  return text;
}

std::string report(const AnalyzedFunction& function, Region region, std::vector<PeakKind> kinds,
                   const PeakOptions& options) {
  const Target& target = function.target;
  const Demand needed = demand(target, function.budget, function.liveness, region);
  if (kinds.empty()) kinds = default_kinds(target, needed);
  std::string text = title_line(function) + demand_lines(target, function.budget, needed);
  Json json = function_json(function);
  json["budget"] = function.budget;
  json["demand"] = needed;
  for (const PeakKind kind : kinds) {
    const Finding finding{peak(target, function.liveness, kind, region),
                          peak_places(target, function.liveness, kind, region)};
    if (options.json) {
      json["peaks"].push_back(finding_json(function, finding, options.all_places));
    } else {
      text += finding_lines(function, finding, options);
    }
  }
  return options.json ? json_line(json) : text;
}

}  // namespace

int run_peak(const PeakOptions& options) {
  std::vector<PeakKind> kinds(options.kinds.size());
  std::ranges::transform(options.kinds, kinds.begin(), parse_kind);
  const MirInput input{options};
  std::vector<std::string> reports;
  input.analyze_each([&](const AnalyzedFunction& function) {
    if (const Maybe<Region> region = chosen_region(function, options))
      reports.push_back(report(function, *region, kinds, options));
  });
  if (reports.empty())
    refuse("{}: no function has an instruction in that block or those lines", display_name(options.path));
  print_reports(options, reports);
  return 0;
}

}  // namespace regbudget::tool
