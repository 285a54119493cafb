#include "answers/listings/peak.hpp"

#include <regbudget/analysis/code_advice.hpp>
#include <regbudget/analysis/idle.hpp>
#include <regbudget/analysis/roles.hpp>

#include "support/typed_values.hpp"

namespace regbudget::tool {
namespace {

std::vector<PeakKind> default_kinds(const Target& target, const FunctionHeading& heading) {
  const Demand& needed = heading.demand;
  if (limiting_kind(target, needed) == PeakKind::sgpr) return {PeakKind::sgpr, PeakKind::total_vgpr};
  if (needed.excess.sgprs != Sgprs{} || needed.forecast.outcome == SpillOutcome::lanes)
    return {PeakKind::total_vgpr, PeakKind::sgpr};
  return {PeakKind::total_vgpr};
}

// The instructions that the request leaves, or nothing if it points outside this function.
Maybe<Region> chosen_region(const Analysis& analysis, const PeakRequest& request) {
  Region region = analysis.instructions();
  if (request.block) {
    if (analysis.is_only_callee) return {};
    const auto blocks = analysis.listed_blocks();
    const auto found = std::ranges::find(
        blocks, *request.block, [&](const auto& block) { return analysis.legend.blocks[block.first.index].number; });
    if (found == blocks.end()) return {};
    region = found->second;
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

// `wanted` may leave out the folders of `path`.
bool is_same_file(std::string_view path, std::string_view wanted) {
  consume(wanted, "./");
  return path == wanted || (path.ends_with(wanted) && contains("/\\", path.substr(path.size() - wanted.size() - 1, 1)));
}

std::vector<InstructionId> code_of_line(const Analysis& analysis, const SourceLine& wanted) {
  const Legend& legend = analysis.legend;
  std::vector<bool> is_inside;
  is_inside.reserve(legend.positions.size());
  for (const SourcePosition& at : legend.positions) {
    is_inside.push_back(
        (at.caller != none && is_inside[at.caller]) ||
        (at.line == wanted.line && at.file != none && is_same_file(legend.files[at.file], wanted.file)));
  }
  std::vector<InstructionId> code;
  for (const InstructionId id : analysis.instructions()) {
    const ListedInstruction& listed = legend.instructions[id.index];
    if (listed.position != none && is_inside[listed.position] && !listed.text.empty()) code.push_back(id);
  }
  return code;
}

// Those of `ids` at which the most registers of `kind` are live.
std::vector<InstructionId> highest(const Analysis& analysis, std::vector<InstructionId> ids, PeakKind kind) {
  const auto count = [&](InstructionId id) {
    return register_count(analysis.target, analysis.liveness.pressure(id), kind);
  };
  const std::uint32_t most = count(std::ranges::max(ids, {}, count));
  std::erase_if(ids, [&](InstructionId id) { return count(id) < most; });
  return ids;
}

Region only(InstructionId id) { return {id, {id.index + 1}}; }

void add_finding(const Analysis& analysis, const Roles& known, const PeakRequest& request, const Peak& top,
                 std::vector<InstructionId> places, FunctionPeaks& function) {
  const Maybe<BlockId> loop = hot_loop(analysis.target, analysis.liveness, top);
  const auto roles_of = [&](const std::vector<PeakValue>& values) {
    std::vector<Role> found;
    found.reserve(values.size());
    for (const PeakValue& value : values) found.push_back(known.of(value, loop));
    return found;
  };
  if (const auto idle =
          function.findings.empty() ? idle_values(analysis.target, analysis.liveness, top) : Maybe<IdleValues>{}) {
    function.hot_loop = named_loop(analysis, idle->loop_header);
    function.idle = value_groups(analysis, idle->values, {}, roles_of(idle->values));
  }
  std::erase_if(places, [&](InstructionId id) {
    return analysis.legend.instructions[id.index].text.empty() && id != top.place->instruction;
  });
  PeakFinding& finding = function.findings.emplace_back(
      PeakFinding{named_peak(analysis, top, request.with_values, {}, roles_of(top.values)),
                  places.size(),
                  {},
                  known.split(top, loop)});
  if (top.kind != PeakKind::sgpr && !top.values.empty() &&
      role_remedy_applies(function.heading.advice, !function.heading.doubts.empty()))
    finding.to_reduce = finding.split.largest();
  if (!request.all_places) return;
  std::vector<NamedPlace> reported;
  reported.reserve(places.size());
  for (const InstructionId id : places) reported.push_back(named_place(analysis, id));
  finding.places = std::move(reported);
}

std::optional<FunctionPeaks> peaks_of(const Analysis& analysis, const PeakRequest& request) {
  const Target& target = analysis.target;
  const Liveness& liveness = analysis.liveness;
  const Maybe<Region> region = chosen_region(analysis, request);
  const std::vector<InstructionId> code =
      request.source_line ? code_of_line(analysis, *request.source_line) : std::vector<InstructionId>{};
  if (!region || (request.source_line && code.empty())) return {};
  const Demand needed = demand(target, analysis.budget, liveness, *region);
  FunctionPeaks function{function_heading(analysis, needed), {}};
  const Roles known{liveness, analysis.legend.purposes};
  for (const PeakKind kind : request.kinds.empty() ? default_kinds(target, function.heading) : request.kinds) {
    const std::vector<InstructionId> places =
        code.empty() ? peak_places(target, liveness, kind, *region) : highest(analysis, code, kind);
    Peak top = peak(target, liveness, kind, code.empty() ? *region : only(places.front()));
    // Of places that tie, one that is in the file says more.
    const auto is_listed = [&](InstructionId id) { return !analysis.legend.instructions[id.index].text.empty(); };
    if (const auto listed = std::ranges::find_if(places, is_listed);
        listed != places.end() && !is_listed(top.place->instruction))
      top = peak_at(target, liveness, kind, *listed);
    add_finding(analysis, known, request, top, places, function);
  }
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

void parse_place(std::string_view text, PeakRequest& request) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) {
    request.lines = Request<std::uint32_t>{parse_number(text)};
  } else {
    request.source_line = SourceLine{std::string{trim(text.substr(0, colon))}, parse_number(text.substr(colon + 1))};
  }
}

PeakAnswer answer(const PeakRequest& request) {
  PeakAnswer result = ListingInput{request.input}.report_each<FunctionPeaks>(
      [&](const Analysis& analysis) { return peaks_of(analysis, request); });
  const std::string path = display_name(request.input.path);
  if (const auto& at = request.source_line; at && result.functions.empty()) {
    refuse("{}: no instruction belongs to {}:{}; 'pressure --source' shows the lines that have code, which needs -g",
           path, at->file, at->line);
  }
  if (result.functions.empty()) refuse("{}: no function has an instruction in that block or those lines", path);
  if (request.input.brief) result.keep_worst(by_occupancy<FunctionPeaks>);
  return result;
}

}  // namespace regbudget::tool
