// A set of cuts, applied and analysed, with an index that says where each value is live.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/planner/cuts.hpp>
#include <regbudget/analysis/liveness.hpp>
#include <utility>
#include <vector>

namespace regbudget::detail {

struct Trial {
  Cuts cuts;
  double cost = 0;
  std::vector<Origin> origins;
  std::vector<Move> moves;
  Liveness liveness;

  // The value of the first function that `value` is, or copies.
  [[nodiscard]] u32 original(u32 value) const {
    const u32 first_copy = liveness.function().values().size() - size_of(moves);
    return value < first_copy ? value : moves[value - first_copy].value.index;
  }

  // From an instruction of the trial to its place in the first function, and back to the first that stands there.
  [[nodiscard]] u32 position(u32 instruction) const { return origins[instruction].position.index; }
  [[nodiscard]] u32 instruction_at(u32 place) const {
    const auto is_before = [&](const Origin& origin) { return origin.position.index < place; };
    return static_cast<u32>(std::partition_point(origins.begin(), origins.end(), is_before) - origins.begin());
  }
};

inline u64 parts_in(std::span<const LiveParts> list, u32 value) {
  const auto found =
      std::partition_point(list.begin(), list.end(), [&](const LiveParts& live) { return live.value.index < value; });
  return found != list.end() && found->value.index == value ? found->parts.mask : 0;
}

// An instruction that reads or writes a value, and the parts that are live on each side of it.
struct Touch {
  u32 instruction = 0;
  const Access* access = nullptr;
  u64 before = 0;
  u64 after = 0;
};

class Touches {
 public:
  explicit Touches(const Liveness& liveness) : liveness_(&liveness) {
    const Function& function = liveness.function();
    const Lists<Access>& accesses = access_lists(liveness);
    u32 instruction = 0;
    const auto touch = [&](const Access& access) {
      while (accesses.start(instruction + 1) <= &access - accesses.all().data()) ++instruction;
      return Touch{instruction, &access};
    };
    lists_ = {function.values().size(), accesses.all(), [](const Access& access) { return access.value; }, touch};
    complete_.resize(function.values().size());
  }

  // Those of `value` by the instructions in [from, to).
  std::span<const Touch> in(u32 value, u32 from, u32 to) {
    const std::span<Touch> all = lists_[value];
    if (!complete_[value]) add_live_parts(value, all);
    const auto before = [](u32 end) { return [end](const Touch& touch) { return touch.instruction < end; }; };
    const auto first = std::partition_point(all.begin(), all.end(), before(from));
    return {first, std::partition_point(first, all.end(), before(to))};
  }

  // What is live in `block` just before `instruction`, which may be the block's end.
  u64 live_before(u32 value, BlockId block, u32 instruction) {
    const std::span<const Touch> later = in(value, instruction, liveness_->function().instructions(block).last.index);
    return later.empty() ? parts_in(liveness_->live_out(block), value) : later.front().before;
  }

 private:
  void add_live_parts(u32 value, std::span<Touch> touches) {
    complete_[value] = true;
    Maybe<BlockId> block;
    u64 live = 0;
    for (std::size_t i = touches.size(); i-- > 0;) {
      const BlockId here = liveness_->function().instruction({touches[i].instruction}).block;
      if (std::exchange(block, here) != here) live = parts_in(liveness_->live_out(here), value);
      touches[i].after = live;
      touches[i].before = live = detail::live_before(*touches[i].access, live);
    }
  }

  const Liveness* liveness_;
  Lists<Touch> lists_;
  std::vector<bool> complete_;
};

}  // namespace regbudget::detail
