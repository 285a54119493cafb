// Frequencies, profiles and spill placement.
#include <cmath>
#include <regbudget/analysis/spill_placement.hpp>
#include <regbudget/analysis/wave_profile.hpp>

#include "library/analysis/random_function.hpp"
#include "support/test.hpp"

using namespace regbudget;

namespace {

using Sources = std::vector<Maybe<BlockId>>;
using Needs = std::vector<std::vector<Location>>;
constexpr Location reg = Location::in_register;
constexpr Location mem = Location::in_memory;

ControlFlow graph(std::uint32_t blocks, std::initializer_list<std::array<std::uint32_t, 3>> list) {
  std::vector<Edge> edges;
  for (const auto& [from, to, weight] : list) edges.push_back({{from}, {to}, weight});
  return *make_control_flow(blocks, edges);
}

const ControlFlow diamond = graph(4, {{0, 1}, {0, 2}, {1, 3}, {2, 3}});
const Sources same{BlockId{0}, BlockId{1}, BlockId{2}, BlockId{3}};
const std::vector<double> halves{1, 0.5, 0.5, 1};

// Tries every location for every block's exit; the entries follow from the edges, or are free.
double brute_force(const ControlFlow& flow, const std::vector<double>& frequencies, const Needs& needs) {
  double best = INFINITY;
  for (std::uint32_t exits = 0; exits < 1U << needs.size(); ++exits) {
    const auto exit = [&](BlockId block) { return static_cast<Location>((exits >> block.index) & 1); };
    double cost = 0;
    for (const BlockId block : flow.blocks()) {
      std::vector<Location> path = needs[block.index];
      path.push_back(exit(block));
      const auto edges = flow.edges_to(block);
      for (const Edge& edge : edges) cost += exit(edge.from) == exit(edges.front().from) ? 0 : INFINITY;
      if (!edges.empty()) path.insert(path.begin(), exit(edges.front().from));
      for (std::size_t i = 1; i < path.size(); ++i) cost += path[i] != path[i - 1] ? frequencies[block.index] : 0;
    }
    best = std::min(best, cost);
  }
  return best;
}

}  // namespace

TEST_CASE("the five diamonds") {
  WaveProfile profile{diamond, 100, {100U, {}, 100U, {}}};
  const auto counts = [&](const ControlFlow& machine, const Sources& sources, const std::vector<double>& frequencies) {
    const ProfiledFrequencies result = *apply_profile(profile, machine, sources, frequencies);
    return std::array<std::size_t, 4>{result.profiled ? 1U : 0U, result.accepted, result.rejections.size(),
                                      result.changed};
  };
  using Row = std::array<std::size_t, 4>;
  CHECK(counts(diamond, same, halves) == Row{1, 2, 0, 1});
  CHECK(counts(graph(5, {{0, 1}, {0, 2}, {1, 4}, {4, 3}, {2, 3}}), {same[0], same[1], same[2], same[3], same[1]},
               {1, 0.5, 0.5, 1, 0.5}) == Row{1, 1, 1, 1});
  CHECK(counts(graph(4, {{0, 1}, {0, 2}, {1, 2}, {2, 3}}), same, halves) == Row{1, 1, 1, 0});
  CHECK(counts(diamond, {same[0], same[1], {}, same[3]}, halves) == Row{1, 0, 2, 0});
  profile.entry_waves = 0;
  CHECK(counts(diamond, same, halves) == Row{0, 0, 0, 0});
}

TEST_CASE("the largest counts do not overflow, and only a count of zero is free") {
  const auto frequencies =
      apply_profile({diamond, UINT64_MAX, {{}, 1U, UINT64_MAX, 0U}}, diamond, same, halves)->frequencies;
  CHECK(frequencies == std::vector<double>{1, std::ldexp(1.0, -64), 1, 0});
  CHECK(place_spills(diamond, std::vector<double>{1, -1, 1, 1}, Needs(4)).error().block == 1U);
}

TEST_CASE("a profile makes the divergent arm dearer to give up") {
  const auto measured = apply_profile({diamond, 100, {100U, {}, 100U, {}}}, diamond, same, halves)->frequencies;
  const Needs left{{reg}, {mem}, {}, {reg}};
  const Needs right{{reg}, {}, {mem}, {reg}};
  CHECK(place_spills(diamond, halves, left)->cost == 1);
  CHECK(place_spills(diamond, halves, right)->cost == 1);
  CHECK(place_spills(diamond, measured, left)->cost == 1);
  CHECK(place_spills(diamond, measured, right)->cost == 2);
}

TEST_CASE("frequencies follow weights and loops") {
  CHECK(estimate_frequencies(graph(5, {{0, 1, 3}, {0, 2, 1}, {1, 3}, {2, 3}})) ==
        std::vector<double>{1, 0.75, 0.25, 1, 0});
  CHECK(estimate_frequencies(graph(3, {{0, 1}, {1, 1}, {1, 2}})) == std::vector<double>{1, 32, 1});
  // The outer loop repeats with chance 1/2 and the inner with 3/4.
  CHECK(estimate_frequencies(graph(5, {{0, 1}, {1, 2}, {2, 2, 3}, {2, 3, 1}, {3, 1, 1}, {3, 4, 1}})) ==
        std::vector<double>{1, 2, 8, 2, 1});
}

TEST_CASE("placements cost what brute force finds") {
  support::Random random{1};
  for (int round = 0; round < 400; ++round) {
    const std::uint32_t blocks = random.between(1, 8);
    const ControlFlow flow = *make_control_flow(blocks, support::random_edges(random, blocks));
    std::vector<double> frequencies;
    Needs needs(blocks);
    for (auto& list : needs) {
      frequencies.push_back(random.below(9));
      while (random.chance(45)) list.push_back(random.pick({reg, mem}));
    }
    const SpillPlacement placement = *place_spills(flow, frequencies, needs);
    REQUIRE(placement.cost == brute_force(flow, frequencies, needs));
    for (const Edge& edge : flow.edges())
      REQUIRE(placement.blocks[edge.from.index].exit == placement.blocks[edge.to.index].entry);
  }
}

TEST_CASE("graphs too dense to fold are cut exactly too") {
  support::Random random{2};
  for (int round = 0; round < 300; ++round) {
    constexpr std::uint32_t nodes = 7;
    // A pair of one node twice is a preference, for the side of its parity.
    std::vector<std::array<std::uint32_t, 3>> terms(25);
    detail::MinCut cut{nodes};
    for (auto& [a, b, cost] : terms) {
      a = random.below(nodes);
      b = random.chance(30) ? a : random.below(nodes);
      cost = random.below(a == b ? 30 : 10);
      a == b ? cut.prefer(a, a % 2 == 1, cost) : cut.join(a, b, cost);
    }
    const auto price = [&](auto side) {
      std::uint32_t sum = 0;
      for (const auto& [a, b, cost] : terms) sum += side(a) != (a == b ? a % 2 == 1 : side(b)) ? cost : 0;
      return sum;
    };
    std::uint32_t best = UINT32_MAX;
    for (std::uint32_t bits = 0; bits < 1U << nodes; ++bits)
      best = std::min(best, price([&](std::uint32_t n) { return ((bits >> n) & 1) == 1; }));
    const std::vector<bool> sides = std::move(cut).solve();
    REQUIRE(price([&](std::uint32_t n) { return sides[n]; }) == best);
  }
}
