// How far a pressure is from what a plan is held to.
#pragma once

#include <regbudget/analysis/detail/planner/range_min.hpp>
#include <regbudget/analysis/detail/planner/trial.hpp>
#include <regbudget/analysis/rewrite.hpp>
#include <vector>

namespace regbudget::detail {

struct Gauge {
  const Target* target;
  const Budget* budget;
  Goal goal;
  // The most SGPRs, whose spills are charged throughout, and the vector excess that is tolerated.
  Sgprs sgprs{};
  u32 tolerated = 0;
  // The two sides of accum_offset, if one is chosen. AVGPRs count toward neither.
  Vgprs vgprs{u32_max};
  Agprs agprs{u32_max};

  [[nodiscard]] Gauge with(Sgprs most_sgprs, u32 vector_excess = 0) const {
    return {target, budget, goal, most_sgprs, vector_excess};
  }

  // The most registers of a shared file that meet this gauge.
  [[nodiscard]] u32 file_size() const { return (budget->total_vgprs + TotalVgprs{tolerated}).value(); }
  [[nodiscard]] Vgprs lane_vgprs() const { return spill_vgprs(*target, sgprs - budget->sgprs); }
  // The AGPRs that the file holds after `count` ArchVGPRs and those for spilled SGPRs.
  [[nodiscard]] Agprs agprs_beside(Vgprs count) const {
    return Agprs{file_size()} - Agprs{round_up((count + lane_vgprs()).value(), accum_alignment)};
  }

  // With `count` AGPRs, and the rest of the file for ArchVGPRs.
  [[nodiscard]] Gauge split_for(Agprs count) const {
    Gauge split = *this;
    split.agprs = count;
    split.vgprs = Vgprs{round_down(detail::over(file_size(), count.value()), accum_alignment)} - lane_vgprs();
    return split;
  }

  [[nodiscard]] u32 over(Pressure pressure, bool scalar) const {
    if (scalar) return (pressure.sgprs - sgprs).value();
    pressure.sgprs = sgprs;
    if (goal == Goal::no_scratch)
      return detail::over(forecast(*target, *budget, pressure).shortfall.total_vgprs.value(), tolerated);
    const Excess by = excess(*target, *budget, pressure);
    return greater(detail::over(greater(by.vgprs.value() + by.agprs.value(), by.total_vgprs.value()), tolerated),
                   (pressure.vgprs - vgprs).value() + (pressure.agprs - agprs).value());
  }

  [[nodiscard]] bool saving_helps(Pressure pressure, RegisterKind kind, bool scalar) const {
    if (scalar || kind == RegisterKind::sgpr) return scalar && kind == RegisterKind::sgpr;
    pressure.sgprs = sgprs;
    if (kind == RegisterKind::vgpr && pressure.vgprs > vgprs) return true;
    if (kind == RegisterKind::agpr && pressure.agprs > agprs) return true;
    return goal == Goal::no_scratch || excess(*target, *budget, pressure).saving_helps(kind);
  }

  // The SGPRs that each step could still take.
  [[nodiscard]] RangeMin scalar_room(const Trial& trial) const {
    std::vector<int> room;
    for (const Step step : trial.steps())
      room.push_back(static_cast<int>((sgprs - trial.pressure(step).sgprs).value()));
    return RangeMin{room};
  }
};

// The worst step by one measure.
struct HotSpot {
  u32 over = 0;
  // How many of the first function's positions are as bad.
  u32 positions = 0;
  Step point;

  [[nodiscard]] bool better_than(const HotSpot& other) const {
    return std::pair{over, positions} < std::pair{other.over, other.positions};
  }
};

}  // namespace regbudget::detail
