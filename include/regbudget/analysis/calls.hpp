// What a finished function pays for its calls, and what its scratch holds when it makes none.
#pragma once

#include <cstddef>
#include <regbudget/analysis/detail/advice_writer.hpp>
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

  friend constexpr bool operator==(const CallCount&, const CallCount&) = default;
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

/// `advice` from `advise_finished`, with the causes that `code` shows set before its remedies. A `FinishedCode` gives
/// the same in one call.
constexpr AdviceList with_causes(const AdviceList& advice, const CallEvidence& code) {
  detail::AdviceWriter writer{code, {}};
  writer.add(advice);
  return writer.finish();
}

}  // namespace regbudget
