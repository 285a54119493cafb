#include <regbudget/regbudget.hpp>

#include "support/test.hpp"

using namespace regbudget;

TEST_CASE("counts saturate and never wrap") {
  STATIC_REQUIRE(Vgprs{3} - Vgprs{5} == Vgprs{0});
  STATIC_REQUIRE((Vgprs{UINT32_MAX} + Vgprs{1}).value() == UINT32_MAX);
  STATIC_REQUIRE((Bytes{1U << 31} * 4).value() == UINT32_MAX);
  STATIC_REQUIRE(Sgprs{1ULL << 40}.value() == UINT32_MAX);
}

TEST_CASE("targets are found as people and tools write them") {
  for (const char* id : {"gfx942", "GFX942", " gfx942\r\n", "MI300X", "mi300a", "AMD Instinct MI325X",
                         "amdgcn-amd-amdhsa--gfx942", "amdgcn-amd-amdhsa-unknown-gfx942:sramecc+:xnack-"}) {
    INFO(id);
    CHECK(find_target(id)->name() == "gfx942");
  }
  STATIC_REQUIRE(find_target("amdgcn-amd-amdhsa--gfx9-4-generic")->name() == "gfx9-4-generic");
  STATIC_REQUIRE(find_target("gfx90a:sramecc+:xnack-")->mode().xnack == Feature::off);
  STATIC_REQUIRE(find_target("gfx90a:sramecc+:xnack-")->mode().sramecc == Feature::on);
  STATIC_REQUIRE(gfx900.name() == "gfx900");
  STATIC_REQUIRE(gfx908.name() == "gfx908");
  STATIC_REQUIRE(gfx90a.name() == "gfx90a");
  STATIC_REQUIRE(gfx942.name() == "gfx942");
}

TEST_CASE("each card has the processor that ROCm's GPU specifications give it") {
  for (const Card known :
       {Card{"MI25", "gfx900"}, Card{"MI50", "gfx906"}, Card{"MI60", "gfx906"}, Card{"MI100", "gfx908"},
        Card{"MI210", "gfx90a"}, Card{"MI250", "gfx90a"}, Card{"MI250X", "gfx90a"}, Card{"MI300A", "gfx942"},
        Card{"MI300X", "gfx942"}, Card{"MI325X", "gfx942"}, Card{"MI350X", "gfx950"}, Card{"MI355X", "gfx950"}}) {
    CHECK(find_target(known.name)->name() == known.gpu);
  }
}

TEST_CASE("a bad target names its fault") {
  CHECK(find_target("gfx943").error().code == ErrorCode::unknown_gpu);
  CHECK(find_target("").error().code == ErrorCode::unknown_gpu);
  CHECK(find_target("gfx90a:xnack").error().subject == "xnack");
  CHECK(find_target("gfx90a:xnack+:xnack-").error().code == ErrorCode::bad_target_feature);
  CHECK(find_target("gfx1100:xnack+").error().code == ErrorCode::bad_target_feature);
  CHECK(find_target("gfx942", {.wave_size = 32}).error().code == ErrorCode::unsupported_wave_size);
  CHECK(find_target("gfx1310", {.wave_size = 64}).error().code == ErrorCode::unsupported_wave_size);
  CHECK(find_target("gfx1100", {.dynamic_vgpr_block = 16}).error().code == ErrorCode::unsupported_dynamic_vgprs);
  CHECK(find_target("gfx1200", {.dynamic_vgpr_block = 8}).error().code == ErrorCode::unsupported_dynamic_vgprs);
}

TEST_CASE("the processors that only LLVM 23 has give what clang 23 prints") {
  struct Row {
    const char* name;
    unsigned at_101_vgprs;
    unsigned at_20000_bytes;
  };
  for (const Row row : {Row{"gfx1154", 9, 6}, Row{"gfx1170", 9, 6}, Row{"gfx1172", 9, 6}, Row{"gfx11-7-generic", 9, 6},
                        Row{"gfx12-5-generic", 9, 16}, Row{"gfx1310", 12, 6}, Row{"gfx13-generic", 12, 6}}) {
    const Target target = *find_target(row.name);
    CHECK(occupancy(target, {.vgprs = Vgprs{101}, .workgroup = exactly(Threads{128})}).waves.max.value() ==
          row.at_101_vgprs);
    CHECK(occupancy(target, {.lds = Bytes{20000}, .workgroup = exactly(Threads{128})}).waves.max.value() ==
          row.at_20000_bytes);
  }
}

TEST_CASE("a user can describe a new chip") {
  Gpu gpu = gfx942.gpu();
  gpu.vgpr_file = TotalVgprs{4096};
  gpu.bank_vgprs = Vgprs{1024};
  CHECK(waves_by_vgprs(*make_target(gpu), TotalVgprs{512}) == Waves{8});
  CHECK(waves_by_vgprs(*make_target(gpu), TotalVgprs{1030}) == Waves{3});  // 4096 / 1032
  gpu.vgpr_granule = {};
  CHECK(make_target(gpu).error().subject == "vgpr_granule");
}
