// How many more registers of each bank each instruction of a trial could take, and still meet a limit.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/planner/pressure_limit.hpp>
#include <unordered_map>
#include <vector>

namespace regbudget::detail {

// Registers that some instructions take in addition. A negative number frees them.
struct PressureDiff {
  RegisterKind kind;
  TrialRange insts;
  int registers;
};

class Slack {
 public:
  Slack(const Trial& trial, const PressureLimit& limit)
      : banks_share_(limit.goal == Goal::no_scratch || limit.target->gpu().agpr_file == AgprFile::shared),
        sgprs_(limit.scalar_slack(trial)),
        arch_vgprs_(vector_slack(trial, limit, RegisterKind::vgpr)),
        has_agprs_(std::any_of(trial.values().begin(), trial.values().end(),
                               [&](TrialValue id) { return trial.value(id).kind == RegisterKind::agpr; })),
        agprs_(has_agprs_ ? vector_slack(trial, limit, RegisterKind::agpr) : RangeMin{}) {}

  // Returns the least slack that is left over those instructions, in the bank of `diff`.
  int take(const PressureDiff& diff) {
    add(diff, -diff.registers);
    return bank_of(diff.kind).least(diff.insts);
  }

  void give_back(const PressureDiff& diff) { add(diff, diff.registers); }

 private:
  void add(const PressureDiff& diff, int slack) {
    if (diff.kind != RegisterKind::sgpr && banks_share_ && has_agprs_)
      other_vector_bank(diff.kind).add(diff.insts, slack);
    bank_of(diff.kind).add(diff.insts, slack);
  }

  // A value that may sit in either vector bank counts as an ArchVGPR.
  RangeMin& bank_of(RegisterKind kind) {
    if (kind == RegisterKind::sgpr) return sgprs_;
    return kind == RegisterKind::agpr ? agprs_ : arch_vgprs_;
  }

  RangeMin& other_vector_bank(RegisterKind kind) { return kind == RegisterKind::agpr ? arch_vgprs_ : agprs_; }

  // The most registers of one vector bank that meet `limit` beside `other` of the other bank, by bisection.
  static int most_beside(u32 other, const PressureLimit& limit, RegisterKind bank) {
    const bool agprs = bank == RegisterKind::agpr;
    constexpr u32 highest_bit = 1U << 28;
    u32 most = 0;
    for (u32 bit = highest_bit; bit > 0; bit /= 2) {
      const u32 tried = most + bit;
      const Pressure pressure{.vgprs = Vgprs{agprs ? other : tried}, .agprs = Agprs{agprs ? tried : other}};
      if (limit.excess_of(pressure, File::vector) == 0) most = tried;
    }
    return static_cast<int>(most);
  }

  // What each instruction could still take in one vector bank, with the other as it is.
  static RangeMin vector_slack(const Trial& trial, const PressureLimit& limit, RegisterKind bank) {
    const bool agprs = bank == RegisterKind::agpr;
    std::unordered_map<u32, int> most_by_other;
    std::vector<int> slack;
    slack.reserve(trial.insts().size());
    for (const TrialInst inst : trial.insts()) {
      const Pressure here = trial.pressure(inst);
      const u32 own = agprs ? here.agprs.value() : arch_vgprs(here).value();
      const u32 other = agprs ? arch_vgprs(here).value() : here.agprs.value();
      const auto [most, is_new] = most_by_other.try_emplace(other, 0);
      if (is_new) most->second = most_beside(other, limit, bank);
      slack.push_back(greater(most->second - static_cast<int>(own), 0));
    }
    return RangeMin{slack};
  }

  bool banks_share_;
  RangeMin sgprs_;
  RangeMin arch_vgprs_;
  // Otherwise nobody asks about that bank.
  bool has_agprs_;
  RangeMin agprs_;
};

}  // namespace regbudget::detail
