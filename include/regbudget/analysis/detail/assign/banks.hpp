// The banks of one register file: how large the budget lets them be, and the footprint of an assignment.
#pragma once

#include <regbudget/analysis/detail/assign/reg_map.hpp>
#include <regbudget/rules/forecast.hpp>

namespace regbudget::detail {

// `budget` with `registers` fewer in all, and as many fewer ArchVGPRs.
constexpr Budget tightened(const Target& target, Budget budget, u32 registers) {
  if (budget.free_split || budget.vgprs == Vgprs{}) {
    budget.vgprs = lesser(Vgprs{budget.total_vgprs.value()}, target.gpu().bank_vgprs);
    budget.agprs = Agprs{target.gpu().agpr_file == AgprFile::none ? 0 : budget.vgprs.value()};
    budget.free_split = false;
  }
  budget.total_vgprs = greater(budget.total_vgprs - TotalVgprs{registers}, TotalVgprs{1});
  budget.vgprs = greater(budget.vgprs - Vgprs{registers}, Vgprs{1});
  budget.agprs = lesser(budget.agprs, Agprs{budget.total_vgprs.value()});
  return budget;
}

class Banks {
 public:
  Banks(const Target& target, const Budget& budget, File register_file)
      : file(register_file),
        target_(&target),
        agpr_file_(file == File::scalar ? AgprFile::none : target.gpu().agpr_file) {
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

  // The largest footprint that has as many waves as this one.
  [[nodiscard]] u32 same_waves_up_to(u32 footprint) const {
    const bool is_scalar = file == File::scalar;
    const Occupancy found = occupancy(
        *target_, with_total_vgprs(*target_, {.sgprs = with_reserved_sgprs(*target_, Sgprs{is_scalar ? footprint : 0})},
                                   TotalVgprs{is_scalar ? 0 : footprint}));
    const Budget most = budget(*target_, is_scalar ? found.by_sgprs : found.by_vgprs);
    return greater(footprint, is_scalar ? most.sgprs.value() : most.total_vgprs.value());
  }

  // The most registers that `bank` can use within a footprint of `goal`, beside what the other bank uses.
  [[nodiscard]] u32 most_at(u32 goal, u32 bank, const ByBank& used) const {
    if (agpr_file_ != AgprFile::shared || (bank == 0 && used[1] == 0)) return lesser(goal, sizes[bank]);
    const u32 rest = bank == 0 ? round_down(saturating_sub(goal, used[1]), accum_alignment)
                               : saturating_sub(goal, accum_offset(Vgprs{used[0]}).value());
    return lesser(rest, sizes[bank]);
  }

  // How far `map` breaks the limits of the banks and of its bundles, whatever its footprint.
  [[nodiscard]] u32 overflow(const RegMap& map) const {
    return saturating_sub(map.spans[0], sizes[0]) + saturating_sub(map.spans[1], sizes[1]) + map.too_high;
  }

  [[nodiscard]] bool holds(const RegMap& map) const { return overflow(map) == 0 && cost(map.used) <= allowed; }

  // True if a bundle at `reg` must move for `map` to have a footprint of `goal`.
  [[nodiscard]] bool is_above(u32 goal, const RegMap& map, const Bundle& bundle, PhysReg reg) const {
    return bundle.named != 0 && (reg.first + bundle.named > most_at(goal, reg.bank, map.used) ||
                                 reg.first + bundle.width > sizes[reg.bank] || reg.first >= bundle.first_below);
  }

  [[nodiscard]] RegisterKind kind(u32 bank) const {
    if (file == File::scalar) return RegisterKind::sgpr;
    return bank == 0 ? RegisterKind::vgpr : RegisterKind::agpr;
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
  const Target* target_;
  AgprFile agpr_file_;
};

// The kernel, with every special SGPR that it could need.
inline Usage usage_of(const Target& target, const Budget& budget, Sgprs sgprs, const ByBank& vectors) {
  return {.vgprs = beside_agprs(target.gpu().agpr_file, Vgprs{vectors[0]}, Agprs{vectors[1]}),
          .agprs = Agprs{vectors[1]},
          .sgprs = with_reserved_sgprs(target, sgprs),
          .lds = budget.lds,
          .workgroup = budget.workgroup};
}

}  // namespace regbudget::detail
