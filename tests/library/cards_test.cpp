// Cards and whole devices. The figures are worked by hand from docs/reference/model.md.
#include <regbudget/cards.hpp>
#include <regbudget/regbudget.hpp>

#include "support/test.hpp"

using namespace regbudget;

TEST_CASE("cards are found as people and rocminfo name them") {
  struct Row {
    const char* typed;
    const char* gpu;
    int units;
  };
  for (const Row row :
       {Row{"AMD Radeon RX 7900 XTX", "gfx1100", 96}, Row{"7900xt", "gfx1100", 84},
        Row{"AMD Instinct MI300X OAM", "gfx942", 304}, Row{"AMD Instinct MI300X HF", "gfx942", 304},
        Row{"Radeon PRO W7800 48GB", "gfx1100", 70}, Row{"AMD Ryzen AI Max+ PRO 395", "gfx1151", 40},
        Row{"AMD Ryzen 7 8845HS w/ Radeon 780M Graphics", "gfx1103", 12},
        Row{"AMD Instinct MI300A Accelerator", "gfx942", 228}, Row{" mi 250x:xnack-\r\n", "gfx90a", 110},
        Row{"AMD Radeon AI PRO R9700", "gfx1201", 64}, Row{"AMD Radeon(TM) 8060S Graphics", "gfx1151", 40},
        Row{"AMD Radeon PRO W7900 Dual Slot", "gfx1100", 96}, Row{"AMD Radeon VII", "gfx906", 60}}) {
    INFO(row.typed);
    CHECK(find_card_or_target(row.typed)->name() == row.gpu);
    CHECK(find_card(row.typed)->compute_units == ComputeUnits{row.units});
  }
  CHECK(!find_card("AMD Instinct MI250X/MI250")->compute_units);
  CHECK(find_card_or_target("MI6:xnack+").error().code == ErrorCode::bad_target_feature);
  for (const char* unknown : {"", "AMD Radeon Graphics", "7900", "gfx942"}) CHECK(!find_card(unknown));

  const Card xt = *find_card("RX 7900 XT");
  for (const char* start : {"Radeon RX 7900", "AMD Radeon", "7900x", "rx 7900 xt"}) CHECK(begins_name(start, xt));
  for (const char* other : {"Radeon RX 7800", "RX 7900 XTX", "XT"}) CHECK(!begins_name(other, xt));

  for (const Card& card : cards) CHECK(find_card(card.name) == card);
  STATIC_REQUIRE(find_target("90010")->name() == "gfx90a");
  STATIC_REQUIRE(find_target("120001")->name() == "gfx1201");
  STATIC_REQUIRE(find_target("amdgpu9.0a-amd-amdhsa-unknown-gfx90a")->name() == "gfx90a");
  STATIC_REQUIRE(find_target("amdgpu9.42-amd-amdhsa")->name() == "gfx942");
  STATIC_REQUIRE(find_target("amdgpu11.00-amd-amdhsa")->name() == "gfx1100");
  STATIC_REQUIRE(find_target("amdgpu9.4-amd-amdhsa")->name() == "gfx9-4-generic");
  STATIC_REQUIRE(find_target("amdgpu11-amd-amdhsa")->name() == "gfx11-generic");
  STATIC_REQUIRE(find_target("amdgpu12.50s-amd-amdhsa")->name() == "gfx1250-strict");
  STATIC_REQUIRE(!find_target("amdgpu8-amd-amdhsa"));
  STATIC_REQUIRE(!find_target("amdgcn-amd-amdhsa"));
  CHECK(find_target("gfx941")->gpu().elf_machine == 0x4b);
}

TEST_CASE("a device holds a workgroup set for each CU, or for each pair in WGP mode") {
  const Usage usage{.vgprs = Vgprs{130}, .workgroup = exactly(Threads{256})};
  CHECK(device_fill(gfx942, usage, ComputeUnits{304}, Workgroups{1824}) ==
        DeviceFill{Workgroups{912}, 2U, Workgroups{912}});
  // 144 of 1536 VGPRs allow 10 waves on each of 4 SIMDs, which is 5 workgroups of 8 waves.
  CHECK(device_fill(*find_target("gfx1100"), usage, ComputeUnits{96}) == DeviceFill{Workgroups{240}});
  CHECK(device_fill(gfx942, {.vgprs = Vgprs{200}}, ComputeUnits{304}, Workgroups{1}) == DeviceFill{});
  const auto last_advice = [&](int grid) {
    return (advise(gfx942, Launch{usage, true, {}, ComputeUnits{304}, Workgroups{grid}}).end() - 1)->code;
  };
  CHECK(last_advice(100) == AdviceCode::small_grid);
  CHECK(last_advice(1000) == AdviceCode::partial_round);
  CHECK(last_advice((912 * 20) + 1) == AdviceCode::force_waves);
}

TEST_CASE("gfx13 holds what its hardware has, and prints what its compilers print") {
  const Target target = *find_target("gfx1310");
  const Usage usage{.vgprs = Vgprs{101}, .workgroup = exactly(Threads{128})};
  CHECK(occupancy(target, usage).waves.max == Waves{12});       // 1536 / 120
  CHECK(residency(target, usage).workgroups == Workgroups{9});  // 1024 / 112
  CHECK(next_workgroup(target, usage)->total_vgprs == TotalVgprs{96});
  CHECK(advise(target, Launch{usage, true}).find(AdviceCode::hardware_has_less));
  CHECK(residency(target, {.lds = Bytes{65536}, .workgroup = usage.workgroup}).workgroups == Workgroups{3});
}
