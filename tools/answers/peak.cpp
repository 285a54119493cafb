#include "answers/peak.hpp"

namespace regbudget::tool {
namespace {

std::vector<PeakKind> default_kinds(const Target& target, const Demand& needed) {
  if (limiting_kind(target, needed) == PeakKind::sgpr) return {PeakKind::sgpr, PeakKind::total_vgpr};
  if (needed.excess.sgprs != Sgprs{}) return {PeakKind::total_vgpr, PeakKind::sgpr};
  return {PeakKind::total_vgpr};
}

// The instructions that the request leaves, or nothing if it points outside this function.
Maybe<Region> chosen_region(const Analysis& analysis, const PeakRequest& request) {
  Region region = analysis.instructions();
  if (request.block) {
    const auto& blocks = analysis.legend.blocks;
    const auto found = std::ranges::find(blocks, *request.block, &ListedBlock::number);
    if (found == blocks.end()) return {};
    region = analysis.liveness.function().instructions({static_cast<std::uint32_t>(found - blocks.begin())});
  }
  const auto& lines = request.lines;
  if (!lines) return region;
  const auto& all = analysis.legend.instructions;
  const auto id = [&](auto found) { return InstructionId{static_cast<std::uint32_t>(found - all.begin())}; };
  const auto line = &ListedInstruction::line;
  region.first = std::max(region.first, id(std::ranges::lower_bound(all, lines->min, {}, line)));
  region.last = std::min(region.last, id(std::ranges::upper_bound(all, lines->max.value_or(lines->min), {}, line)));
  return region.empty() ? Maybe<Region>{} : region;
}

PeakFinding find_peak(const Analysis& analysis, PeakKind kind, Region region, const PeakRequest& request) {
  const std::vector<InstructionId> ids = peak_places(analysis.target, analysis.liveness, kind, region);
  PeakFinding finding{
      report_peak(analysis, peak(analysis.target, analysis.liveness, kind, region), request.with_values),
      ids.size(),
      {}};
  if (!request.all_places) return finding;
  std::vector<ReportedPlace> places;
  places.reserve(ids.size());
  for (const InstructionId id : ids) places.push_back(report_place(analysis, id));
  finding.places = std::move(places);
  return finding;
}

std::optional<FunctionPeaks> peaks_of(const Analysis& analysis, const PeakRequest& request) {
  const Maybe<Region> region = chosen_region(analysis, request);
  if (!region) return {};
  const Demand needed = demand(analysis.target, analysis.budget, analysis.liveness, *region);
  FunctionPeaks function{report_heading(analysis, analysis.budget, needed), {}};
  for (const PeakKind kind : request.kinds.empty() ? default_kinds(analysis.target, needed) : request.kinds)
    function.findings.push_back(find_peak(analysis, kind, *region, request));
  return function;
}

}  // namespace

PeakKind parse_peak_kind(std::string_view text) {
  if (equal_folded(text, "total") || equal_folded(text, "footprint")) return PeakKind::total_vgpr;
  for (const PeakKind kind : {PeakKind::sgpr, PeakKind::vgpr, PeakKind::agpr, PeakKind::avgpr, PeakKind::total_vgpr}) {
    if (equal_folded(text, name(kind)) || equal_folded(text, fmt::format("{}s", name(kind)))) return kind;
  }
  refuse("'{}' is none of sgpr, vgpr, agpr, avgpr and total_vgpr", text);
}

PeakAnswer answer(const PeakRequest& request) {
  const MirInput input{request.input};
  PeakAnswer result{{}, input.notes()};
  const auto report = [&](const Analysis& analysis, std::size_t) { return peaks_of(analysis, request); };
  for (std::optional<FunctionPeaks>& function : input.report_each(report)) {
    if (function) result.functions.push_back(std::move(*function));
  }
  if (result.functions.empty())
    refuse("{}: no function has an instruction in that block or those lines", display_name(request.input.path));
  return result;
}

}  // namespace regbudget::tool
