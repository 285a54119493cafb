// How far a pressure is over a budget.
#pragma once

#include <regbudget/rules/budget.hpp>
#include <regbudget/rules/pressure.hpp>
#include <regbudget/rules/spill_lanes.hpp>

namespace regbudget {

/// The registers that do not fit, as LLVM's scheduler counts them. `Forecast` says what its allocator then does.
/// The vector figures include `spill_vgprs`.
struct Excess {
  /// Over the budget. Neither side counts the special SGPRs.
  Sgprs sgprs{};
  /// The VGPRs whose lanes hold those SGPRs.
  Vgprs spill_vgprs{};
  /// Over one bank.
  Vgprs vgprs{};
  /// Over the bank of AGPRs.
  Agprs agprs{};
  /// Over both banks of a shared file; 0 on any other.
  TotalVgprs total_vgprs{};

  /// True if no vector register spills. SGPRs may, to lanes that are free.
  [[nodiscard]] constexpr bool vectors_fit() const {
    return vgprs == Vgprs{} && agprs == Agprs{} && total_vgprs == TotalVgprs{};
  }
  /// True if nothing spills.
  [[nodiscard]] constexpr bool fits() const { return sgprs == Sgprs{} && vectors_fit(); }

  /// True if freeing a register of `kind` goes toward removing some excess.
  [[nodiscard]] constexpr bool saving_helps(RegisterKind kind) const {
    if (kind == RegisterKind::sgpr) return sgprs != Sgprs{};
    return total_vgprs != TotalVgprs{} || (kind == RegisterKind::agpr ? agprs != Agprs{} : vgprs != Vgprs{});
  }

  friend constexpr bool operator==(const Excess&, const Excess&) = default;
};

/// The excess of `pressure` over `budget.sgprs` and `budget.total_vgprs`. The split between the banks does not enter.
constexpr Excess excess(const Target& target, const Budget& budget, const Pressure& pressure) {
  Excess result;
  result.sgprs = pressure.sgprs - budget.sgprs;
  result.spill_vgprs = spill_vgprs(target, result.sgprs);
  // The spill VGPRs join before the ArchVGPRs are rounded up to accum_offset.
  const Vgprs arch = arch_vgprs(pressure) + result.spill_vgprs;
  const detail::u32 bank = detail::lesser(budget.total_vgprs.value(), target.gpu().bank_vgprs.value());
  result.vgprs = arch - Vgprs{bank};
  result.agprs = pressure.agprs - Agprs{bank};
  if (target.gpu().agpr_file == AgprFile::shared) {
    result.total_vgprs = total_vgprs(target, arch, pressure.agprs) - budget.total_vgprs;
  }
  return result;
}

}  // namespace regbudget
