// The evidence about a finished function's calls and scratch, which calls.hpp and finished.hpp share.
#pragma once

#include <regbudget/base/maybe.hpp>
#include <regbudget/hardware/count.hpp>

namespace regbudget {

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

  friend constexpr bool operator==(const CallEvidence&, const CallEvidence&) = default;
};

/// True if nothing but a private variable can explain the scratch.
constexpr bool has_private_memory(const CallEvidence& code) {
  // Spilled SGPRs can leave a slot behind that nothing uses.
  return code.has_scratch && !code.has_calls && !code.may_spill_vgprs &&
         (code.accesses_scratch || !code.may_spill_sgprs);
}

}  // namespace regbudget
