#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

namespace {

// Checks small.s, with `from` replaced by `to`, against the stored baseline.
Outcome against_baseline(std::string_view from, std::string_view to) {
  return Scratch{}.run("regbudget check - --json --baseline $DATA/baseline-format1.json",
                       replaced(read_file(source_file("tests/data/kernels/small.s")), from, to));
}

}  // namespace

TEST_CASE("the fixed rules pass and fail") {
  const Scratch dir;
  CHECK(dir.succeed("regbudget check $DATA/kernels/host.o --min-waves 2 --no-spills") ==
        "0 violations in 8 kernels.\n");
  const Outcome low = dir.run("regbudget check $DATA/kernels/small.hsaco --min-waves 3");
  CHECK(low.status == 1);
  CHECK(low.out == "FAIL capped on gfx942: 2 waves, below 3\n1 violation in 2 kernels.\n");
  CHECK(dir.run("regbudget check $DATA/kernels/small.hsaco --min-waves 2 --dynamic-lds 40K").status == 1);
  CHECK(
      dir.run("sed 's/sgpr_spill_count: 0/sgpr_spill_count: 1/' $DATA/kernels/small.s | regbudget check - --no-spills")
          .status == 1);
}

TEST_CASE("a minimum counts resident waves, which remarks alone cannot show") {
  const Scratch dir;
  // 21845 bytes round up to 22016, of which two fit. LLVM 22 prints 3 waves.
  const Outcome rounded =
      dir.run("sed 's/4096/21845/' $DATA/kernels/small.s | regbudget check - --name wide --min-waves 3");
  CHECK(rounded.out.starts_with("FAIL wide on gfx942: 2 resident waves of the 3 printed, below 3\n"));
  CHECK(dir.run("regbudget check $DATA/kernels/small.log --min-waves 2").status == 2);
  CHECK(dir.run("regbudget check $DATA/kernels/small.log --min-waves 2 --target gfx942").status == 0);
}

TEST_CASE("a baseline of format 1 fails on what got worse, and on nothing else") {
  CHECK(against_baseline("136", "168").status == 0);
  for (const auto& [from, to, figure] : std::initializer_list<std::array<const char*, 3>>{
           {"136", "176", "waves"},
           {"vgpr_spill_count: 0", "vgpr_spill_count: 2", "vgpr_spills"},
           {".private_segment_fixed_size: 0", ".private_segment_fixed_size: 8", "scratch"},
           {"max_flat_workgroup_size: 256", "max_flat_workgroup_size: 512", "resident_waves"}}) {
    const Outcome outcome = against_baseline(from, to);
    CHECK(outcome.status == 1);
    require_contains(json::parse(outcome.out)["violations"][0], {{"rule", "baseline"}, {"figure", figure}});
  }
}

TEST_CASE("added and removed kernels are reported, not failed") {
  const Outcome outcome = against_baseline("capped", "renamed");
  CHECK(outcome.status == 0);
  CHECK(json::parse(outcome.out)["added"][0]["name"] == "renamed");
  CHECK(json::parse(outcome.out)["removed"][0]["name"] == "capped");
  require_text(against_baseline("gfx942", "gfx950").err, "none was compared");
}

TEST_CASE("what cannot be checked never passes") {
  const Scratch dir;
  dir.refuse("regbudget check $DATA/kernels/small.s", "give a rule");
  dir.refuse("regbudget check $DATA/kernels/small.log --target gfx942 --dynamic-lds 60K --min-waves 2",
             "give --workgroup");
  dir.refuse("regbudget check $DATA/kernels/small.log --target gfx900 --min-waves 2", "cannot be for gfx900");
  dir.refuse("mkdir empty; regbudget check empty --no-spills", "no GPU code");
  dir.refuse("regbudget check $DATA/kernels/small.s --name nope --no-spills", "matches the filters");
  dir.refuse("sed s/gfx942/gfx999/ $DATA/kernels/small.s | regbudget check - --min-waves 1", "no figure for the waves");
  dir.refuse("grep -v spill_count $DATA/kernels/small.s | regbudget check - --no-spills", "no figure for the spilled");
  dir.refuse("regbudget check $DATA/kernels/small.s --baseline -", "format 1, not 2", R"({"format": 2})");
  dir.refuse("regbudget check $DATA/kernels/small.s --baseline -", "lists no kernels",
             R"({"format": 1, "kernels": []})");
}

TEST_CASE("a baseline saved on Windows opens") {
  const std::string saved = as_utf16(read_file(source_file("tests/data/baseline-format1.json")));
  CHECK(Scratch{}.succeed("regbudget check $DATA/kernels/small.hsaco --baseline -", saved) ==
        "0 violations in 2 kernels.\n");
}
