// The values of a peak that the hot loop only carries. They are the cheapest to load later or to recompute.
#pragma once

#include <regbudget/analysis/peak.hpp>

namespace regbudget {

/// A loop, and the values that are live all through it although it neither reads nor writes them.
struct IdleValues {
  BlockId loop_header{};            ///< The first block of the loop.
  std::vector<PeakValue> values{};  ///< The values that only wait.
};

/// The header of the innermost loop around `top`, or for a peak outside all loops, of the one with the highest
/// pressure.
inline Maybe<BlockId> hot_loop(const Target& target, const Liveness& liveness, const Peak& top) {
  if (top.place && top.place->loop_header) return top.place->loop_header;
  Maybe<BlockId> hot;
  std::uint32_t most = 0;
  for (const BlockId block : liveness.function().blocks()) {
    const Maybe<BlockId> header = liveness.loops().header(block);
    if (!header) continue;
    const Pressure pressure = liveness.max_pressure(liveness.function().instructions(block));
    if (const std::uint32_t count = register_count(target, pressure, top.kind); count > most) {
      most = count;
      hot = header;
    }
  }
  return hot;
}

namespace detail {

inline bool any_in_loop(const Liveness& liveness, const std::vector<Place>& places, BlockId header) {
  return std::ranges::any_of(places, [&](const Place& place) {
    Maybe<BlockId> loop = place.loop_header;
    while (loop && *loop != header) loop = liveness.loops().parent(*loop);
    return loop.has_value();
  });
}

// The loop carries it, and does not write it.
inline bool is_invariant(const Liveness& liveness, const PeakValue& value, BlockId header) {
  const std::span<const LiveParts> carried = liveness.live_in(header);
  return !any_in_loop(liveness, value.defs, header) &&
         std::ranges::find(carried, value.value, &LiveParts::value) != carried.end();
}

}  // namespace detail

/// Those of `top`'s values that are idle in its `hot_loop`, or nothing without a loop.
inline Maybe<IdleValues> idle_values(const Target& target, const Liveness& liveness, const Peak& top) {
  const Maybe<BlockId> hot = hot_loop(target, liveness, top);
  if (!hot) return {};
  IdleValues idle{*hot};
  for (const PeakValue& value : top.values) {
    if (detail::is_invariant(liveness, value, *hot) && !detail::any_in_loop(liveness, value.uses, *hot))
      idle.values.push_back(value);
  }
  return idle;
}

}  // namespace regbudget
