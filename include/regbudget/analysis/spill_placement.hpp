// Where to spill and reload one value at the least cost.
#pragma once

#include <cstdint>
#include <regbudget/analysis/detail/min_cut.hpp>
#include <regbudget/analysis/frequency.hpp>
#include <regbudget/analysis/ir/disjoint_sets.hpp>
#include <string_view>
#include <utility>
#include <vector>

namespace regbudget {

/// Where a value is kept.
enum class Location : std::uint8_t {
  in_register,  ///< It can be used.
  in_memory,    ///< It is spilled.
};

/// "register" or "memory", as in JSON.
constexpr std::string_view name(Location location) { return location == Location::in_register ? "register" : "memory"; }

/// A value's location at the two ends of a block.
struct BlockLocations {
  Location entry{};  ///< At its start.
  Location exit{};   ///< At its end.

  friend constexpr bool operator==(const BlockLocations&, const BlockLocations&) = default;
};

/// The cheapest locations. Each change along a block's entry, needs and exit costs the block's frequency.
struct SpillPlacement {
  double cost = 0;                       ///< The sum over all those changes.
  std::vector<BlockLocations> blocks{};  ///< One for each block.
};

/// An exact minimum cut. `needs` lists, for each block in order, where the value must be: in a register at a use or
/// definition, and in memory where its register is taken. A block's exit agrees with each successor's entry.
inline Result<SpillPlacement> place_spills(const ControlFlow& flow, std::span<const double> frequencies,
                                           std::span<const std::vector<Location>> needs) {
  if (const auto error = detail::check_frequencies(flow, frequencies)) return *error;
  if (needs.size() != frequencies.size()) return Error{ErrorCode::wrong_size, "needs"};
  // Ends that an edge ties together are one node.
  DisjointSets ends{2 * flow.blocks().size()};
  const auto entry = [&](BlockId block) { return ends.find(2 * block.index); };
  const auto exit = [&](BlockId block) { return ends.find((2 * block.index) + 1); };
  for (const Edge& edge : flow.edges()) ends.merge(entry(edge.to), exit(edge.from));

  detail::MinCut cut{2 * flow.blocks().size()};
  for (const BlockId block : flow.blocks()) {
    const std::vector<Location>& list = needs[block.index];
    if (list.empty()) {
      cut.join(entry(block), exit(block), frequencies[block.index]);
    } else {
      cut.prefer(entry(block), list.front() == Location::in_memory, frequencies[block.index]);
      cut.prefer(exit(block), list.back() == Location::in_memory, frequencies[block.index]);
    }
  }
  const std::vector<bool> in_memory = std::move(cut).solve();

  SpillPlacement placement;
  const auto location = [&](detail::u32 node) { return in_memory[node] ? Location::in_memory : Location::in_register; };
  for (const BlockId block : flow.blocks()) {
    placement.blocks.push_back({location(entry(block)), location(exit(block))});
    Location now = placement.blocks.back().entry;
    for (const Location need : needs[block.index])
      placement.cost += std::exchange(now, need) != need ? frequencies[block.index] : 0;
    if (now != placement.blocks.back().exit) placement.cost += frequencies[block.index];
  }
  return placement;
}

}  // namespace regbudget
