#include "answers/pressure.hpp"

namespace regbudget::tool {
namespace {

FunctionPressure pressure_of(const Analysis& analysis, bool with_text) {
  const Target& target = analysis.target;
  const Liveness& liveness = analysis.liveness;
  const Demand needed = demand(target, analysis.budget, liveness, analysis.instructions());
  const Peak top = peak(target, liveness, limiting_kind(target, needed), analysis.instructions());
  FunctionPressure result{report_heading(analysis, analysis.budget, needed), report_peak(analysis, top, false)};
  for (const Waves waves : each(Range{Waves{1}, target.max_waves()})) {
    const TotalVgprs most = limits(target, waves).total_vgprs;
    if (waves_by_vgprs(target, most) == waves) result.steps.emplace_back(most, waves);
  }
  for (const BlockId block : liveness.function().blocks()) {
    const Region region = liveness.function().instructions(block);
    const std::uint32_t number = analysis.legend.blocks[block.index].number;
    result.blocks.push_back(
        {number, liveness.loops().depth(block), region, demand(target, analysis.budget, liveness, region)});
    for (const InstructionId id : region) {
      const ListedInstruction& listed = analysis.legend.instructions[id.index];
      InstructionPressure here{number, listed.line, {}};
      std::ranges::transform(peak_kinds, here.counts.begin(),
                             [&](PeakKind kind) { return register_count(target, liveness.pressure(id), kind); });
      result.instructions.push_back(here);
      if (with_text) result.texts.emplace_back(listed.text);
    }
  }
  return result;
}

}  // namespace

PressureAnswer answer(const PressureRequest& request) {
  const MirInput input{request.input};
  return {input.report_each(
              [&](const Analysis& analysis, std::size_t) { return pressure_of(analysis, request.with_text); }),
          input.notes()};
}

}  // namespace regbudget::tool
