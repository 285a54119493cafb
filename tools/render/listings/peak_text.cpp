#include <array>
#include <regbudget/words.hpp>

#include "render/listings/listings.hpp"
#include "render/listings/words.hpp"

namespace regbudget::tool {
namespace {

std::string value_lines(const NamedValue& value) {
  std::string text = fmt::format("  {}:{}{}{}: {}, defined {}\n", value.name, value.register_class,
                                 value.variable.empty() ? "" : " " + printable(value.variable),
                                 value.subregisters.empty() ? "" : " (" + value.subregisters + ")",
                                 counted(value.registers, "register"), value.single_def ? "once" : "often");
  for (const NamedPlace& place : value.defs)
    text += fmt::format("    def {} at {}\n", place.opcode, place_words(place));
  for (const NamedPlace& place : value.uses)
    text += fmt::format("    use {} at {}\n", place.opcode, place_words(place));
  return text;
}

std::string role_lines(const PeakFinding& finding) {
  std::array<char, words_buffer_size> split{};
  if (describe(finding.split, split) == 0) return "";
  return fmt::format("{} by role: {}\n{}", kind_words(finding.peak.kind), split.data(),
                     finding.to_reduce ? fmt::format("{}\n", usual_remedy(*finding.to_reduce)) : "");
}

std::string finding_lines(const PeakFinding& finding) {
  const NamedPeak& peak = finding.peak;
  const std::string_view kind = kind_words(peak.kind);
  if (peak.count == 0) return fmt::format("No {} are live.\n", kind);
  std::string text = counted(peak.count, kind.substr(0, kind.size() - 1)) + " at " + place_words(*peak.place);
  if (finding.place_count > 1) text += ", and at " + counted(finding.place_count - 1, "other place");
  text += fmt::format(":\n  {} in values defined once, {} in the rest", peak.single_def, peak.multi_def);
  if (peak.padding != 0) text += fmt::format(" (with {} of padding to accum_offset)", peak.padding);
  text += ".\n" + group_lines(peak.groups);
  for (const NamedPlace& place : finding.places.value_or({})) text += "  Reached at " + place_words(place) + "\n";
  for (const NamedValue& value : peak.values) text += value_lines(value);
  return text;
}

std::string idle_lines(const FunctionPeaks& function) {
  if (function.idle.empty()) return "";
  std::uint32_t registers = 0;
  for (const ValueGroup& group : function.idle) registers += group.registers;
  return fmt::format("Held across {} without being used in it: {}.\n{}", loop_words(*function.hot_loop),
                     counted(registers, "register"), group_lines(function.idle, 3));
}

}  // namespace

std::string text_report(const PeakAnswer& answer, Style style) {
  if (answer.is_summary()) {
    std::vector<std::pair<const FunctionHeading*, const NamedPeak*>> worst;
    worst.reserve(answer.functions.size());
    for (const FunctionPeaks& function : answer.functions)
      worst.emplace_back(&function.heading, &function.findings.front().peak);
    return summary_lines(worst, answer.total, style);
  }
  return joined_reports(answer.functions, [&](const FunctionPeaks& function) {
    std::string text = heading_lines(function.heading, style);
    for (const PeakFinding& finding : function.findings) text += role_lines(finding) + finding_lines(finding);
    return text + debug_hint(function.heading) + remedy_lines(function.heading, style) + idle_lines(function) +
           forcing_lines(function.heading, style);
  });
}

}  // namespace regbudget::tool
