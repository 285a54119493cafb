// In kernels/small.s, `wide` has 3 waves and 4 KiB of LDS, and `capped` has 2 waves.
#include "support/json.hpp"
#include "support/shell.hpp"

namespace {

using nlohmann::json;
using support::require_text;
using support::Scratch;

constexpr std::string_view small_check = "regbudget check $DATA/kernels/small.s ";

int status_with(const Scratch& dir, const std::string& toml, const std::string& flags = "") {
  dir.write("regbudget.toml", toml);
  return dir.run(std::string{small_check} + flags).status;
}

}  // namespace

TEST_CASE("a later entry wins over an earlier one, and a flag over both") {
  const Scratch dir;
  const std::string common = "[check]\nmin_waves = 3\n";
  const std::string waived = common + "[[kernel]]\nname = 'cap*'\nmin_waves = 2\n";
  CHECK(status_with(dir, common) == 1);
  CHECK(status_with(dir, waived) == 0);
  CHECK(status_with(dir, waived + "[[kernel]]\nname = '*'\nmin_waves = 3\n") == 1);
  CHECK(status_with(dir, waived, "--min-waves 3") == 1);
  CHECK(status_with(dir, common, "--min-waves 2") == 0);
  CHECK(status_with(dir, common, "--no-spills --config /dev/null") == 0);
  dir.write("regbudget.toml", common + "dynamic_lds = '64K'");
  require_text(dir.run(small_check).out, "cannot launch with 256 threads, for its 69632 bytes of LDS");
  CHECK(status_with(dir, support::with_crlf_and_bom("[Check]\n\nMIN-WAVES = 3\n")) == 1);
}

TEST_CASE("each kernel gets its own launch in every command, from a folder below the file too") {
  const Scratch dir;
  dir.write("regbudget.toml", "[[kernel]]\nname = 'wide'\nworkgroup = 128\ndynamic_lds = '28K'\n");
  dir.succeed("mkdir below");
  const json kernels =
      json::parse(dir.succeed("cd below && regbudget inspect --json $DATA/kernels/small.s"))["kernels"];
  support::require_contains(kernels[0],
                            R"({"workgroup": 128, "dynamic_lds": 28672, "resident": {"workgroups": 2}})"_json);
  support::require_contains(kernels[1], R"({"workgroup_assumed": true, "dynamic_lds": null})"_json);
  for (const std::string command :
       {"inspect", "check --no-spills", "diff $DATA/kernels/small.s", "peak", "pressure", "spills"})
    require_text(dir.run("cd below && regbudget " + command + " $DATA/kernels/small.s").err, "from ../regbudget.toml");
  CHECK(
      dir.succeed("regbudget peak $DATA/kernels/small.s --function wide") ==
      dir.succeed(
          "regbudget peak $DATA/kernels/small.s --function wide --config /dev/null --workgroup 128 --dynamic-lds 28K"));
}

TEST_CASE("plan and assign take the launch of MIR from the project") {
  const Scratch dir;
  dir.write("k.mir",
            "---\nname: k\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    %0:vgpr_32 = IMPLICIT_DEF\n    S_ENDPGM 0, "
            "implicit %0\n...\n");
  const auto waves = [&] {
    return json::parse(dir.succeed("regbudget assign k.mir --target gfx942 --json"))["functions"][0]["waves"];
  };
  CHECK(waves() == 8);
  dir.write("regbudget.toml", "[[kernel]]\nname = 'k'\nworkgroup = 256\ndynamic_lds = '32K'\n");
  // Two workgroups fill the LDS, and each has one wave on each SIMD.
  CHECK(waves() == 2);
  require_text(dir.run("regbudget plan k.mir --target gfx942").err, "from regbudget.toml");
}

TEST_CASE("a pattern matches a kernel's symbol, or its C++ name with or without the rest") {
  const Scratch dir;
  const std::string symbol = "_ZN12_GLOBAL__N_13accILi32EEEvPf";
  dir.succeed("sed 's/wide/" + symbol + "/g' $DATA/kernels/small.s >k.s");
  for (const std::string name : {symbol.c_str(), "acc", "acc<32>", "a?c*", "*acc<*>(float*)", "ac"}) {
    dir.write("regbudget.toml", "[[kernel]]\nname = '" + name + "'\nmin_waves = 4\n");
    const support::Outcome outcome = dir.run("regbudget check k.s");
    INFO(name);
    CHECK(outcome.status == (name == "ac" ? 2 : 1));
    CHECK((outcome.err.find("regbudget.toml:2: '" + name + "' matches no kernel") != std::string::npos) ==
          (name == "ac"));
  }
}

TEST_CASE("a figure may grow by its tolerance, and the settings of a baseline change no verdict") {
  const Scratch dir;
  dir.write("regbudget.toml", "[[kernel]]\nname = 'wide'\ndynamic_lds = '60K'\n");
  dir.succeed("regbudget inspect --json $DATA/kernels/small.s >old.json");
  const auto status = [&](const std::string& edit) {
    return dir.run("sed '" + edit + "' $DATA/kernels/small.s >new.s; regbudget check new.s --baseline old.json").status;
  };
  dir.write("regbudget.toml", "[tolerance]\nsgpr_spills = 8\n");
  CHECK(status("s/sgpr_spill_count: 0/sgpr_spill_count: 8/") == 0);
  CHECK(status("s/sgpr_spill_count: 0/sgpr_spill_count: 9/") == 1);
  CHECK(status("s/vgpr_spill_count: 0/vgpr_spill_count: 1/") == 1);
  // At the 60 KiB under which the baseline was written, the lost wave would not show.
  CHECK(status("s/ 136$/ 200/") == 1);
}

TEST_CASE("a mistake in the project's file is an error with its line") {
  const Scratch dir;
  for (const auto& [toml, cause] : std::vector<std::pair<std::string, std::string>>{
           {"[check]\nmin_wave = 4", ":2: unknown key 'min_wave'"},
           {"[checks]", ":1: unknown key 'checks'"},
           {"run = 'rm x'", ":1: unknown key 'run'"},
           {"[check]\n\nmin_waves = -1", ":3: min_waves"},
           {"[check]\nmin_waves = 1.5", ":2: min_waves"},
           {"[check]\nno_spills = 'no'", ":2: no_spills: expected true or false"},
           {"[check]\nno_spills = true\nno-spills = false", "given twice"},
           {"[kernel]\nname = 'k'", ":1: begin each kernel's settings with [[kernel]]"},
           {"[[kernel]]\nworkgroup = 64", ":1: a kernel needs a name"},
           {"[[kernel]]\nname = 'k'\nworkgroup = 2048", ":3: workgroup"},
           {"[tolerance]\nwaves = 1", ":2: unknown key 'waves'"},
           {"\n[check", "regbudget.toml:2: "},
           {std::string(20'000, '.'), "dots"}}) {
    dir.write("regbudget.toml", toml);
    dir.refuse(std::string{small_check} + "--no-spills", cause);
  }
  dir.refuse(std::string{small_check} + "--config absent.toml", "absent.toml");
}
