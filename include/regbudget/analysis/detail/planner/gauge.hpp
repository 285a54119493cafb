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

  [[nodiscard]] Gauge with(Sgprs most_sgprs, u32 vector_excess = 0) const {
    return {target, budget, goal, most_sgprs, vector_excess};
  }

  [[nodiscard]] u32 over(Pressure pressure, bool scalar) const {
    if (scalar) return (pressure.sgprs - sgprs).value();
    pressure.sgprs = sgprs;
    if (goal == Goal::no_scratch)
      return detail::over(forecast(*target, *budget, pressure).shortfall.total_vgprs.value(), tolerated);
    const Excess by = excess(*target, *budget, pressure);
    return detail::over(greater(by.vgprs.value() + by.agprs.value(), by.total_vgprs.value()), tolerated);
  }

  [[nodiscard]] bool saving_helps(Pressure pressure, RegisterKind kind, bool scalar) const {
    if (scalar || kind == RegisterKind::sgpr) return scalar && kind == RegisterKind::sgpr;
    pressure.sgprs = sgprs;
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
