// How many more registers of each bank each step of a trial could take, and still meet a gauge.
#pragma once

#include <regbudget/analysis/detail/planner/gauge.hpp>
#include <unordered_map>
#include <vector>

namespace regbudget::detail {

// Registers that some steps take in addition. A negative number frees them.
struct Charge {
  RegisterKind kind;
  Steps steps;
  int registers;
};

class Rooms {
 public:
  Rooms(const Trial& trial, const Gauge& gauge)
      : banks_share_(gauge.goal == Goal::no_scratch || gauge.target->gpu().agpr_file == AgprFile::shared),
        sgprs_(gauge.scalar_room(trial)),
        arch_vgprs_(vector_room(trial, gauge, false)),
        agprs_(vector_room(trial, gauge, true)) {}

  // Returns the least room that is left in the charge's own bank.
  int take(const Charge& charge) {
    RangeMin& own = bank_of(charge.kind);
    if (charge.kind != RegisterKind::sgpr && banks_share_)
      other_vector_bank(charge.kind).add(charge.steps, -charge.registers);
    own.add(charge.steps, -charge.registers);
    return own.least(charge.steps);
  }

  void give_back(const Charge& charge) { take({charge.kind, charge.steps, -charge.registers}); }

 private:
  // A value that may sit in either vector bank counts as an ArchVGPR.
  RangeMin& bank_of(RegisterKind kind) {
    if (kind == RegisterKind::sgpr) return sgprs_;
    return kind == RegisterKind::agpr ? agprs_ : arch_vgprs_;
  }

  RangeMin& other_vector_bank(RegisterKind kind) { return kind == RegisterKind::agpr ? arch_vgprs_ : agprs_; }

  // The most registers of one vector bank that meet `gauge` beside `other` of the other bank, by bisection.
  static int most_beside(u32 other, const Gauge& gauge, bool agprs) {
    constexpr u32 highest_bit = 1U << 28;
    u32 most = 0;
    for (u32 bit = highest_bit; bit > 0; bit /= 2) {
      const u32 tried = most + bit;
      const Pressure pressure{.vgprs = Vgprs{agprs ? other : tried}, .agprs = Agprs{agprs ? tried : other}};
      if (gauge.over(pressure, false) == 0) most = tried;
    }
    return static_cast<int>(most);
  }

  // What each step could still take in one vector bank, with the other as it is.
  static RangeMin vector_room(const Trial& trial, const Gauge& gauge, bool agprs) {
    std::unordered_map<u32, int> limit_beside;
    std::vector<int> room;
    for (const Step step : trial.steps()) {
      const Pressure here = trial.pressure(step);
      const u32 own = agprs ? here.agprs.value() : arch_vgprs(here).value();
      const u32 other = agprs ? arch_vgprs(here).value() : here.agprs.value();
      const auto [limit, is_new] = limit_beside.try_emplace(other, 0);
      if (is_new) limit->second = most_beside(other, gauge, agprs);
      room.push_back(greater(limit->second - static_cast<int>(own), 0));
    }
    return RangeMin{room};
  }

  bool banks_share_;
  RangeMin sgprs_;
  RangeMin arch_vgprs_;
  RangeMin agprs_;
};

}  // namespace regbudget::detail
