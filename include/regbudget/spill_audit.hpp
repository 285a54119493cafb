// Opt-in: the spills of a finished kernel and its callees, as far as their code shows them.
#pragma once

#include <cstdint>
#include <regbudget/base/maybe.hpp>
#include <span>

namespace regbudget {

/// Some instructions of one function.
struct ByLoop {
  /// Those inside some loop.
  std::uint32_t in_loops = 0;
  /// The others.
  std::uint32_t outside = 0;

  /// Both together.
  [[nodiscard]] constexpr std::uint32_t all() const { return in_loops + outside; }
};

/// What the code of one function shows. Its saves for a caller are left out.
struct SpillTally {
  /// True for a compiler's assembly, which marks every spill to memory.
  bool marks_spills = false;
  /// The marked stores and reloads.
  ByLoop marked{};
  /// The VGPRs that the marked stores write out.
  std::uint32_t stored_vgprs = 0;
  /// The SGPRs that it writes to lanes.
  std::uint32_t stored_sgprs = 0;
  /// Unmarked accesses to scratch at a fixed address, which may be spills or private variables.
  ByLoop fixed{};
  /// True if a VGPR gives the address of some access to scratch, which shows a private array.
  bool has_array = false;
  /// Its calls.
  ByLoop calls{};
};

/// True if the code may spill to memory without showing it. `counted_vgprs` is the count of spills in its metadata,
/// which only a kernel has.
constexpr bool may_hide_spills(const SpillTally& code, Maybe<std::uint32_t> counted_vgprs) {
  return !code.marks_spills && code.fixed.all() != 0 && !counted_vgprs;
}

/// What was found, and whether there may be more.
struct AtLeast {
  std::uint32_t count = 0;  ///< What was found.
  bool is_exact = true;     ///< False if there may be more.
};

/// The spills that a kernel's metadata does not tell.
struct SpillAudit {
  /// The VGPRs that its callees spill.
  AtLeast callee_vgprs{};
  /// The SGPRs that its callees spill.
  AtLeast callee_sgprs{};
  /// The spills to memory and the reloads in loops, its callees' included.
  AtLeast in_loops{};
};

/// `counted_vgprs` is the count of spills in the kernel's metadata. Without `knows_callees` it may call yet others.
constexpr SpillAudit audit_spills(const SpillTally& kernel, Maybe<std::uint32_t> counted_vgprs,
                                  std::span<const SpillTally> callees, bool knows_callees) {
  SpillAudit audit{{0, knows_callees}, {0, knows_callees}, {kernel.marked.in_loops, knows_callees}};
  if (!kernel.marks_spills && kernel.fixed.in_loops != 0 && counted_vgprs != 0U) {
    const bool can_only_be_spills = counted_vgprs && !kernel.has_array;
    audit.in_loops.count += can_only_be_spills ? kernel.fixed.in_loops : 0;
    audit.in_loops.is_exact = audit.in_loops.is_exact && can_only_be_spills;
  }
  bool calls_in_loops = kernel.calls.in_loops != 0;
  for (const SpillTally& callee : callees) calls_in_loops = calls_in_loops || callee.calls.in_loops != 0;
  const bool all_run_in_loops = kernel.calls.in_loops != 0 && (kernel.calls.outside == 0 || callees.size() == 1);
  for (const SpillTally& callee : callees) {
    const ByLoop unclear = callee.marks_spills ? ByLoop{} : callee.fixed;
    audit.callee_vgprs = {audit.callee_vgprs.count + callee.stored_vgprs,
                          audit.callee_vgprs.is_exact && unclear.all() == 0};
    audit.callee_sgprs.count += callee.stored_sgprs;
    audit.in_loops.count += all_run_in_loops ? callee.marked.all() : callee.marked.in_loops;
    const std::uint32_t perhaps_in_loops = unclear.outside + (all_run_in_loops ? 0 : callee.marked.outside);
    if (unclear.in_loops != 0 || (calls_in_loops && perhaps_in_loops != 0)) audit.in_loops.is_exact = false;
  }
  return audit;
}

}  // namespace regbudget
