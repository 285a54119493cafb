// What is live where, and the pressure at every instruction.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <regbudget/analysis/detail/dataflow.hpp>
#include <regbudget/analysis/detail/live_lists.hpp>
#include <regbudget/analysis/detail/ties.hpp>
#include <regbudget/analysis/ir/function.hpp>
#include <regbudget/analysis/loops.hpp>
#include <regbudget/base/result.hpp>
#include <span>
#include <utility>
#include <vector>

namespace regbudget {

/// The parts of one value that are live.
struct LiveParts {
  ValueId value{};  ///< The value.
  Parts parts{};    ///< Those of its parts that are live.

  friend constexpr bool operator==(const LiveParts&, const LiveParts&) = default;
};

class Liveness;

/// The default limit on pairs of a block and a value that is live at one of its ends. It holds memory under 1 GiB.
inline constexpr std::size_t default_live_limit = 16'000'000;

/// Analyses `function`, which the result keeps. Fails only past `live_limit`.
Result<Liveness> analyze(Function function, std::size_t live_limit = default_live_limit);

namespace detail {

const Lists<Access>& access_lists(const Liveness& liveness);
const Ties& ties_of(const Liveness& liveness);

}  // namespace detail

/// A function with its loops, live sets and pressures. A part is live where a use can follow without a new definition
/// and some definition can reach. An argument has one on entry to the function.
class Liveness {
 public:
  /// The function that was analysed.
  [[nodiscard]] const Function& function() const { return function_; }
  /// Its loops.
  [[nodiscard]] const Loops& loops() const { return loops_; }

  /// By value. A phi's result is not live into its block, and its operands are live out of the predecessors.
  [[nodiscard]] std::span<const LiveParts> live_in(BlockId block) const { return live_[2 * checked(block)]; }
  /// As `live_in`, at the end of the block.
  [[nodiscard]] std::span<const LiveParts> live_out(BlockId block) const { return live_[(2 * checked(block)) + 1]; }

  /// For each count, the larger of: what is live before the instruction, with its early-clobber results and the copies
  /// of tied uses that live on; and what lives through it, with all its results, dead ones too.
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

  /// The values that have a use which no definition reaches, in order. Such a use takes no register, so each is likely
  /// an argument that was not declared. A use that is `undef`, or of which some part may be defined, does not count.
  [[nodiscard]] std::vector<ValueId> undefined_values() const {
    std::vector<ValueId> values;
    std::vector<detail::u64> read(function_.values().size());
    for (const InstructionId id : function_.instructions()) {
      for (const detail::Access& access : accesses_[id.index]) read[access.value] = access.read;
      for (const Operand& operand : function_.operands(id)) {
        if (operand.is_def || operand.undef) continue;
        const detail::u64 defined = operand.from ? parts_out(*operand.from, operand.value) : read[operand.value.index];
        if ((defined & operand.parts.mask) == 0) values.push_back(operand.value);
      }
    }
    std::sort(values.begin(), values.end());
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
  }

 private:
  friend Result<Liveness> analyze(Function function, std::size_t live_limit);
  friend const detail::Lists<detail::Access>& detail::access_lists(const Liveness& liveness);
  friend const detail::Ties& detail::ties_of(const Liveness& liveness);

  [[nodiscard]] std::size_t checked(BlockId block) const {
    if (!function_.blocks().contains(block)) detail::fail("no such block");
    return block.index;
  }

  [[nodiscard]] detail::u64 parts_out(BlockId block, ValueId value) const {
    const std::span<const LiveParts> live = live_out(block);
    const auto found = std::ranges::lower_bound(live, value, {}, &LiveParts::value);
    return found != live.end() && found->value == value ? found->parts.mask : 0;
  }

  // Returns the pressure at the end of each block, or nothing past the limit.
  Maybe<std::vector<detail::Counts>> find_live_sets(std::size_t live_limit) {
    detail::Dataflow dataflow{function_, accesses_};
    const auto boundaries = dataflow.solve(function_, live_limit);
    if (!boundaries) return {};
    std::size_t registers = 0;
    for (const detail::Boundary& live : boundaries->all()) registers += detail::registers_in(live.in | live.out);
    if (registers > live_limit && pair_count(dataflow, boundaries->all()) > live_limit) return {};
    live_.entries.reserve(detail::lesser(registers, live_limit));
    live_.runs.reserve(std::size_t{2} * function_.blocks().size());
    detail::Unpacker unpacker{dataflow, live_};
    std::vector<detail::Counts> at_ends(function_.blocks().size());
    for (const BlockId block : function_.blocks()) {
      unpacker.add((*boundaries)[block.index], &detail::Boundary::in);
      at_ends[block.index] = unpacker.add((*boundaries)[block.index], &detail::Boundary::out);
    }
    return at_ends;
  }

  static std::size_t pair_count(const detail::Dataflow& dataflow, std::span<const detail::Boundary> boundaries) {
    std::size_t pairs = 0;
    for (const detail::Boundary& live : boundaries)
      dataflow.unpack(live.word, live.in | live.out, [&](const auto&, detail::u64) { ++pairs; });
    return pairs;
  }

  // Sets `parts` for the values that the block accesses, and for those in `live`.
  static void load(std::vector<detail::u64>& parts, std::span<const detail::Access> accesses,
                   std::span<const LiveParts> live) {
    for (const detail::Access& access : accesses) parts[access.value] = 0;
    for (const LiveParts& entry : live) parts[entry.value.index] = entry.parts.mask;
  }

  void find_pressures(const std::vector<detail::Counts>& at_ends) {
    counts_.resize(function_.instructions().size());
    std::vector<detail::u64> parts(function_.values().size());
    for (const BlockId block : function_.blocks()) {
      const Region region = function_.instructions(block);
      const detail::u32 first = accesses_.start(region.first.index);
      const std::span<detail::Access> accesses =
          accesses_.all().subspan(first, accesses_.start(region.last.index) - first);
      // A use of a whole tuple may name parts that nothing defined. Those are not live.
      load(parts, accesses, live_in(block));
      for (detail::Access& access : accesses) {
        detail::u64& defined = parts[access.value];
        access.read &= defined;
        defined = (access.discards ? 0 : defined) | access.written;
      }
      load(parts, accesses, live_out(block));
      detail::Counts live = at_ends[block.index];
      if (ties_.any_in(region)) {
        step_over_ties(region, parts, live);
        continue;
      }
      for (detail::u32 i = region.last.index; i-- > region.first.index;)
        counts_[i] = detail::step_over(accesses_[i], parts, live);
    }
  }

  // The general way up a block, which is slower than `step_over`.
  void step_over_ties(Region region, std::vector<detail::u64>& parts, detail::Counts live) {
    for (detail::u32 i = region.last.index; i-- > region.first.index;) {
      counts_[i] = detail::look_up(ties_, {i}, accesses_[i], parts, live).larger();
      for (const detail::Access& access : accesses_[i]) {
        detail::u64& now = parts[access.value];
        const detail::u64 after = std::exchange(now, detail::live_before(access, now));
        live.change(access.kind, access.weight, after, now);
      }
    }
  }

  Function function_;
  Loops loops_;
  detail::Lists<detail::Access> accesses_;
  detail::Ties ties_;
  // For each block, what is live into it and then what is live out of it.
  detail::LiveLists<LiveParts> live_;
  std::vector<detail::Counts> counts_;
};

inline Result<Liveness> analyze(Function function, std::size_t live_limit) {
  Liveness liveness;
  liveness.function_ = std::move(function);
  liveness.loops_ = Loops{liveness.function_.control_flow()};
  liveness.accesses_ = detail::merge_operands(liveness.function_);
  liveness.ties_ = {liveness.function_, liveness.accesses_};
  const auto at_ends = liveness.find_live_sets(live_limit);
  if (!at_ends) return Error{ErrorCode::too_large, "function"};
  liveness.find_pressures(*at_ends);
  return liveness;
}

namespace detail {

// Nothing here refuses a function for its size. A host that must, calls `analyze` itself.
inline std::shared_ptr<const Liveness> analyze_shared(Function function) {
  return std::make_shared<const Liveness>(*analyze(std::move(function), ~std::size_t{0}));
}

inline const Lists<Access>& access_lists(const Liveness& liveness) { return liveness.accesses_; }
inline const Ties& ties_of(const Liveness& liveness) { return liveness.ties_; }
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
