// What is live where, and the pressure at every instruction.
#pragma once

#include <cstddef>
#include <regbudget/analysis/detail/dataflow.hpp>
#include <regbudget/analysis/function.hpp>
#include <regbudget/analysis/loops.hpp>
#include <regbudget/result.hpp>
#include <span>
#include <utility>
#include <vector>

namespace regbudget {

/// The parts of one value that are live.
struct LiveParts {
  ValueId value{};
  Parts parts{};

  friend constexpr bool operator==(const LiveParts&, const LiveParts&) = default;
};

class Liveness;

/// The default limit on pairs of a block and a value that is live at one of its ends. It holds memory under 1 GiB.
inline constexpr std::size_t default_live_limit = 16'000'000;

/// Analyses `function`, which the result keeps. Fails only past `live_limit`.
Result<Liveness> analyze(Function function, std::size_t live_limit = default_live_limit);

namespace detail {

const Lists<Access>& access_lists(const Liveness& liveness);

}  // namespace detail

/// A function with its loops, live sets and pressures. A part is live where a use can follow without a new definition
/// and some definition can reach.
class Liveness {
 public:
  [[nodiscard]] const Function& function() const { return function_; }
  [[nodiscard]] const Loops& loops() const { return loops_; }

  /// By value. A phi's result is not live into its block, and its operands are live out of the predecessors.
  [[nodiscard]] std::span<const LiveParts> live_in(BlockId block) const { return live_in_[checked(block)]; }
  [[nodiscard]] std::span<const LiveParts> live_out(BlockId block) const { return live_out_[checked(block)]; }

  /// For each count, the larger of: what is live before the instruction, with its early-clobber results; and what
  /// lives through it, with all its results, dead ones too.
  [[nodiscard]] Pressure pressure(InstructionId id) const {
    if (id.index >= counts_.size()) detail::fail("no such instruction");
    return counts_[id.index].pressure();
  }

  /// Each count's maximum over `region`, such as a block's or the function's instructions. They may peak apart.
  [[nodiscard]] Pressure max_pressure(Region region) const {
    if (region.last.index > counts_.size()) detail::fail("no such instruction");
    detail::Counts most;
    for (const InstructionId id : region) most.raise_to(counts_[id.index]);
    return most.pressure();
  }

 private:
  friend Result<Liveness> analyze(Function function, std::size_t live_limit);
  friend const detail::Lists<detail::Access>& detail::access_lists(const Liveness& liveness);

  [[nodiscard]] detail::u32 checked(BlockId block) const {
    if (!function_.blocks().contains(block)) detail::fail("no such block");
    return block.index;
  }

  bool find_live_sets(std::size_t live_limit) {
    detail::Dataflow dataflow{function_, accesses_};
    std::vector<detail::Boundary> boundaries;
    boundaries.reserve(accesses_.all().size());
    for (const ValueId value : function_.values()) {
      dataflow.solve(value.index, boundaries);
      if (boundaries.size() > live_limit) return false;
    }
    live_in_ = by_block(boundaries, &detail::Boundary::in);
    live_out_ = by_block(boundaries, &detail::Boundary::out);
    return true;
  }

  [[nodiscard]] detail::Lists<LiveParts> by_block(const std::vector<detail::Boundary>& boundaries,
                                                  detail::u64 detail::Boundary::* side) const {
    return {function_.blocks().size(), boundaries,
            [&](const detail::Boundary& boundary) { return boundary.*side != 0 ? boundary.block : detail::none; },
            [&](const detail::Boundary& boundary) { return LiveParts{{boundary.value}, {boundary.*side}}; }};
  }

  // A use of a whole tuple may name parts that nothing defined. Those are not live.
  void drop_undefined_reads() {
    std::vector<detail::u64> defined(function_.values().size());
    for (const BlockId block : function_.blocks()) {
      const Region region = function_.instructions(block);
      const std::span<detail::Access> accesses =
          accesses_.all().subspan(accesses_.start(region.first.index),
                                  accesses_.start(region.last.index) - accesses_.start(region.first.index));
      for (const detail::Access& access : accesses) defined[access.value] = 0;
      for (const LiveParts& live : live_in(block)) defined[live.value.index] = live.parts.mask;
      for (detail::Access& access : accesses) {
        detail::u64& parts = defined[access.value];
        access.read &= parts;
        parts = (access.discards ? 0 : parts) | access.written;
      }
    }
  }

  void find_pressures() {
    counts_.resize(function_.instructions().size());
    detail::LiveSet live{function_};
    for (const BlockId block : function_.blocks()) {
      live.assign(live_out(block));
      const Region region = function_.instructions(block);
      for (detail::u32 i = region.last.index; i-- > region.first.index;) {
        counts_[i] = live.look_up(accesses_[i]).larger();
        live.step_up(accesses_[i]);
      }
    }
  }

  Function function_;
  Loops loops_;
  detail::Lists<detail::Access> accesses_;
  detail::Lists<LiveParts> live_in_;
  detail::Lists<LiveParts> live_out_;
  std::vector<detail::Counts> counts_;
};

inline Result<Liveness> analyze(Function function, std::size_t live_limit) {
  Liveness liveness;
  liveness.function_ = std::move(function);
  liveness.loops_ = Loops{liveness.function_.control_flow()};
  liveness.accesses_ = detail::merge_operands(liveness.function_);
  if (!liveness.find_live_sets(live_limit)) return Error{ErrorCode::too_large, "function"};
  liveness.drop_undefined_reads();
  liveness.find_pressures();
  return liveness;
}

namespace detail {

inline const Lists<Access>& access_lists(const Liveness& liveness) { return liveness.accesses_; }
inline std::span<const Access> all_accesses(const Liveness& liveness) { return access_lists(liveness).all(); }

inline std::span<const Access> accesses(const Liveness& liveness, InstructionId id) {
  if (!liveness.function().instructions().contains(id)) fail("no such instruction");
  return access_lists(liveness)[id.index];
}

// Makes `live` what is live in `block` just before `point`, which may be the block's end.
inline void move_to(LiveSet& live, const Liveness& liveness, BlockId block, InstructionId point) {
  live.assign(liveness.live_out(block));
  for (u32 i = liveness.function().instructions(block).last.index; i-- > point.index;)
    live.step_up(accesses(liveness, {i}));
}

}  // namespace detail

}  // namespace regbudget
