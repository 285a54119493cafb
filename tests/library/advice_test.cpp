// Verdicts and advice as values. The figures are worked by hand from docs/model.md.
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

TEST_CASE("the next wave comes with what must go, and leaves dynamic LDS out") {
  // 4 waves of 256 threads are 4 workgroups, of 16384 bytes each.
  const Launch launch = sized({.vgprs = Vgprs{130}, .lds = Bytes{20000}, .dynamic_lds = Bytes{2000}}, 256);
  const AdviceList list = advise(gfx942, launch);
  CHECK(words(gfx942, *list.find(AdviceCode::next_wave)) ==
        "For 4 waves, use at most 128 VGPRs (2 fewer) and 16384 bytes of LDS (3616 fewer).");
  // 22000 bytes allow 2 workgroups, and 21504 allow 3.
  CHECK(list.find(AdviceCode::next_workgroup)->saving == Saving{.lds = Bytes{496}});
  CHECK(list.find(AdviceCode::dynamic_lds_unseen)->waves == Waves{8});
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
