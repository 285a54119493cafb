// Expected values are worked by hand from docs/reference/advice.md.
#include <regbudget/analysis/calls.hpp>
#include <regbudget/analysis/finished.hpp>
#include <vector>

#include "support/test.hpp"

using namespace regbudget;

namespace {

// 130 VGPRs give 3 waves on gfx942, and the 20 that are live would give 8.
constexpr FinishedCode wasteful{
    .live = {.footprint = TotalVgprs{20}},
    .kernel = FinishedKernel{
        .launch = {{.vgprs = Vgprs{130}}}, .allocation = Allocation{TotalVgprs{130}}, .dialect = Dialect::none}};

// The advice in one call, which the three shorter ways must add up to.
std::vector<AdviceCode> advice_codes(const FinishedCode& code) {
  const AdviceList whole = advise_finished(gfx942, code);
  const AdviceList counts = advise_finished(gfx942, code.live, code.kernel, code.calls.has_calls);
  const Reading reading{code.calls.has_calls, code.is_approximate, code.may_hide_spills, code.lacks_lds};
  CHECK(with_code_advice(gfx942, code.kernel, reading, with_causes(counts, code.calls)) == whole);
  std::vector<AdviceCode> codes;
  for (const Advice& advice : whole) codes.push_back(advice.code);
  return codes;
}

}  // namespace

TEST_CASE("finished code gets its findings, then their causes, then the steps") {
  using enum AdviceCode;
  STATIC_REQUIRE(advise_finished(gfx942, wasteful).find(allocation_costs)->wanted == Waves{8});
  FinishedCode code = wasteful;
  code.calls.saves_registers = true;
  CHECK(advice_codes(code) == std::vector{allocation_costs, saves_for_caller, next_wave});
  code.calls = {.has_calls = true, .has_indirect_call = true};
  CHECK(advice_codes(code) == std::vector{lower_bound, indirect_call, next_wave});
  code.live.forecast.outcome = SpillOutcome::memory;
  CHECK(advice_codes(code) == std::vector{spilled, lower_bound, indirect_call});
}

TEST_CASE("a doubt about finished code withholds the advice that it undermines") {
  using enum AdviceCode;
  FinishedCode code = wasteful;
  code.is_approximate = true;
  CHECK(advice_codes(code) == std::vector{next_wave});
  code.may_hide_spills = code.lacks_lds = code.calls.saves_registers = true;
  CHECK(advice_codes(code) == std::vector{spills_unknown, lds_unknown, saves_for_caller});
}

TEST_CASE("a descriptor that must change takes the place of the steps") {
  using enum AdviceCode;
  const auto naming = [](Vgprs count) {
    FinishedKernel kernel = *wasteful.kernel;
    kernel.named = Pressure{.vgprs = count};
    return FinishedCode{wasteful.live, kernel};
  };
  CHECK(advice_codes(naming(Vgprs{24})) == std::vector{overdeclared});
  CHECK(advice_codes(naming(Vgprs{140})) == std::vector{beyond_allocation});
  // The counts alone do not show it.
  CHECK(advise_finished(gfx942, wasteful.live, naming(Vgprs{140}).kernel).find(next_wave).has_value());
}
