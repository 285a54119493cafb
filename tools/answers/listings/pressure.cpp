#include "answers/listings/pressure.hpp"

#include <regbudget/advice/curves.hpp>

namespace regbudget::tool {
namespace {

FunctionPressure pressure_of(const Analysis& analysis, const PressureRequest& request) {
  const Target& target = analysis.target;
  const Liveness& liveness = analysis.liveness;
  const Demand needed = demand(target, analysis.budget, liveness, analysis.instructions());
  const Peak top = peak(target, liveness, limiting_kind(target, needed), analysis.instructions());
  FunctionPressure result{function_heading(analysis, needed), named_peak(analysis, top, false)};
  const Launch launch =
      analysis.allocated ? launch_to_advise(analysis.allocated->kernel) : launch_at_bound(needed.usage);
  for (const Stair& stair : vgpr_stairs(target, launch)) {
    if (stair.waves != Waves{}) result.steps.emplace(result.steps.begin(), stair.last, stair.waves);
  }
  for (const auto& [block, region] : analysis.listed_blocks()) {
    const std::uint32_t number = analysis.legend.blocks[block.index].number;
    const InstructionId first{size_of(result.instructions)};
    for (const InstructionId id : region) {
      const ListedInstruction& listed = analysis.legend.instructions[id.index];
      if (id == top.place->instruction) result.top_index = size_of(result.instructions);
      if (listed.text.empty()) continue;
      InstructionPressure here{number, listed.line, {}};
      std::ranges::transform(peak_kinds, here.counts.begin(),
                             [&](PeakKind kind) { return register_count(target, liveness.pressure(id), kind); });
      result.instructions.push_back(here);
      if (request.with_text) result.texts.emplace_back(listed.text);
    }
    result.blocks.push_back({number,
                             liveness.loops().depth(block),
                             {first, {size_of(result.instructions)}},
                             demand(target, analysis.budget, liveness, region)});
  }
  if (request.with_source) result.source_lines = pressure_by_line(analysis);
  return result;
}

}  // namespace

PressureAnswer answer(const PressureRequest& request) {
  PressureAnswer result = ListingInput{request.input}.report_each<FunctionPressure>(
      [&](const Analysis& analysis) { return pressure_of(analysis, request); });
  if (request.input.brief) result.keep_worst(by_occupancy<FunctionPressure>);
  return result;
}

}  // namespace regbudget::tool
