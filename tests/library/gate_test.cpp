// The verdicts behind `check`.
#include <regbudget/regression.hpp>
#include <regbudget/runs_on.hpp>
#include <regbudget/spill_audit.hpp>

#include "support/test.hpp"

using namespace regbudget;

TEST_CASE("a figure regresses in its own direction, and is not judged from one side") {
  STATIC_REQUIRE(shift(Guarded::waves, {.printed_waves = 4U}, {.printed_waves = 3U}).trend == Trend::worse);
  STATIC_REQUIRE(shift(Guarded::waves, {8U, 7U}, {7U, 7U}).trend == Trend::same);
  STATIC_REQUIRE(shift(Guarded::vgpr_spills, {.vgpr_spills = 4U}, {.vgpr_spills = 3U}).trend == Trend::better);
  STATIC_REQUIRE(shift(Guarded::vgpr_spills, {}, {.vgpr_spills = 0U}).trend == Trend::unjudged);
  STATIC_REQUIRE(shift(Guarded::scratch, {.scratch = 0U}, {}).trend == Trend::unjudged);
  STATIC_REQUIRE(shift(Guarded::dynamic_stack, {}, {.dynamic_stack = 1U}).trend == Trend::unknown);
  STATIC_REQUIRE(shift(Guarded::waves, {.counts = {96U}}, {.counts = {256U}}).trend == Trend::unjudged);
  STATIC_REQUIRE(shift(Guarded::waves, {.counts = {96U}}, {.counts = {64U}}).trend == Trend::unknown);
}

TEST_CASE("a GPU runs its own code and generic code, with features that fit") {
  // From the table of generic processors in LLVM's AMDGPUUsage.
  for (const char* code : {"gfx942", "gfx942:xnack-", "gfx942:sramecc+", "gfx9-4-generic:sramecc+:xnack-"})
    CHECK(runs_on(code, "gfx942:sramecc+:xnack-"));
  for (const char* code : {"gfx942:xnack+", "gfx942+xnack", "gfx942:sramecc-", "gfx950", "gfx9-generic", ""})
    CHECK_FALSE(runs_on(code, "gfx942:sramecc+:xnack-"));
  CHECK(runs_on("gfx9-generic", "gfx90c"));
  CHECK_FALSE(runs_on("gfx9-generic", "gfx90a"));
  CHECK_FALSE(runs_on("gfx1100", "gfx11-generic"));
}

TEST_CASE("unmarked scratch is a spill, a private array or unknown") {
  const auto in_loops = [](const SpillTally& kernel, Maybe<std::uint32_t> counted,
                           std::vector<SpillTally> callees = {}) {
    const AtLeast found = audit_spills(kernel, counted, callees, true).in_loops;
    return std::pair{found.count, found.is_exact};
  };
  CHECK(in_loops({.fixed = {3, 1}}, 2U) == std::pair{3U, true});
  CHECK(in_loops({.fixed = {3, 1}}, 0U) == std::pair{0U, true});
  CHECK(in_loops({.fixed = {3, 1}, .has_array = true}, 2U) == std::pair{0U, false});
  CHECK(in_loops({.marks_spills = true, .marked = {0, 4}, .fixed = {3, 1}}, 2U) == std::pair{0U, true});
  const SpillTally callee{.marks_spills = true, .marked = {0, 4}};
  CHECK(in_loops({.calls = {1, 0}}, 0U, {callee}) == std::pair{4U, true});
  CHECK(in_loops({.calls = {0, 1}}, 0U, {callee}) == std::pair{0U, true});
  CHECK(in_loops({.calls = {1, 1}}, 0U, {callee, {}}) == std::pair{0U, false});
}
