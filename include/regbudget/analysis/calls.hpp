// What a finished function pays for its calls, and what its scratch holds when it makes none.
#pragma once

#include <cstddef>
#include <regbudget/advice/advice_list.hpp>
#include <regbudget/hardware/usage.hpp>
#include <span>

namespace regbudget {

/// The vector registers that code takes: in each bank, one more than the highest that it names.
struct TakenRegisters {
  Vgprs vgprs{};  ///< In the bank of ArchVGPRs.
  Agprs agprs{};  ///< In the bank of AGPRs.

  friend constexpr bool operator==(const TakenRegisters&, const TakenRegisters&) = default;
};

/// The count of a function together with all that it may call.
struct CallCount {
  /// The most that any of them takes in each bank.
  TakenRegisters taken{};
  /// The footprint of `taken`.
  TotalVgprs total_vgprs{};
  /// The index of the callee that takes the most, if the function's own code takes less than the count.
  Maybe<std::size_t> set_by{};
};

/// A wave keeps its registers through every call, so each bank is as large as any of `own` and `callees` needs.
constexpr CallCount count_with_callees(const Target& target, TakenRegisters own,
                                       std::span<const TakenRegisters> callees) {
  const auto footprint = [&](TakenRegisters taken) { return total_vgprs(target, taken.vgprs, taken.agprs); };
  CallCount count{own};
  TotalVgprs most = footprint(own);
  for (std::size_t i = 0; i < callees.size(); ++i) {
    count.taken = {detail::greater(count.taken.vgprs, callees[i].vgprs),
                   detail::greater(count.taken.agprs, callees[i].agprs)};
    if (footprint(callees[i]) <= most) continue;
    most = footprint(callees[i]);
    count.set_by = i;
  }
  count.total_vgprs = footprint(count.taken);
  return count;
}

/// What the code and the metadata of a finished function show of its calls and its scratch.
struct CallEvidence {
  /// It calls some function.
  bool has_calls = false;
  /// The code of everything that it may call has been read.
  bool knows_callees = false;
  /// It, or something that it calls, calls through a pointer.
  bool has_indirect_call = false;
  /// Its count, if a callee sets that.
  Maybe<TotalVgprs> set_by_callee{};
  /// The most that is live in that callee, if that is known.
  Maybe<TotalVgprs> live_in_callee{};
  /// It saves registers for its caller.
  bool saves_registers = false;
  /// It is a kernel with scratch.
  bool has_scratch = false;
  /// Some instruction of it reads or writes scratch.
  bool accesses_scratch = false;
  /// False only if its metadata counts none, and its code shows none.
  bool may_spill_vgprs = true;
  /// The same for SGPRs.
  bool may_spill_sgprs = true;
  /// If its stack grows at run time: its fixed scratch, and the largest frame that a pointer can reach.
  Maybe<Bytes> least_stack{};
};

/// True if nothing but a private variable can explain the scratch.
constexpr bool has_private_memory(const CallEvidence& code) {
  // Spilled SGPRs can leave a slot behind that nothing uses.
  return code.has_scratch && !code.has_calls && !code.may_spill_vgprs &&
         (code.accesses_scratch || !code.may_spill_sgprs);
}

/// `advice` from `advise_finished`, with the causes that `code` shows set before its remedies.
constexpr AdviceList with_causes(const AdviceList& advice, const CallEvidence& code) {
  using enum AdviceCode;
  AdviceList list;
  const auto keep = [&](const Advice& item) {
    if (item.code != lower_bound || !(code.knows_callees || code.set_by_callee)) list.push_back(item);
  };
  const auto is_remedy = [](AdviceCode one) {
    return one == next_wave || one == next_workgroup || one == no_next_wave;
  };
  const Advice* item = advice.begin();
  for (; item != advice.end() && !is_remedy(item->code); ++item) keep(*item);
  if (code.has_indirect_call) list.push_back({.code = indirect_call});
  if (code.least_stack.value_or({}) != Bytes{}) list.push_back({.code = stack_needed, .bytes = code.least_stack});
  if (code.set_by_callee)
    list.push_back({.code = set_by_callee, .total_vgprs = code.set_by_callee, .live = code.live_in_callee});
  if (code.saves_registers) list.push_back({.code = saves_for_caller});
  if (has_private_memory(code)) list.push_back({.code = private_memory});
  for (; item != advice.end(); ++item) keep(*item);
  return list;
}

}  // namespace regbudget
