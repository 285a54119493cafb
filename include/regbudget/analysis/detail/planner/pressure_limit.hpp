// The pressure that a plan must reach, much like LLVM's GCNRPTarget, and the excess over it.
#pragma once

#include <regbudget/analysis/detail/file.hpp>
#include <regbudget/analysis/detail/planner/trial.hpp>
#include <regbudget/analysis/detail/range_min.hpp>
#include <regbudget/analysis/rewrite.hpp>
#include <vector>

namespace regbudget::detail {

struct PressureLimit {
  const Target* target;
  const Budget* budget;
  Goal goal;
  // The most SGPRs. The VGPRs that hold the spills of so many count at every instruction.
  Sgprs sgprs{};
  // The vector excess that counts as none, where no plan could remove it.
  u32 tolerated = 0;
  // The limit of each bank, once an accum_offset is chosen. AVGPRs count toward neither.
  Vgprs vgprs{u32_max};
  Agprs agprs{u32_max};

  [[nodiscard]] PressureLimit with(Sgprs most_sgprs, u32 vector_excess = 0) const {
    return {target, budget, goal, most_sgprs, vector_excess};
  }

  // The most registers of a shared file that meet this limit.
  [[nodiscard]] u32 file_size() const { return (budget->total_vgprs + TotalVgprs{tolerated}).value(); }
  [[nodiscard]] Vgprs lane_vgprs() const { return spill_vgprs(*target, sgprs - budget->sgprs); }
  // The AGPRs that the file holds after `count` ArchVGPRs and those for spilled SGPRs.
  [[nodiscard]] Agprs agprs_beside(Vgprs count) const {
    return Agprs{file_size()} - Agprs{round_up((count + lane_vgprs()).value(), accum_alignment)};
  }

  // With `count` AGPRs, and the rest of the file for ArchVGPRs.
  [[nodiscard]] PressureLimit split_for(Agprs count) const {
    PressureLimit split = *this;
    split.agprs = count;
    split.vgprs = Vgprs{round_down(saturating_sub(file_size(), count.value()), accum_alignment)} - lane_vgprs();
    return split;
  }

  // AVGPRs for which the ArchVGPRs have no room take free AGPRs.
  [[nodiscard]] Excess excess_in_banks(Pressure pressure) const {
    const Excess by = excess(*target, *budget, pressure);
    if (by.vgprs.value() <= by.total_vgprs.value() || pressure.avgprs == Avgprs{}) return by;
    const Agprs spare = capacity(*target, *budget).agprs - pressure.agprs;
    const u32 moved = lesser(lesser(by.vgprs.value(), pressure.avgprs.value()), spare.value());
    pressure.avgprs -= Avgprs{moved};
    pressure.agprs += Agprs{moved};
    return excess(*target, *budget, pressure);
  }

  [[nodiscard]] u32 excess_of(Pressure pressure, File file) const {
    if (file == File::scalar) return (pressure.sgprs - sgprs).value();
    pressure.sgprs = sgprs;
    if (goal == Goal::no_scratch)
      return saturating_sub(forecast(*target, *budget, pressure).shortfall.total_vgprs.value(), tolerated);
    const Excess by = excess_in_banks(pressure);
    return greater(saturating_sub(greater(by.vgprs.value() + by.agprs.value(), by.total_vgprs.value()), tolerated),
                   (pressure.vgprs - vgprs).value() + (pressure.agprs - agprs).value());
  }

  [[nodiscard]] bool saving_helps(Pressure pressure, RegisterKind kind, File file) const {
    if (file_of(kind) != file) return false;
    if (file == File::scalar) return true;
    pressure.sgprs = sgprs;
    if (kind == RegisterKind::vgpr && pressure.vgprs > vgprs) return true;
    if (kind == RegisterKind::agpr && pressure.agprs > agprs) return true;
    return goal == Goal::no_scratch || excess_in_banks(pressure).saving_helps(kind);
  }

  // The SGPRs that each instruction could still take.
  [[nodiscard]] RangeMin scalar_slack(const Trial& trial) const {
    std::vector<int> slack;
    for (const TrialInst inst : trial.insts())
      slack.push_back(static_cast<int>((sgprs - trial.pressure(inst).sgprs).value()));
    return RangeMin{slack};
  }
};

// The largest excess in one file, and the first instruction that has it.
struct MaxExcess {
  u32 excess = 0;
  // How many positions of the original function have that excess.
  u32 positions = 0;
  TrialInst point;

  [[nodiscard]] bool better_than(const MaxExcess& other) const {
    return std::pair{excess, positions} < std::pair{other.excess, other.positions};
  }
};

}  // namespace regbudget::detail
