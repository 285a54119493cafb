// The values of a peak that the hot loop only carries. They are the cheapest to load later or to recompute.
#pragma once

#include <regbudget/analysis/peak.hpp>

namespace regbudget {

/// A loop, and the values that are live all through it although it neither reads nor writes them.
struct IdleValues {
  BlockId loop_header{};
  std::vector<PeakValue> values{};
};

/// Those of `top`'s values that are idle in the hot loop, or nothing without a loop. The hot loop is the innermost one
/// around the peak, or for a peak outside all loops, the one with the highest pressure.
inline Maybe<IdleValues> idle_values(const Target& target, const Liveness& liveness, const Peak& top) {
  const Loops& loops = liveness.loops();
  Maybe<BlockId> hot = top.place ? top.place->loop_header : Maybe<BlockId>{};
  std::uint32_t most = 0;
  for (const BlockId block : hot ? IdRange<BlockId>{} : liveness.function().blocks()) {
    const Pressure pressure = liveness.max_pressure(liveness.function().instructions(block));
    if (const std::uint32_t count = register_count(target, pressure, top.kind); loops.header(block) && count > most) {
      most = count;
      hot = loops.header(block);
    }
  }
  if (!hot) return {};
  const auto is_inside = [&](const Place& place) {
    Maybe<BlockId> loop = place.loop_header;
    while (loop && *loop != *hot) loop = loops.parent(*loop);
    return loop.has_value();
  };
  const std::span<const LiveParts> carried = liveness.live_in(*hot);
  IdleValues idle{*hot};
  for (const PeakValue& value : top.values) {
    if (std::ranges::find(carried, value.value, &LiveParts::value) != carried.end() &&
        std::ranges::none_of(value.defs, is_inside) && std::ranges::none_of(value.uses, is_inside))
      idle.values.push_back(value);
  }
  return idle;
}

}  // namespace regbudget
