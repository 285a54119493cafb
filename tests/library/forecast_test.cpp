// What the allocator will do. The figures are worked by hand from docs/model.md.
#include <regbudget/regbudget.hpp>

#include "support/test.hpp"

using namespace regbudget;

TEST_CASE("the outcome follows the split of the budget") {
  using enum SpillOutcome;
  constexpr Attributes bounded{.workgroup = exactly(Threads{256})};
  constexpr Budget wide = budget(gfx942, bounded);
  STATIC_REQUIRE(forecast(gfx942, wide, {.vgprs = Vgprs{40}, .avgprs = Avgprs{256}}) ==
                 Forecast{fits, false, {Vgprs{216}, Agprs{256}, TotalVgprs{216}}, {}});
  CHECK(forecast(gfx942, wide, {.vgprs = Vgprs{260}}) ==
        Forecast{copies, false, {{}, Agprs{256}, TotalVgprs{252}}, {Vgprs{4}}});
  CHECK(forecast(gfx942, wide, {.vgprs = Vgprs{256}, .avgprs = Avgprs{257}}).outcome == memory);
  CHECK(forecast(gfx942, wide, {.sgprs = Sgprs{103}, .vgprs = Vgprs{255}}).outcome == lanes);
  CHECK(forecast(gfx942, wide, {.sgprs = Sgprs{103}, .vgprs = Vgprs{256}}).outcome == copies);
  // A sixteenth of 512 is 32.
  CHECK(forecast(gfx942, wide, {.avgprs = Avgprs{480}}).tight);
  CHECK(!forecast(gfx942, wide, {.avgprs = Avgprs{479}}).tight);

  // Without launch bounds 128 split in halves, but for a number of waves the split is free.
  CHECK(forecast(gfx942, budget(gfx942), {.vgprs = Vgprs{100}}).outcome == copies);
  CHECK(forecast(gfx942, budget(gfx942, Waves{4}), {.vgprs = Vgprs{100}}).margin ==
        Margin{Vgprs{28}, Agprs{128}, TotalVgprs{28}});
  CHECK(forecast(gfx942, budget(gfx942, Waves{4}), {.vgprs = Vgprs{100}, .agprs = Agprs{29}}).outcome == memory);

  CHECK(forecast(gfx908, budget(gfx908), {.vgprs = Vgprs{64}}).outcome == copies);
  CHECK(forecast(gfx908, budget(gfx908), {.vgprs = Vgprs{64}, .agprs = Agprs{64}}).outcome == memory);
  CHECK(forecast(gfx900, budget(gfx900), {.vgprs = Vgprs{65}}).outcome == memory);
}
