#include <regbudget/targets.hpp>
#include <regbudget/tuning.hpp>
#include <vector>

#include "support/test.hpp"

using namespace regbudget;

namespace {

std::vector<std::uint32_t> values_to_try(const Target& target, const FinishedKernel& kernel) {
  std::vector<std::uint32_t> values;
  for (Maybe<Waves> waves = more_waves_to_try(target, kernel); waves; waves = more_waves_to_try(target, kernel, *waves))
    values.push_back(waves->value());
  return values;
}

FinishedKernel bounded(std::uint32_t vgprs, std::uint32_t threads, std::uint32_t lds = 0) {
  FinishedKernel kernel;
  kernel.launch.usage = {.vgprs = Vgprs{vgprs}, .lds = Bytes{lds}, .workgroup = exactly(Threads{threads})};
  kernel.launch.has_size = true;
  kernel.launch_bound = Threads{threads};
  return kernel;
}

Attempt attempt(std::uint32_t resident, std::uint32_t loop_spills, std::uint32_t effort, std::uint32_t scratch = 0) {
  return {.resident = Waves{resident}, .loop_spills = loop_spills, .scratch = Bytes{scratch}, .effort = effort};
}

}  // namespace

TEST_CASE("only requests that make more waves resident are worth a build") {
  using Values = std::vector<std::uint32_t>;
  CHECK(values_to_try(gfx942, bounded(214, 256)) == Values{3, 4, 5, 6, 7, 8});
  // A workgroup of 512 threads is two waves on each SIMD.
  CHECK(values_to_try(gfx942, bounded(214, 512)) == Values{4, 6, 8});
  // 64 KiB hold four workgroups of 16 KiB, and two of 32.
  CHECK(values_to_try(gfx942, bounded(214, 256, 16384)) == Values{3, 4});
  CHECK(values_to_try(gfx942, bounded(214, 256, 32768)).empty());
  CHECK(values_to_try(gfx942, bounded(64, 256)).empty());
}

TEST_CASE("fewer waves are worth a build if the launch bound lets them give more registers") {
  STATIC_REQUIRE(fewer_waves_to_try(gfx942, TotalVgprs{128}, Threads{256}) == Waves{3});
  STATIC_REQUIRE(!fewer_waves_to_try(gfx942, TotalVgprs{128}, Threads{1024}));
  STATIC_REQUIRE(!fewer_waves_to_try(gfx942, TotalVgprs{512}, Threads{64}));
}

TEST_CASE("the best attempt has the most waves that cost nothing, or else the fewest spills in loops") {
  const auto best = [](const std::vector<Attempt>& attempts) { return best_attempt(attempts); };
  CHECK(best({attempt(8, 0, 0), attempt(12, 0, 1), attempt(16, 0, 2), attempt(20, 1, 1), attempt(24, 0, 1, 4)}) == 2);
  CHECK(best({attempt(8, 0, 0), attempt(12, 0, 2), attempt(12, 0, 1)}) == 2);
  CHECK(best({attempt(8, 0, 0), attempt(8, 0, 1), attempt(12, 3, 1), attempt(4, 0, 1)}) == 0);
  CHECK(best({attempt(16, 9, 0), attempt(16, 5, 1), attempt(8, 0, 1), attempt(12, 0, 1)}) == 3);
  // A kernel that cannot launch is no remedy.
  CHECK(best({attempt(16, 9, 0), attempt(0, 0, 1)}) == 0);
}

TEST_CASE("an attempt is worth having unless another is as good in every way") {
  const std::vector attempts{attempt(8, 0, 0), attempt(12, 0, 2), attempt(12, 0, 1), attempt(16, 4, 1),
                             attempt(16, 5, 1)};
  for (std::size_t i = 0; i < attempts.size(); ++i) CHECK(is_worth_having(attempts, i) == (i == 2 || i == 3));
}

TEST_CASE("a wave is in reach within a tenth of the registers that allow it") {
  // 3 waves allow 168 VGPRs.
  CHECK(waves_in_reach(gfx942, bounded(184, 256)) == Waves{3});
  CHECK_FALSE(waves_in_reach(gfx942, bounded(185, 256)));
  CHECK_FALSE(waves_in_reach(gfx942, bounded(170, 256, 32768)));
}

TEST_CASE("a build replaces another only if it is worse than the original by no count") {
  const Attempt original = attempt(8, 10, 0, 40);
  CHECK(is_better_build(attempt(8, 10, 0, 36), original, original));
  CHECK_FALSE(is_better_build(original, original, original));
  CHECK_FALSE(is_better_build(attempt(8, 11, 0, 4), original, original));
  CHECK_FALSE(is_better_build(attempt(4, 0, 0, 0), original, original));
  CHECK_FALSE(is_better_build(attempt(8, 0, 0, 8), attempt(8, 2, 0, 4), original));
}

TEST_CASE("builds with different numbers of waves compare by the work of a workgroup") {
  const std::vector attempts{of_workgroup(gfx942, {.resident = Waves{8}, .instructions = 2239}, Threads{256}),
                             of_workgroup(gfx942, {.resident = Waves{8}, .instructions = 1838}, Threads{512})};
  CHECK(attempts[1].instructions == 8 * 1838);
  CHECK(is_worth_having(attempts, 0));
  CHECK_FALSE(is_worth_having(attempts, 1));
}

TEST_CASE("ending all spills at the same waves beats a further wave that keeps some") {
  const auto spilling = [](std::uint32_t resident, std::uint32_t spills, std::uint32_t in_loops = 0) {
    return Attempt{.resident = Waves{resident},
                   .vgpr_spills = Vgprs{spills},
                   .loop_spills = in_loops,
                   .scratch = Bytes{4 * spills}};
  };
  const auto best = [](const std::vector<Attempt>& attempts) { return best_attempt(attempts); };
  CHECK(best({spilling(16, 100), spilling(20, 30), spilling(16, 0), spilling(8, 0)}) == 2);
  CHECK(best({spilling(16, 100), spilling(20, 30), spilling(16, 20), spilling(8, 0)}) == 1);
  CHECK(best({spilling(16, 100), spilling(16, 20), spilling(8, 0), spilling(12, 0)}) == 3);
  CHECK(best({spilling(16, 100, 50), spilling(20, 10, 5), spilling(16, 90, 0)}) == 2);
  Attempt rolled = spilling(24, 0);
  rolled.has_arrays = true;
  CHECK(best({spilling(16, 100), rolled, spilling(16, 90)}) == 2);
  // The original has 100 bytes of arrays beside its spills.
  const Attempt mixed{.vgpr_spills = Vgprs{100}, .scratch = Bytes{500}, .has_arrays = true};
  CHECK(adds_arrays({.scratch = Bytes{300}, .has_arrays = true, .unrolls_less = true}, mixed));
  CHECK_FALSE(adds_arrays({.scratch = Bytes{100}, .has_arrays = true, .unrolls_less = true}, mixed));
  // A quarter more waves, all the spills in loops, and half of the others and of the scratch.
  CHECK(gain_of(spilling(20, 50), spilling(16, 100, 8)) == 0.25 + 2 + 0.5 + 0.05);
}

TEST_CASE("a time is faster only by more than the spread of either side") {
  STATIC_REQUIRE(is_faster({8, 1}, {10, 1}));
  STATIC_REQUIRE(!is_faster({8, 2}, {10, 1}));
  STATIC_REQUIRE(!is_faster({8, 1}, {10, 3}));
}
