#include "answers/listings/source_pressure.hpp"

#include <map>
#include <utility>

namespace regbudget::tool {

std::vector<LinePressure> pressure_by_line(const Analysis& analysis) {
  const Legend& legend = analysis.legend;
  struct Tally {
    LinePressure sums;
    // A line may be in a chain of calls more than once.
    Maybe<InstructionId> last;
  };
  std::map<std::pair<std::string_view, std::uint32_t>, Tally> tallies;
  for (const InstructionId id : analysis.instructions()) {
    const ListedInstruction& listed = legend.instructions[id.index];
    const Pressure pressure = analysis.liveness.pressure(id);
    for (std::uint32_t i = listed.text.empty() ? none : listed.position; i != none; i = legend.positions[i].caller) {
      const SourcePosition& at = legend.positions[i];
      if (at.line == 0 || at.file == none) continue;
      auto& [sums, last] = tallies[{legend.files[at.file], at.line}];
      if (std::exchange(last, id) == id) continue;
      ++sums.instructions;
      sums.total_vgprs = std::max(sums.total_vgprs, total_vgprs(analysis.target, pressure).value());
      sums.sgprs = std::max(sums.sgprs, pressure.sgprs.value());
      if (listed.spill) ++sums.spills[static_cast<std::size_t>(*listed.spill)];
    }
  }

  constexpr std::uint32_t widest_gap = 8;
  std::vector<LinePressure> lines;
  for (auto& [place, tally] : tallies) {
    const SourceLine source{std::string{place.first}, place.second};
    const std::vector<std::string>& text = analysis.sources->lines(legend, source.file);
    const bool has_text = source.line <= text.size();
    const bool goes_on = has_text && !lines.empty() && lines.back().source.file == source.file &&
                         source.line - lines.back().source.line <= widest_gap;
    for (std::uint32_t line = goes_on ? lines.back().source.line + 1 : source.line; line < source.line; ++line)
      lines.push_back({{source.file, line, text[line - 1]}});
    tally.sums.source = source;
    if (has_text) tally.sums.source.text = text[source.line - 1];
    lines.push_back(std::move(tally.sums));
  }
  return lines;
}

}  // namespace regbudget::tool
