// Worked examples of docs/reference/model.md. Expected values are hand arithmetic unless a comment names a source.
#include <regbudget/regbudget.hpp>

#include "support/test.hpp"

using namespace regbudget;

namespace {

constexpr Range<Threads> size(int threads) { return exactly(Threads{threads}); }

Budget budget_with(const Target& target, std::initializer_list<std::pair<const char*, const char*>> list) {
  Attributes attributes;
  for (const auto& [key, value] : list) REQUIRE(!set_attribute(attributes, key, value));
  return budget(target, attributes);
}

}  // namespace

TEST_CASE("the footprint depends on where the AGPRs live") {
  STATIC_REQUIRE(total_vgprs(gfx942, Vgprs{5}, Agprs{128}) == TotalVgprs{136});
  STATIC_REQUIRE(total_vgprs(gfx942, Vgprs{5}, Agprs{0}) == TotalVgprs{5});
  STATIC_REQUIRE(total_vgprs(gfx908, Vgprs{64}, Agprs{60}) == TotalVgprs{64});
  STATIC_REQUIRE(accum_offset(Vgprs{0}) == Vgprs{4});
}

TEST_CASE("advice names the limiter, the headroom and the next step") {
  constexpr Usage usage{.vgprs = Vgprs{130}, .sgprs = Sgprs{48}, .lds = Bytes{1000}, .workgroup = size(256)};
  STATIC_REQUIRE(limited_by(gfx942, usage) == ResourceSet{Resource::vgprs});
  STATIC_REQUIRE(next_wave(gfx942, usage) == NextStep{Waves{4}, TotalVgprs{128}});
  // Three waves allow 168 VGPRs, all 108 SGPRs, and 65536 / 3 rounded down to 512.
  STATIC_REQUIRE(headroom(gfx942, usage) == Headroom{TotalVgprs{38}, Sgprs{60}, Bytes{20504}});
  STATIC_REQUIRE(limited_by(gfx942, {}) == ResourceSet{Resource::slots});
  STATIC_REQUIRE(!next_wave(gfx942, {}));
}

TEST_CASE("a size that leaves slots unused is a limit that no saving lifts") {
  constexpr Usage usage{.workgroup = size(768)};  // Two groups of 12 waves in 32 slots.
  STATIC_REQUIRE(limited_by(gfx942, usage) == ResourceSet{Resource::workgroup});
  STATIC_REQUIRE(!next_wave(gfx942, usage));
  STATIC_REQUIRE(residency(gfx942, usage) == Residency{Workgroups{2}, Waves{24}, {Resource::workgroup}});
}

TEST_CASE("an LDS step can skip wave counts") {
  constexpr Usage usage{.lds = Bytes{40000}, .workgroup = size(1024)};
  STATIC_REQUIRE(limited_by(gfx942, usage) == ResourceSet{Resource::lds});
  STATIC_REQUIRE(next_wave(gfx942, usage) == NextStep{.waves = Waves{8}, .lds = Bytes{32768}});
}

TEST_CASE("over a range of sizes less LDS can print less") {
  constexpr Range<Threads> sizes{Threads{192}, Threads{704}};
  STATIC_REQUIRE(waves_by_workgroup(gfx942, Bytes{7168}, sizes).max == Waves{7});
  STATIC_REQUIRE(waves_by_workgroup(gfx942, Bytes{7680}, sizes).max == Waves{8});
}

TEST_CASE("residency counts dynamic LDS, and is zero for what cannot launch") {
  CHECK(residency(gfx942, {.lds = Bytes{1}, .dynamic_lds = Bytes{16384}, .workgroup = size(64)}).workgroups ==
        Workgroups{3});
  CHECK(residency(gfx942, {.vgprs = Vgprs{257}, .workgroup = size(64)}) == Residency{{}, {}, {Resource::vgprs}});
  CHECK(residency(gfx942, {.sgprs = Sgprs{113}, .workgroup = size(64)}) == Residency{{}, {}, {Resource::sgprs}});
  CHECK(residency(*find_target("gfx1100"), {.lds = Bytes{65537}}) == Residency{{}, {}, {Resource::lds}});
  CHECK(residency(*find_target("gfx600"), {.lds = Bytes{32768}, .workgroup = size(64)}).workgroups == Workgroups{2});
  CHECK(next_workgroup(gfx942, {.vgprs = Vgprs{300}, .workgroup = size(64)})->total_vgprs == TotalVgprs{256});
  CHECK(headroom(gfx942, {.vgprs = Vgprs{300}}).total_vgprs == TotalVgprs{});
  CHECK(max_lds(*find_target("gfx950"), Workgroups{3}) == Bytes{53760});
  CHECK(best_workgroup(gfx90a, {.vgprs = Vgprs{72}}) == Threads{896});  // 28 waves as two groups of 14.
  CHECK(!best_workgroup(gfx90a, {.lds = Bytes{70000}}));
}

TEST_CASE("a budget says what caps it and which bound lifts it") {
  STATIC_REQUIRE(budget(gfx942).capped_by == Cap::workgroup);
  STATIC_REQUIRE(next_launch_bound(gfx942, {})->workgroup.max == Threads{768});
  STATIC_REQUIRE(next_launch_bound(gfx942, {})->total_vgprs == TotalVgprs{168});
  STATIC_REQUIRE(!next_launch_bound(gfx942, {.waves_per_eu = Request<Waves>{Waves{8}}}));
  CHECK(budget_with(gfx942, {{"amdgpu-flat-work-group-size", "1,256"}}).capped_by == Cap::addressable);
  CHECK(budget_with(gfx942, {{"amdgpu-waves-per-eu", "5"}}).capped_by == Cap::waves_per_eu);
  CHECK(budget_with(gfx942, {{"amdgpu-num-vgpr", "48"}}).capped_by == Cap::num_vgpr);
  CHECK(budget(gfx942, Waves{8}).sgprs == Sgprs{74});  // 80, less 6 special ones.
}

TEST_CASE("each dropped or adjusted attribute has its reason") {
  struct Row {
    const char* key;
    const char* value;
    bool ignored;
    Reason reason;
  };
  for (const Row& row : {Row{"amdgpu-flat-work-group-size", "1,2048", true, Reason::illegal_range},
                         Row{"amdgpu-waves-per-eu", "1", true, Reason::below_workgroup_waves},
                         Row{"amdgpu-waves-per-eu", "6,5", true, Reason::illegal_range},
                         Row{"amdgpu-num-vgpr", "200", true, Reason::above_budget},
                         Row{"amdgpu-num-sgpr", "6", true, Reason::too_few_sgprs},
                         Row{"amdgpu-num-sgpr", "10", false, Reason::too_few_sgprs},
                         Row{"amdgpu-num-sgpr", "120", true, Reason::above_budget},
                         Row{"amdgpu-agpr-alloc", "11", false, Reason::rounded_up},
                         Row{"amdgpu-agpr-alloc", "200", false, Reason::above_budget},
                         Row{"amdgpu-dynamic-vgpr-block-size", "16", true, Reason::unsupported}}) {
    INFO(row.key << "=" << row.value);
    const Notes notes = budget_with(gfx942, {{row.key, row.value}}).notes;
    REQUIRE(notes.size() == 1);
    CHECK(*notes.begin() == Note{*find_attribute(row.key), row.ignored, row.reason});
  }
}

TEST_CASE("attributes are read as LLVM reads them") {
  CHECK(budget_with(gfx942, {{"amdgpu-flat-work-group-size", " 64, 0x100"}}).workgroup.max == Threads{256});
  CHECK(budget_with(gfx942, {{"amdgpu-no-agpr", ""}}).vgprs == Vgprs{128});
  CHECK(budget_with(gfx942, {{"amdgpu-agpr-alloc", "8"}, {"amdgpu-num-agpr", "32"}}).agprs == Agprs{8});
  CHECK(budget_with(*find_target("gfx1200"), {{"amdgpu-dynamic-vgpr-block-size", "16"}}).total_vgprs ==
        TotalVgprs{128});
  Attributes attributes;
  for (const char* value : {"", "256", "a,b", "1,2,3", "-1,4", "1,4294967296", "1.5,2"}) {
    CHECK(set_attribute(attributes, "amdgpu-flat-work-group-size", value)->code == ErrorCode::malformed_attribute);
  }
  CHECK(attributes == Attributes{});
}

TEST_CASE("spill lanes depend on the wave size") {
  STATIC_REQUIRE(SpillLanes<64>{Sgprs{64}}.vgprs() == Vgprs{1});
  STATIC_REQUIRE((SpillLanes<64>{Sgprs{64}} + Sgprs{1}).vgprs() == Vgprs{2});
  STATIC_REQUIRE(SpillLanes<32>{Sgprs{65}}.vgprs() == Vgprs{3});
  STATIC_REQUIRE(SpillLanes<32>{Sgprs{65}}.free_lanes() == Sgprs{31});
  STATIC_REQUIRE(SpillLanes<gfx942.wave_size()>::slot(65) == SpillSlot{1, 1});
}

TEST_CASE("the footprint is held to the budget and not to one bank") {
  STATIC_REQUIRE(excess(gfx942, budget(gfx942, Waves{1}), {.vgprs = Vgprs{200}, .agprs = Agprs{200}}).fits());
  STATIC_REQUIRE(excess(gfx942, budget(gfx942, Waves{1}), {.vgprs = Vgprs{200}, .avgprs = Avgprs{60}}).vgprs ==
                 Vgprs{4});
}

TEST_CASE("LLVM's less has a cycle, and rank has none") {
  constexpr Target target = *find_target("gfx900", {.rules = Rules::llvm22});
  constexpr Budget allowed = budget(target);
  constexpr Pressure a{.sgprs = Sgprs{90}, .vgprs = Vgprs{24}, .vgpr_tuples = Vgprs{16}};
  constexpr Pressure b{.sgprs = Sgprs{90}, .vgprs = Vgprs{24}, .sgpr_tuples = Sgprs{8}, .vgpr_tuples = Vgprs{4}};
  constexpr Pressure c{.sgprs = Sgprs{40}, .vgprs = Vgprs{32}, .vgpr_tuples = Vgprs{8}};
  STATIC_REQUIRE((less(target, allowed, a, b) && less(target, allowed, b, c) && less(target, allowed, c, a)));
  STATIC_REQUIRE(rank(target, allowed, b) < rank(target, allowed, c));
  STATIC_REQUIRE(rank(target, allowed, c) < rank(target, allowed, a));
}

TEST_CASE("rank counts the special SGPRs") {
  // With those 6, 80 SGPRs allow 800 / (96 + 16) = 7 waves, and 74 allow 8.
  constexpr Budget allowed = budget(gfx942);
  CHECK(rank(gfx942, allowed, {Sgprs{74}, Vgprs{40}}) < rank(gfx942, allowed, {Sgprs{80}, Vgprs{32}}));
}

TEST_CASE("descriptor fields go both ways") {
  constexpr DescriptorFields fields = *encode_descriptor(gfx942, {Vgprs{5}, Agprs{128}, Sgprs{17}});
  STATIC_REQUIRE(fields == DescriptorFields{16, 2, 1});
  STATIC_REQUIRE(decode_descriptor(gfx942, fields) == Allocation{TotalVgprs{136}, Sgprs{24}, Vgprs{8}});
  CHECK(decode_descriptor(*find_target("gfx1100", {.wave_size = 64}), {9}) == Allocation{TotalVgprs{40}});
  CHECK(encode_descriptor(gfx900, {.vgprs = Vgprs{257}}).error().code == ErrorCode::too_many_registers);
  // Clang 23 prints these for a kernel that names 11 SGPRs.
  CHECK(with_special_sgprs(gfx900, Sgprs{11}) == Sgprs{15});
  CHECK(with_special_sgprs(gfx942, Sgprs{11}) == Sgprs{17});
  CHECK(with_special_sgprs(*find_target("gfx802"), Sgprs{11}) == Sgprs{96});
  CHECK(with_special_sgprs(*find_target("gfx900:xnack-"), Sgprs{11}, {.vcc = true}) == Sgprs{13});
}
