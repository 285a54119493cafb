// The banks of one register file: how large the budget lets them be, and the footprint of an assignment.
#pragma once

#include <regbudget/analysis/detail/assign/problem.hpp>
#include <regbudget/rules/forecast.hpp>

namespace regbudget::detail {

class Banks {
 public:
  Banks(const Target& target, const Budget& budget, File register_file)
      : file(register_file), agpr_file_(file == File::scalar ? AgprFile::none : target.gpu().agpr_file) {
    const bool is_scalar = file == File::scalar;
    const Margin room = capacity(target, budget);
    sizes = {is_scalar ? budget.sgprs.value() : room.vgprs.value(), is_scalar ? 0 : room.agprs.value()};
    allowed = is_scalar ? sizes[0] : budget.total_vgprs.value();
  }

  [[nodiscard]] u32 count() const { return sizes[1] == 0 ? 1 : 2; }

  // The footprint of so many registers in each bank.
  [[nodiscard]] u32 cost(const ByBank& used) const {
    const Agprs agprs{used[1]};
    return footprint(agpr_file_ == AgprFile::shared ? u32_max : 0, beside_agprs(agpr_file_, Vgprs{used[0]}, agprs),
                     agprs)
        .value();
  }

  // The most registers that `bank` can use within a footprint of `goal`, beside what the other bank uses.
  [[nodiscard]] u32 most_at(u32 goal, u32 bank, const ByBank& used) const {
    if (agpr_file_ != AgprFile::shared || (bank == 0 && used[1] == 0)) return lesser(goal, sizes[bank]);
    const u32 rest = bank == 0 ? round_down(saturating_sub(goal, used[1]), accum_alignment)
                               : saturating_sub(goal, accum_offset(Vgprs{used[0]}).value());
    return lesser(rest, sizes[bank]);
  }

  // No assignment uses fewer registers in each bank, or has a smaller footprint.
  [[nodiscard]] std::pair<ByBank, u32> lower_bound(const Problem& problem) const {
    ByBank used = problem.least_used;
    for (const Bundle& bundle : problem.bundles) {
      if (bundle.kind != RegisterKind::avgpr && bundle.named != 0)
        used[bank_of(bundle.kind)] = greater(used[bank_of(bundle.kind)], bundle.fixed.value_or(0) + bundle.named);
    }
    return {used, greater(cost(used), agpr_file_ == AgprFile::separate ? divide_up(problem.max_pressure, 2)
                                                                       : problem.max_pressure)};
  }

  // The budget of each bank, and that of the footprint.
  ByBank sizes{};
  u32 allowed = 0;
  File file;

 private:
  AgprFile agpr_file_;
};

}  // namespace regbudget::detail
