// Expected values are worked by hand from docs/reference/model.md.
#include <array>
#include <regbudget/analysis/calls.hpp>
#include <regbudget/targets.hpp>
#include <vector>

#include "support/test.hpp"

using namespace regbudget;

TEST_CASE("each bank is as large as any callee needs") {
  constexpr std::array<TakenRegisters, 2> callees{{{Vgprs{10}, Agprs{40}}, {Vgprs{61}, Agprs{}}}};
  // 61 are padded to 64, and the 40 AGPRs of the other callee come on top.
  constexpr CallCount shared = count_with_callees(gfx942, {Vgprs{6}}, callees);
  STATIC_REQUIRE(shared.total_vgprs == TotalVgprs{104});
  STATIC_REQUIRE(shared.set_by == std::size_t{1});
  STATIC_REQUIRE(count_with_callees(gfx908, {Vgprs{6}}, callees).total_vgprs == TotalVgprs{61});
  STATIC_REQUIRE(!count_with_callees(gfx908, {Vgprs{61}}, callees).set_by);
}

TEST_CASE("scratch is private memory only if nothing else explains it") {
  constexpr CallEvidence array{.has_scratch = true, .accesses_scratch = true, .may_spill_vgprs = false};
  STATIC_REQUIRE(has_private_memory(array));
  STATIC_REQUIRE(!has_private_memory({.has_scratch = true, .accesses_scratch = true}));
  STATIC_REQUIRE(!has_private_memory({.has_scratch = true, .may_spill_vgprs = false}));
  STATIC_REQUIRE(!has_private_memory(
      {.has_calls = true, .has_scratch = true, .accesses_scratch = true, .may_spill_vgprs = false}));
}

TEST_CASE("a cause comes before the remedy, and ends the lower bound") {
  using enum AdviceCode;
  AdviceList given;
  given.push_back({.code = lower_bound});
  given.push_back({.code = next_wave});
  const auto codes = [&](const CallEvidence& code) {
    std::vector<AdviceCode> found;
    for (const Advice& advice : with_causes(given, code)) found.push_back(advice.code);
    return found;
  };
  CHECK(codes({.has_calls = true, .has_indirect_call = true}) == std::vector{lower_bound, indirect_call, next_wave});
  CHECK(codes({.has_calls = true, .knows_callees = true}) == std::vector{next_wave});
  CHECK(codes({.has_calls = true, .set_by_callee = TotalVgprs{280}}) == std::vector{set_by_callee, next_wave});
}
