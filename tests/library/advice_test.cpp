// Verdicts and advice as values. The figures are worked by hand from docs/reference/model.md.
#include <regbudget/regbudget.hpp>
#include <regbudget/words.hpp>
#include <string>

#include "support/test.hpp"

using namespace regbudget;

namespace {

std::string codes(const AdviceList& list) {
  std::string text;
  for (const Advice& advice : list) text += (text.empty() ? "" : " ") + std::string{name(advice.code)};
  return text;
}

std::string words(const Target& target, const Advice& advice) {
  std::array<char, words_buffer_size> buffer{};
  return {buffer.data(), describe(target, advice, buffer)};
}

constexpr Launch sized(Usage usage, int threads) {
  usage.workgroup = exactly(Threads{threads});
  return {usage, true};
}

}  // namespace

TEST_CASE("a kernel that cannot launch is told why, at compile time too") {
  constexpr Launch too_wide{{.vgprs = Vgprs{600}}};
  STATIC_REQUIRE(!can_launch(gfx942, too_wide));
  STATIC_REQUIRE(advise(gfx942, too_wide).begin()->resources == ResourceSet{Resource::vgprs});
  STATIC_REQUIRE(advise(gfx942, too_wide).find(AdviceCode::bank_exceeded));
  // 200 VGPRs allow 2 waves on each of 4 SIMDs, which is 512 threads.
  STATIC_REQUIRE(can_launch(gfx942, {{.vgprs = Vgprs{200}}}));
  STATIC_REQUIRE(can_launch(gfx942, sized({.vgprs = Vgprs{200}}, 512)));
  STATIC_REQUIRE(!can_launch(gfx942, sized({.vgprs = Vgprs{200}}, 513)));
  CHECK(words(gfx942, *advise(gfx942, sized({.vgprs = Vgprs{200}, .lds = Bytes{70000}}, 1024)).begin()) ==
        "It cannot launch: there is no room for the VGPRs and LDS of one workgroup of 1024 threads.");
}

TEST_CASE("a request for waves is judged as the budget judges it") {
  const auto asking = [](Launch launch, int least, int most) {
    launch.waves_per_eu = Request<Waves>{Waves{least}, Waves{most}};
    return codes(advise(gfx942, launch));
  };
  constexpr Usage light{.vgprs = Vgprs{10}};
  // 1024 threads already need 4 waves.
  CHECK(asking({light}, 1, 2) == "attribute_ignored");
  CHECK(asking(sized(light, 256), 1, 2) == "waves_met padded");
  CHECK(asking(sized(light, 256), 0, 8) == "attribute_ignored");
  CHECK(asking(sized({.vgprs = Vgprs{130}}, 256), 4, 8).starts_with("waves_missed next_wave"));
  CHECK(!meets_waves_per_eu(gfx942, {light, false, Request<Waves>{}}));
}

TEST_CASE("a kernel that cannot launch hears what makes it launch, and nothing else") {
  const AdviceList list = advise(gfx942, sized({.vgprs = Vgprs{130}, .dynamic_lds = Bytes{70000}}, 256));
  CHECK(codes(list) == "cannot_launch to_launch");
  CHECK(words(gfx942, list.begin()[1]) == "To launch, use at most 65536 bytes of LDS (4464 fewer).");
  CHECK(advise(gfx942, sized({.vgprs = Vgprs{200}}, 1024)).find(AdviceCode::largest_launch)->threads == Threads{512});
}

TEST_CASE("a step is one that the hardware takes") {
  // 512 threads are two waves on each SIMD, so the third wave at 168 VGPRs stays empty.
  const AdviceList wide = advise(gfx942, sized({.vgprs = Vgprs{214}}, 512));
  CHECK(words(gfx942, *wide.begin()) == "For 4 waves, use at most 128 VGPRs (86 fewer).");
  CHECK(wide.find(AdviceCode::force_waves)->waves == Waves{4});
  // 22000 bytes allow 2 workgroups, and 21504 allow 3, for which 130 VGPRs are few enough.
  const AdviceList list =
      advise(gfx942, sized({.vgprs = Vgprs{130}, .lds = Bytes{20000}, .dynamic_lds = Bytes{2000}}, 256));
  CHECK(words(gfx942, *list.begin()) == "For 12 resident waves per CU, use at most 21504 bytes of LDS (496 fewer).");
  CHECK(list.find(AdviceCode::dynamic_lds_unseen)->waves == Waves{8});
  // LLVM 22 prints 8 waves for 92 SGPRs, but 800 / (96 + 16) is 7, and 800 / 96 is 8.
  const Target llvm22 = *find_target("gfx942", {Rules::llvm22});
  const Launch scalar{{.sgprs = Sgprs{92}}};
  CHECK(words(llvm22, *advise(llvm22, scalar).begin()) ==
        "The hardware holds fewer waves than the 8 printed. For 8 resident waves, use at most 80 SGPRs (12 fewer).");
  CHECK(advise(*find_target("gfx942", {.trap_handler = false}), scalar).empty());
}

TEST_CASE("a minimum is held against resident waves") {
  const Target llvm22 = *find_target("gfx942", {Rules::llvm22});
  const Launch bounded{{.lds = Bytes{21845}, .workgroup = {Threads{1}, Threads{256}}}, true};
  const Assessment by_lds = assess(llvm22, {.launch = bounded, .size_assumed = true});
  CHECK((by_lds.waves.max == Waves{3} && by_lds.assured_waves == Waves{2}));
  // 168 VGPRs hold three workgroups of 256 threads, or one of 512.
  const Launch launch{{.vgprs = Vgprs{168}, .workgroup = {Threads{1}, Threads{512}}}, true};
  CHECK(assess(gfx942, {.launch = launch, .size_assumed = true}).assured_waves == Waves{3});
  CHECK(assess(gfx942, {.launch = launch}).assured_waves == Waves{2});
}

TEST_CASE("a kernel that spills hears what would end that, in its author's terms") {
  const auto first = [](int threads, int spills, Dialect dialect) {
    const FinishedKernel kernel{
        .launch = sized({.vgprs = Vgprs{128}}, threads), .vgpr_spills = Vgprs{spills}, .dialect = dialect};
    REQUIRE(codes(assess(gfx942, kernel).advice) == "spilled");
    return words(gfx942, *assess(gfx942, kernel).advice.begin());
  };
  CHECK(first(256, 31, Dialect::attributes) ==
        "It spills 31 VGPRs. With amdgpu_waves_per_eu(3), for only 3 waves, it can use 168 VGPRs, which may end the "
        "spills.");
  CHECK(first(256, 41, Dialect::triton).find("waves_per_eu=2, for only 2 waves, it can use 256") != std::string::npos);
  CHECK(first(1024, 31, Dialect::attributes).find("__launch_bounds__(768)") != std::string::npos);
  CHECK(first(1024, 31, Dialect::triton).find("num_warps=8") != std::string::npos);
  const FinishedKernel by_hand{.launch = sized({.vgprs = Vgprs{130}}, 256), .dialect = Dialect::none};
  CHECK(codes(assess(gfx942, by_hand).advice) == "next_wave");
}

TEST_CASE("a budget's advice lists every launch bound that lifts it") {
  constexpr AdviceList list = advise(gfx942, Attributes{.num_vgpr = Vgprs{400}});
  CHECK(codes(list) == "attribute_ignored capped launch_bound launch_bound launch_bound");
  CHECK(words(gfx942, *list.find(AdviceCode::launch_bound)) == "__launch_bounds__(768) would give 168 VGPRs.");
}

TEST_CASE("a finished kernel is judged by its descriptor") {
  // 176 is what a maximum of 2 waves pads to.
  constexpr Assessment padded =
      assess(gfx942, {.launch = sized({.vgprs = Vgprs{10}}, 256), .allocation = Allocation{TotalVgprs{176}}});
  STATIC_REQUIRE(padded.waves == exactly(Waves{2}));
  STATIC_REQUIRE(padded.unpadded_waves == Waves{8});
  CHECK(codes(padded.advice) == "padded");
  // Dynamic LDS leaves one workgroup of 4 waves, which is 1 on each SIMD.
  STATIC_REQUIRE(assess(gfx942, {sized({.dynamic_lds = Bytes{40000}}, 256)}).assured_waves == Waves{1});
  CHECK(codes(assess(gfx942, {.launch = sized({}, 512), .launch_bound = Threads{256}}).advice) == "above_launch_bound");
  CHECK(with_wgp_bit(find_target("gfx1100")->gpu(), {}, false).cu_mode);
  CHECK(!with_wgp_bit(find_target("gfx1310")->gpu(), {}, false).cu_mode);
}

TEST_CASE("words are cut to the buffer, and the stated size holds the longest") {
  std::array<char, 6> buffer{};
  CHECK(describe({Resource::vgprs, Resource::sgprs, Resource::lds}, buffer) ==
        std::string{"VGPRs, SGPRs and LDS"}.size());
  CHECK(std::string{buffer.data()} == "VGPRs");
  CHECK(describe({Resource::lds}, {}) == 3);

  constexpr std::uint32_t most = UINT32_MAX;
  Advice longest{{},
                 {Resource::vgprs, Resource::sgprs, Resource::lds, Resource::workgroup},
                 Waves{most},
                 Waves{most},
                 Threads{most},
                 TotalVgprs{most},
                 Sgprs{most},
                 Bytes{most},
                 Saving{TotalVgprs{most}, Sgprs{most}, Bytes{most}},
                 Note{Attribute::dynamic_vgpr_block, true, Reason::rounded_up},
                 Cap::workgroup,
                 true};
  longest.live = longest.spare = TotalVgprs{most};
  longest.spills = Vgprs{most};
  longest.assumed = true;
  for (int code = 0; name(longest.code = static_cast<AdviceCode>(code)) != "unknown"; ++code)
    CHECK(describe(gfx942, longest, {}) < words_buffer_size);
}

TEST_CASE("the attribute is offered only where it would force the wave") {
  const Usage usage{.vgprs = Vgprs{130}, .workgroup = exactly(Threads{256})};
  const Advice forcing = *advise(gfx942, Launch{usage, true}).find(AdviceCode::force_waves);
  CHECK((forcing.waves == Waves{4} && forcing.saving->total_vgprs == TotalVgprs{2}));
  CHECK(!advise(gfx942, Launch{{.vgprs = Vgprs{130}, .lds = Bytes{20000}, .workgroup = usage.workgroup}, true})
             .find(AdviceCode::force_waves));
  // 1024 threads need 4 waves, so the compiler would drop a request for 3.
  CHECK(!advise(gfx942, Launch{{.vgprs = Vgprs{200}}, true}).find(AdviceCode::force_waves));
}
