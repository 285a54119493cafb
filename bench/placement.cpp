// Whether spill placement grows linearly: one graph of 100,000 blocks against ten of 10,000.
#include <regbudget/analysis/spill_placement.hpp>
#include <utility>

#include "comparison.hpp"
#include "support/random.hpp"

namespace bench {
namespace {

using namespace regbudget;

// A row of diamonds, with loops around runs of them and needs in a third of the arms.
Body placing(std::uint32_t blocks, int times) {
  support::Random random{1};
  std::vector<Edge> edges;
  std::vector<std::vector<Location>> needs(blocks);
  for (std::uint32_t top = 0, loop = 0; top + 4 <= blocks; top += 4) {
    for (const std::uint32_t arm : {top + 1, top + 2}) {
      edges.push_back({{top}, {arm}});
      edges.push_back({{arm}, {top + 3}});
      if (random.chance(33)) needs[arm].push_back(random.pick({Location::in_register, Location::in_memory}));
    }
    if (top + 4 < blocks) edges.push_back({{top + 3}, {top + 4}});
    if (random.chance(20)) edges.push_back({{top + 3}, {std::exchange(loop, top + 4)}});
  }
  const ControlFlow flow = *make_control_flow(blocks, edges);
  return [=, frequencies = estimate_frequencies(flow)](benchmark::State& state) {
    while (state.KeepRunning()) {
      for (int i = 0; i < times; ++i) benchmark::DoNotOptimize(place_spills(flow, frequencies, needs));
    }
  };
}

}  // namespace

void add_placement() {
  add({"Spill placement on 100,000 blocks", "10 times 10,000 blocks", placing(100'000, 1), placing(10'000, 10)});
}

}  // namespace bench
