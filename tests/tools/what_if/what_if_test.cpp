// targets, limits, occupancy and budget, as a person types them.
#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

TEST_CASE("occupancy gives the answer, the limiter and the remedy, in that order") {
  CHECK(Scratch{}
            .succeed("regbudget occupancy gfx942 --vgprs 130 --workgroup 256")
            .starts_with("3 waves per SIMD, of 8, on gfx942 (wave64)\nLimited by VGPRs.\nFor 4 waves, use at most 128 "
                         "VGPRs (2 fewer).\n"));
}

TEST_CASE("occupancy leads with what is resident, and the compiler's figure comes second") {
  const Scratch dir;
  // The LDS holds one workgroup, which is one wave on each SIMD. The compiler sees only that 512 / 64 is 8.
  const std::string line = "regbudget occupancy gfx942 --vgprs 64 --workgroup 256 --dynamic-lds 64K";
  CHECK(dir.succeed(line).starts_with(
      "1 wave per SIMD, of 8, on gfx942 (wave64); the compiler prints 8\nLimited by LDS.\n"));
  const std::string chart = dir.succeed(line + " --svg - 2>/dev/null");
  require_text(chart, ">1 wave per SIMD on gfx942 (wave64), limited by LDS; the compiler prints 8<");
  require_text(chart, ">448 unused<");
}

TEST_CASE("the text explains what a reader would not expect") {
  const Scratch dir;
  for (const auto& [arguments, words] : std::initializer_list<std::pair<const char*, const char*>>{
           {"occupancy gfx90a --vgprs 72 --workgroup 1024", "only whole workgroups"},
           {"occupancy gfx942 --dynamic-lds 32K --workgroup 64", "cannot see dynamic LDS"},
           {"occupancy gfx942 --sgprs 92 --rules llvm22 --workgroup 64", "trap handler"},
           {"occupancy gfx1100 --lds 12800 --workgroup 128", "steps of 1024"},
           {"occupancy gfx942 --vgprs 600", "cannot launch"},
           {"occupancy gfx942 --vgprs 130", " 512           1      8"},
           {"occupancy gfx942 --vgprs 130 --waves-per-eu 4", "misses the target"},
           {"budget gfx942", "__launch_bounds__(256) would give 512 VGPRs"},
           {"budget gfx942 --waves-per-eu 1", "Ignored amdgpu-waves-per-eu"},
           {"limits gfx942", "3    168    102"},
           {"targets", "MI300A MI300X MI325X"},
           {"--help", "Examples:"},
           {"--version", "regbudget 1."}}) {
    require_text(dir.succeed(std::string{"regbudget "} + arguments), words);
  }
}

TEST_CASE("the JSON has each piece of advice that the text prints") {
  const Scratch dir;
  for (const std::string arguments :
       {"occupancy gfx942 --vgprs 600", "occupancy gfx942 --vgprs 10 --waves-per-eu 1,2",
        "occupancy gfx90a --vgprs 72 --workgroup 1024", "budget gfx942 --waves-per-eu 1", "peak $DATA/mir/loop.mir"}) {
    const json document = json::parse(dir.succeed("regbudget " + arguments + " --json"));
    const json advice = document.value("functions", json::array({document}))[0]["advice"];
    REQUIRE(!advice.empty());
    for (const json& item : advice)
      require_text(dir.succeed("regbudget " + arguments), item["message"].get<std::string>());
  }
  require_contains(json::parse(dir.succeed("regbudget occupancy gfx942 --total-vgprs 520 --json")),
                   R"({"can_launch": false, "advice": [{"code": "cannot_launch", "resources": ["vgprs"]},
                       {"code": "to_launch", "total_vgprs": 512, "fewer_vgprs": 8}]})"_json);
}

TEST_CASE("every way to type a value gives the same answer") {
  const Scratch dir;
  const std::string plain = dir.succeed("regbudget occupancy gfx942 --lds 16384 --workgroup 64:256 --json");
  require_contains(json::parse(plain), {{"format", 1}, {"resident", {{"workgroups", 4}}}});
  CHECK(dir.succeed("regbudget occupancy 90402 --lds 16K --wg-size 64,256 --json") == plain);
  CHECK(dir.succeed("regbudget occupancy gfx942 --lds 16,384 --workgroup 0x40:256 --json") == plain);
  CHECK(dir.succeed("regbudget occupancy GFX942 --lds=16KiB --wg-size '64, 256' --json") == plain);
}

TEST_CASE("bad arguments get one line that names the cause") {
  const Scratch dir;
  dir.refuse("regbudget occupancy gxf942", "did you mean gfx942?");
  dir.refuse("regbudget occupancy gfx951", "did you mean gfx950?");
  dir.refuse("regbudget occupancy 'Radeon RX 7900'", "did you mean RX 7900 XT?");
  for (const std::string name : {"'AMD Radeon RX 5700 XT'", "H100", "sm_90", "'AMD Radeon Graphics'"})
    dir.refuse("regbudget occupancy " + name, "' ('regbudget targets' lists them)");
  dir.refuse("regbudget limits gfx942 --waves 11", "(got 11)");
  dir.refuse("regbudget occupancy gfx942 --workgroup 2048", "(got 2048)");
  dir.refuse("regbudget occupancy MI300X --grid 0", "at least 1 workgroup");
  dir.refuse("regbudget occupancy gfx1100 --compute-units 1", "WGP of 2 CUs");
  dir.refuse("regbudget occupancy mi300", "did you mean MI300");
  dir.refuse("regbudget occupancy gfx942 --vgprs -1", "--vgprs: '-1' is negative");
  dir.refuse("regbudget occupancy gfx942 --vgprs 1.5", "not a whole number");
  dir.refuse("regbudget occupancy gfx942 --vgprs 99999999999", "too large");
  dir.refuse("regbudget occupancy gfx942 --lds 4194304K", "too large");
  dir.refuse("regbudget occupancy gfx942 --workgroup 0", "1 <= min");
  dir.refuse("regbudget occupancy gfx900 --agprs 4", "no AGPRs");
  dir.refuse("regbudget occupancy gfx942 --wave-size 32", "does not run wave32");
  dir.refuse("regbudget budget gfx942 --waves-per-eu 2,x", "--waves-per-eu");
  dir.refuse("regbudget occupancy", "GPU is required");
  dir.refuse("regbudget", "name a command");
  dir.refuse("regbudget targets >/dev/full", "No space left");
}

TEST_CASE("a card and a grid give the rounds") {
  const Scratch dir;
  // 136 VGPRs leave 3 workgroups of 4 waves on each of 304 CUs.
  const std::string line = "regbudget occupancy 'AMD Instinct MI300X' --vgprs 130 --workgroup 256 --grid 1000";
  require_contains(json::parse(dir.succeed(line + " --json")),
                   {{"percent", 37.5}, {"device", {{"workgroups", 912}, {"rounds", 2}, {"last_round", 88}}}});
  require_text(dir.succeed(line),
               "A device of 304 CUs holds 912 workgroups. The grid takes 2 rounds, with 88 in the last.");
  CHECK(json::parse(dir.succeed(line + " --compute-units 38 --json"))["device"]["workgroups"] == 114);
  require_text(dir.succeed("regbudget occupancy gfx942 --workgroup 256 --grid 1000"), "rounds of the grid are unknown");
  require_contains(json::parse(dir.succeed("regbudget query", R"({"op": "target", "target": "Radeon RX 9070 XT"})")),
                   {{"name", "gfx1201"}, {"card", {{"name", "RX 9070 XT"}, {"compute_units", 64}}}});
  require_contains(json::parse(dir.succeed("regbudget query", R"({"op": "target", "target": 90010})")),
                   {{"name", "gfx90a"}, {"card", nullptr}});
}
