// For a host whose allocator is LLVM's: when our assignment of the code as it stands should take the place of its own.
#pragma once

#include <regbudget/analysis/detail/optimizer/judge.hpp>
#include <span>

namespace regbudget {
namespace detail {

inline Optimized reassign(const Judge& judge, const Version& theirs, Maybe<Budget> aim, bool always) {
  const Liveness& liveness = theirs.program.liveness();
  Optimized result{OptimizeOutcome::nothing_to_gain, theirs.program, theirs.figures, theirs.figures};
  const bool is_hopeful = aim && judge.is_within(judge.for_values(*aim, liveness), liveness);
  if (aim) {
    result.aim = aim->total_vgprs;
    result.outcome = is_hopeful ? OptimizeOutcome::does_not_pack : OptimizeOutcome::too_many_live;
  }
  if (!is_hopeful && !always) return result;
  // This is the last chance, and the code may have been changed for it.
  OptimizeOptions eager = judge.options();
  eager.effort = saturate(u64{eager.effort} * 4);
  const Version ours = Judge{judge.target(), judge.own(), eager}.measure(theirs.program, judge.own());
  if (!ours.fits || judge.resident(ours.usage) < judge.resident(theirs.usage)) return result;
  if (judge.resident(ours.usage) > judge.resident(theirs.usage)) result.outcome = OptimizeOutcome::gains_wave;
  if (theirs.figures.spills > 0) result.outcome = OptimizeOutcome::ends_spills;
  if (is_gain(result.outcome) || always) {
    result.program = ours.program;
    result.after = ours.figures;
  }
  return result;
}

}  // namespace detail

/// True if so many 16-bit vector values are live at once that nothing can be foreseen of LLVM, which packs two into a
/// register. We give each a whole one.
inline bool has_many_halves(const Liveness& liveness) {
  constexpr int most_halves = 7;
  const Function& function = liveness.function();
  const auto is_half = [&](ValueId id) {
    return function.value(id).bits == 16 && function.value(id).kind != RegisterKind::sgpr;
  };
  if (std::ranges::none_of(function.values(), is_half)) return false;
  detail::LiveSet live{function};
  for (const BlockId block : function.blocks()) {
    live.assign(liveness.live_out(block));
    auto halves = std::ranges::count_if(liveness.live_out(block), is_half, &LiveParts::value);
    const Region region = function.instructions(block);
    for (std::uint32_t index = region.last.index; index-- > region.first.index && halves <= most_halves;) {
      for (const detail::Access& access : detail::accesses(liveness, {index})) {
        const detail::u64 after = live.parts(access.value);
        live.set(access, detail::live_before(access, after));
        if (is_half({access.value})) halves += static_cast<int>(live.parts(access.value)) - static_cast<int>(after);
      }
    }
    if (halves > most_halves) return true;
  }
  return false;
}

/// Before LLVM's allocator: the program has our assignment if that ends the spills which `expected` foresees.
/// `numbers` are as for that. If `optimize` has changed the code, it has ours also where that is only as good.
/// The figures have no cycles.
inline Optimized assign_before_llvm(const Target& target, const Budget& budget, const Program& program,
                                    const OptimizeOptions& options, std::span<const std::uint32_t> numbers,
                                    bool is_optimized) {
  const detail::Judge judge{target, budget, options};
  const detail::Version theirs = judge.foresee(program, numbers);
  return detail::reassign(judge, theirs, theirs.figures.spills > 0 ? judge.aim_for(theirs) : Maybe<Budget>{},
                          is_optimized);
}

/// False if `assign_after_llvm` is sure to gain nothing, whatever the code.
inline bool lacks_waves(const Target& target, const Budget& budget, const OptimizeOptions& options, Vgprs vgprs,
                        Agprs agprs) {
  const detail::Judge judge{target, budget, options};
  return judge.aim_for(judge.placed({}, vgprs, agprs)).has_value();
}

/// After LLVM's allocator, which has taken `vgprs` and `agprs`: the program has our assignment if that gains a wave.
inline Optimized assign_after_llvm(const Target& target, const Budget& budget, const Program& program,
                                   const OptimizeOptions& options, Vgprs vgprs, Agprs agprs) {
  const detail::Judge judge{target, budget, options};
  const detail::Version theirs = judge.placed(program, vgprs, agprs);
  return detail::reassign(judge, theirs, judge.aim_for(theirs), /*always=*/false);
}

}  // namespace regbudget
