// What the allocator will do. The figures are worked by hand from docs/reference/model.md.
#include <algorithm>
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
        Margin{Vgprs{28}, Agprs{28}, TotalVgprs{28}});
  CHECK(forecast(gfx942, budget(gfx942, Waves{4}), {.vgprs = Vgprs{100}, .agprs = Agprs{29}}).outcome == memory);

  CHECK(forecast(gfx908, budget(gfx908), {.vgprs = Vgprs{64}}).outcome == copies);
  CHECK(forecast(gfx908, budget(gfx908), {.vgprs = Vgprs{64}, .agprs = Agprs{64}}).outcome == memory);
  CHECK(forecast(gfx900, budget(gfx900), {.vgprs = Vgprs{65}}).outcome == memory);
}

TEST_CASE("the padding to accum_offset counts, unless AVGPRs fill it") {
  using enum SpillOutcome;
  constexpr Budget two = budget(gfx942, Waves{2});
  // 132 + 127 is 3 over 256. It takes one ArchVGPR less, or three AGPRs.
  CHECK(forecast(gfx942, two, {.vgprs = Vgprs{129}, .agprs = Agprs{127}}) ==
        Forecast{copies, true, {}, {Vgprs{1}, Agprs{3}}});
  CHECK(forecast(gfx942, two, {.vgprs = Vgprs{128}, .agprs = Agprs{128}}).outcome == fits);
  CHECK(forecast(gfx942, two, {.sgprs = Sgprs{103}, .vgprs = Vgprs{128}, .agprs = Agprs{127}}).outcome == copies);
  CHECK(forecast(gfx942, two, {.vgprs = Vgprs{129}, .agprs = Agprs{100}}).margin ==
        Margin{Vgprs{27}, Agprs{24}, TotalVgprs{24}});
  CHECK(forecast(gfx942, two, {.vgprs = Vgprs{129}, .agprs = Agprs{124}, .avgprs = Avgprs{3}}).outcome == fits);
  CHECK(forecast(gfx942, two, {.vgprs = Vgprs{129}, .agprs = Agprs{124}, .avgprs = Avgprs{4}}).outcome == memory);
  // Two files need no padding.
  CHECK(forecast(gfx908, budget(gfx908, Waves{2}), {.vgprs = Vgprs{125}, .agprs = Agprs{127}}).outcome == fits);
}

TEST_CASE("aiming at waves never gives more than the kernel's own budget") {
  // 1024 threads are four waves on each SIMD, and 512 / 4 is 128.
  CHECK(budget(gfx942, Waves{2}, budget(gfx942)).total_vgprs == TotalVgprs{128});
  CHECK(budget(gfx942, Waves{8}, budget(gfx942)).total_vgprs == TotalVgprs{64});
  constexpr Range<Threads> small = exactly(Threads{256});
  for (const Target& target : {gfx900, gfx908, gfx942, *find_target("gfx1100")}) {
    for (const Attributes& attributes :
         {Attributes{}, Attributes{.workgroup = small}, Attributes{.workgroup = small, .num_vgpr = Vgprs{40}},
          Attributes{.workgroup = small, .num_sgpr = Sgprs{48}}, Attributes{.agpr_alloc = Request<Agprs>{}},
          Attributes{.agpr_alloc = Request<Agprs>{Agprs{120}}}}) {
      const Budget own = budget(target, attributes);
      for (const Waves waves : each(Range{Waves{1}, target.max_waves()})) {
        const Budget aimed = budget(target, waves, own);
        CHECK(aimed.total_vgprs == std::min(own.total_vgprs, budget(target, waves).total_vgprs));
        CHECK(aimed.sgprs == std::min(own.sgprs, budget(target, waves).sgprs));
        CHECK((aimed.vgprs <= own.vgprs && aimed.agprs <= own.agprs));
      }
    }
  }
}
