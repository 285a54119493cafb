// What the registers of a packing cost, and the least that any packing can cost.
#pragma once

#include <regbudget/analysis/detail/assign/problem.hpp>
#include <regbudget/rules/forecast.hpp>

namespace regbudget::detail {

class Banks {
 public:
  Banks(const Target& target, const Budget& budget, bool scalar)
      : file_(scalar ? AgprFile::none : target.gpu().agpr_file) {
    const Margin room = capacity(target, budget);
    sizes = {scalar ? budget.sgprs.value() : room.vgprs.value(), scalar ? 0 : room.agprs.value()};
    sort = sizes[1] == 0 ? Sort::vectors_in_one_bank : Sort::vectors;
    if (scalar) sort = Sort::scalars;
    allowed = scalar ? sizes[0] : budget.total_vgprs.value();
  }

  [[nodiscard]] u32 cost(const ByBank& tops) const {
    const Agprs agprs{tops[1]};
    return footprint(file_ == AgprFile::shared ? u32_max : 0, beside_agprs(file_, Vgprs{tops[0]}, agprs), agprs)
        .value();
  }

  // The most that `bank` can have at a cost of `goal`, beside what the other has.
  [[nodiscard]] u32 most_at(u32 goal, u32 bank, const ByBank& tops) const {
    if (file_ != AgprFile::shared || (bank == 0 && tops[1] == 0)) return lesser(goal, sizes[bank]);
    const u32 rest =
        bank == 0 ? round_down(over(goal, tops[1]), accum_alignment) : over(goal, accum_offset(Vgprs{tops[0]}).value());
    return lesser(rest, sizes[bank]);
  }

  // The least top of each bank, and the least cost.
  [[nodiscard]] std::pair<ByBank, u32> lower_bound(const Problem& problem) const {
    ByBank tops = problem.most_bound;
    for (const Web& web : problem.webs) {
      if (web.kind != RegisterKind::avgpr && web.named != 0)
        tops[bank_of(web.kind)] = greater(tops[bank_of(web.kind)], web.fixed.value_or(0) + web.named);
    }
    return {tops, greater(cost(tops), file_ == AgprFile::separate ? divide_up(problem.most, 2) : problem.most)};
  }

  // What the budget gives each bank, and both.
  ByBank sizes{};
  u32 allowed = 0;
  Sort sort{};

 private:
  AgprFile file_;
};

}  // namespace regbudget::detail
