#include "render/listing_words.hpp"
#include "render/listings.hpp"

namespace regbudget::tool {
namespace {

std::string value_lines(const ReportedValue& value) {
  std::string text = fmt::format("  {}:{}{}: {}, defined {}\n", value.name, value.register_class,
                                 value.subregisters.empty() ? "" : " (" + value.subregisters + ")",
                                 counted(value.registers, "register"), value.single_def ? "once" : "often");
  for (const ReportedPlace& place : value.defs)
    text += fmt::format("    def {} at {}\n", place.opcode, place_words(place));
  for (const ReportedPlace& place : value.uses)
    text += fmt::format("    use {} at {}\n", place.opcode, place_words(place));
  return text;
}

std::string finding_lines(const PeakFinding& finding) {
  const ReportedPeak& peak = finding.peak;
  if (peak.count == 0) return fmt::format("No {} are live.\n", kind_words(peak.kind));
  std::string text = fmt::format("{} {} at {}", peak.count, kind_words(peak.kind), place_words(*peak.place));
  if (finding.place_count > 1) text += ", and at " + counted(finding.place_count - 1, "other place");
  text += fmt::format(":\n  {} in values defined once, {} in the rest", peak.single_def, peak.multi_def);
  if (peak.padding != 0) text += fmt::format(" (with {} of padding to accum_offset)", peak.padding);
  text += ".\n" + group_lines(peak.groups);
  for (const ReportedPlace& place : finding.places.value_or({})) text += "  Reached at " + place_words(place) + "\n";
  for (const ReportedValue& value : peak.values) text += value_lines(value);
  return text;
}

}  // namespace

std::string text_report(const PeakAnswer& answer, Style style) {
  return joined_reports(answer.functions, [&](const FunctionPeaks& function) {
    std::string text = heading_lines(function.heading, style);
    for (const PeakFinding& finding : function.findings) text += finding_lines(finding);
    return text;
  });
}

}  // namespace regbudget::tool
