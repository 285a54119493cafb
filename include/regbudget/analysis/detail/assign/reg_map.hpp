// The physical registers of every bundle, as in LLVM's VirtRegMap.
#pragma once

#include <regbudget/analysis/detail/assign/problem.hpp>
#include <span>
#include <vector>

namespace regbudget::detail {

// Where a bundle begins. `first` is `none` while it is unassigned.
struct PhysReg {
  u32 bank = 0;
  u32 first = none;

  friend constexpr bool operator==(PhysReg, PhysReg) = default;
};

struct RegMap {
  // By bundle.
  std::vector<PhysReg> regs;
  // By bank, one more than the highest register that an operand names, and than the highest that a tuple includes.
  ByBank used{};
  ByBank spans{};
  // The bundles that lie above their own highest register.
  u32 too_high = 0;

  void count(const Bundle& bundle, PhysReg reg) {
    if (bundle.named == 0) return;
    too_high += reg.first >= bundle.first_below ? 1 : 0;
    used[reg.bank] = greater(used[reg.bank], reg.first + bundle.named);
    spans[reg.bank] = greater(spans[reg.bank], reg.first + bundle.width);
  }
};

inline RegMap with_counts(const Problem& problem, std::vector<PhysReg> regs) {
  RegMap map{std::move(regs)};
  for (const BundleId id : problem.ids()) map.count(problem[id], map.regs[id.index]);
  return map;
}

// The most that `RegMap::used` and `RegMap::spans` may be, and the registers that must stay free.
struct BankLimits {
  ByBank used{};
  ByBank spans{};
  std::span<const PhysReg> reserved{};

  // `bundle` is within the limits if its first register is below this.
  [[nodiscard]] u32 starts(const Bundle& bundle, u32 bank) const {
    return lesser(lesser(saturating_sub(used[bank] + 1, bundle.named), saturating_sub(spans[bank] + 1, bundle.width)),
                  bundle.first_below);
  }
};

}  // namespace regbudget::detail
