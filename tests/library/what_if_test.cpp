// The pieces that every front end shares. The figures are worked by hand from docs/reference/model.md.
#include <regbudget/advice/curves.hpp>
#include <regbudget/cards.hpp>
#include <regbudget/rules/spill_kind.hpp>
#include <regbudget/typed_count.hpp>

#include "support/random.hpp"
#include "support/test.hpp"

using namespace regbudget;

TEST_CASE("a count is read as people type it") {
  for (const char* text : {"16384", "16,384", " 0x4000 ", "16K", "16k", "16 KiB", "16KB"}) {
    INFO(text);
    CHECK(*read_count(text) == 16384);
  }
  STATIC_REQUIRE(*read_count("1,048,576") == *read_count("1M"));
  STATIC_REQUIRE(*read_count("4294967295") == UINT32_MAX);
  for (const char* text : {"", "K", "32x32", "1.5", "16,38", "1,6384", ",384", "0,384", "16 384", "0x", "-", "1e3"}) {
    INFO(text);
    CHECK(read_count(text).error().code == ErrorCode::not_a_count);
  }
  CHECK(read_count("-1").error().code == ErrorCode::negative_count);
  for (const char* text : {"4294967296", "4194304K", "99999999999999999999999"})
    CHECK(read_count(text).error().code == ErrorCode::count_too_large);
}

TEST_CASE("a comma parts two counts only in a field that takes two") {
  LaunchRequest request;
  CHECK(!read_field(request.workgroup, "64,256"));
  CHECK(request.workgroup == Range{Threads{64}, Threads{256}});
  CHECK(!read_field(request.workgroup, "1,024"));
  CHECK(request.workgroup == exactly(Threads{1024}));
  CHECK(!read_field(request.waves_per_eu, "2:4"));
  CHECK(request.waves_per_eu == Request<Waves>{Waves{2}, Waves{4}});
  CHECK(!read_field(request.lds, "64,256"));
  CHECK(read_field(request.lds, "64:256")->code == ErrorCode::not_a_count);
  CHECK(request.lds == Bytes{64256});
}

TEST_CASE("a request becomes a launch") {
  constexpr Launch launch = *make_launch(gfx942, {.total_vgprs = TotalVgprs{300}}, find_card("MI300A"));
  STATIC_REQUIRE(launch == Launch{.usage = {Vgprs{256}, Agprs{44}}, .compute_units = ComputeUnits{228}});
  CHECK(make_launch(gfx942, {.compute_units = ComputeUnits{38}}, find_card("MI300A"))->compute_units ==
        ComputeUnits{38});
  CHECK(make_launch(gfx942, {.vgprs = Vgprs{1}, .total_vgprs = TotalVgprs{2}}).error().code ==
        ErrorCode::total_and_banks);
  CHECK(make_launch(gfx900, {.agprs = Agprs{1}}).error().code == ErrorCode::unsupported_agprs);
}

TEST_CASE("the fullest SIMD has the resident waves, and what limits those") {
  const auto check = [](const LaunchRequest& request, int waves, ResourceSet limiters) {
    const FullestSimd simd = what_if(gfx942, *make_launch(gfx942, request)).fullest_simd();
    CHECK(simd.waves == Waves{waves});
    CHECK(simd.limited_by == limiters);
  };
  // The LDS holds one workgroup: five waves over four SIMDs, or at best sixteen.
  check({.dynamic_lds = Bytes{65536}, .workgroup = exactly(Threads{320})}, 2, {Resource::lds});
  check({.dynamic_lds = Bytes{65536}}, 4, {Resource::lds});
  // 512 / 72 is 7, and 28 waves hold only one workgroup of 16. With an open size, no size is to blame.
  check({.vgprs = Vgprs{72}, .workgroup = exactly(Threads{1024})}, 4, {Resource::vgprs});
  check({.vgprs = Vgprs{72}}, 7, {Resource::vgprs});
  check({.dynamic_lds = Bytes{65537}}, 0, {Resource::lds});
  CHECK(wave_share(gfx942, {.vgprs = Vgprs{64}}, Waves{2}).unused == TotalVgprs{256 - 64});
}

TEST_CASE("the curve for LDS has the printed occupancy of each count of bytes") {
  support::Random random{17};
  for (const Gpu& gpu : gpus) {
    const Target target = *make_target(gpu, {random.pick({Rules::llvm22, Rules::llvm23, Rules::llvm24})});
    const Threads most{random.between(1, 1024)};
    Usage usage{.vgprs = Vgprs{random.between(1, 99)}, .workgroup = {Threads{random.between(1, most.value())}, most}};
    const Staircase stairs = curves(what_if(target, {usage}))[2].printed;
    CHECK(stairs.last() == (gpu.name.starts_with("gfx13") ? 196608 : gpu.addressable_lds.value()));
    std::uint32_t first = 1;
    for (const Stair& stair : stairs) {
      for (const std::uint32_t bytes : {first, random.between(first, stair.last), stair.last}) {
        usage.lds = Bytes{bytes};
        REQUIRE(occupancy(target, usage).waves.max == stair.waves);
      }
      first = stair.last + 1;
    }
  }
}

TEST_CASE("an access to scratch without a mark is a spill only if the metadata counts some") {
  STATIC_REQUIRE(outcome_shown(SpillKind::scratch, false) == SpillOutcome::fits);
  STATIC_REQUIRE(outcome_shown(SpillKind::scratch, true) == SpillOutcome::memory);
  STATIC_REQUIRE(outcome_shown(SpillKind::reload, false) == SpillOutcome::memory);
}
