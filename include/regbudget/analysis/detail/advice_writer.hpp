// The order of the advice on finished code, and which advice the evidence supports.
//
// The order is: warnings, findings on the counts, causes, steps to more waves, and a smaller descriptor. The writer
// has all the evidence before the first entry, so it only ever appends.
#pragma once

#include <regbudget/advice/advice_list.hpp>
#include <regbudget/analysis/call_evidence.hpp>

namespace regbudget::detail {

// What follows from holding a kernel's figures against its code. The default has no objection.
struct CodeChecks {
  Maybe<Advice> beyond_allocation{};
  Maybe<Advice> lds_limits{};
  Maybe<Advice> overdeclared{};
  bool spills_unknown = false;
  bool lds_unknown = false;
  // Whether advice may quote the live registers, and whether it may say what a saving would gain.
  bool trusts_live = true;
  bool trusts_steps = true;
};

class AdviceWriter {
 public:
  constexpr AdviceWriter(const CallEvidence& calls, const CodeChecks& checks) : calls_(calls), checks_(checks) {
    if (checks.beyond_allocation) append(*checks.beyond_allocation);
    if (checks.lds_limits) append(*checks.lds_limits);
    if (checks.spills_unknown) append({.code = AdviceCode::spills_unknown});
    if (checks.lds_unknown) append({.code = AdviceCode::lds_unknown});
  }

  // Takes the findings and then the steps.
  constexpr void add(const Advice& advice) {
    using enum AdviceCode;
    if (advice.code == next_wave || advice.code == next_workgroup || advice.code == no_next_wave) add_causes_once();
    append(advice);
  }

  constexpr void add(const AdviceList& list) {
    for (const Advice& advice : list) add(advice);
  }

  constexpr AdviceList finish() {
    add_causes_once();
    if (checks_.overdeclared) append(*checks_.overdeclared);
    return list_;
  }

 private:
  [[nodiscard]] constexpr bool is_supported(AdviceCode code) const {
    using enum AdviceCode;
    switch (code) {
      case lower_bound: return !calls_.knows_callees && !calls_.set_by_callee;
      case allocation_costs: return checks_.trusts_steps && checks_.trusts_live;
      case next_wave:
      case next_workgroup:
      case force_waves:
      case no_next_wave:
      case padded: return checks_.trusts_steps;
      default: return true;
    }
  }

  constexpr void append(Advice advice) {
    if (!checks_.trusts_live) advice.live = {};
    if (is_supported(advice.code)) list_.push_back(advice);
  }

  constexpr void add_causes_once() {
    using enum AdviceCode;
    if (has_causes_) return;
    has_causes_ = true;
    if (calls_.has_indirect_call) append({.code = indirect_call});
    if (calls_.least_stack.value_or({}) != Bytes{}) append({.code = stack_needed, .bytes = calls_.least_stack});
    if (calls_.set_by_callee)
      append({.code = set_by_callee, .total_vgprs = calls_.set_by_callee, .live = calls_.live_in_callee});
    if (calls_.saves_registers) append({.code = saves_for_caller});
    if (has_private_memory(calls_)) append({.code = private_memory});
  }

  CallEvidence calls_;
  CodeChecks checks_;
  AdviceList list_;
  bool has_causes_ = false;
};

}  // namespace regbudget::detail
