// With a script in the compiler's place. The conformance tests use the real ones.
#include "support/json.hpp"
#include "support/shell.hpp"

namespace {

using nlohmann::json;
using support::require_text;
using support::Scratch;

json tuned(const Scratch& dir, const std::string& arguments, const std::string& environment = "") {
  return json::parse(dir.succeed(environment + " LOG=$PWD/log regbudget tune --json " + arguments));
}

json variant_with(const json& kernel, const json& flags) {
  INFO(flags.dump() << " in " << kernel.dump());
  const auto found = std::ranges::find_if(kernel["variants"], [&](const json& variant) {
    return variant["flags"] == flags && variant["attributes"].empty();
  });
  REQUIRE(found != kernel["variants"].end());
  return *found;
}

json best_of(const json& kernel) { return kernel["variants"][kernel["best"].get<std::size_t>()]; }

}  // namespace

TEST_CASE("tune finds the flag that gains a wave, in at most 24 builds") {
  const Scratch dir;
  const json report = tuned(dir, "--name wide -- $DATA/fake-compiler -O3 k.hip");
  CHECK(report["builds"] == std::stoi(dir.succeed("wc -l <log")));
  CHECK(report["builds"] <= 24);
  const json& kernel = report["kernels"][0];
  // 512 / 136 and 512 / 128 waves on each of 4 SIMDs.
  CHECK(kernel["variants"][0]["resident_waves"] == 12);
  support::require_contains(best_of(kernel), R"({"resident_waves": 16, "flags": ["-mllvm", "-disable-lsr"]})"_json);
  CHECK(best_of(kernel)["attributes"].empty());

  const std::string text = dir.succeed("regbudget tune --name wide --svg chart.svg -- $DATA/fake-compiler k.hip");
  require_text(text, "In the command: -mllvm -disable-lsr\n");
  require_text(text, "They change the waves or spills of none of its 1 other kernel.");
  require_text(support::read_file(dir / "chart.svg"), "wide on gfx942");
  require_text(dir.succeed("regbudget tune --name capped -- $DATA/fake-compiler k.hip"),
               "Nothing that was tried beats");
}

TEST_CASE("tune drops all that would write a file of the user's") {
  const Scratch dir;
  dir.write("more", "-MF deps.d '-DTEXT=a b' -okept.o");
  tuned(dir,
        "-- $DATA/fake-compiler -c -MD -MT kept.o -o kept.o --save-temps -Wp,-MMD,deps.d @more '$(touch x);' k.hip");
  const std::string log = support::read_file(dir / "log");
  require_text(log, "-DTEXT=a b $(touch x); k.hip -S -o /");
  for (const char* dropped : {"kept.o", "deps.d", " -MD", "save-temps", "-c "}) CHECK(log.find(dropped) == log.npos);
  CHECK(dir.succeed("ls") == "log\nmore\n");
}

TEST_CASE("a variant that fails, crashes or hangs is one row") {
  const Scratch dir;
  const json kernel = tuned(dir, "--timeout 2 --name wide -- $DATA/fake-compiler k.hip", "TROUBLE=yes")["kernels"][0];
  const auto error_with = [&](const json& flags) { return variant_with(kernel, flags)["error"].get<std::string>(); };
  CHECK(error_with({"-fno-slp-vectorize"}) == "unknown argument: '-fno-slp-vectorize'");
  CHECK(error_with({"-mllvm", "-amdgpu-sched-strategy=iterative-minreg"}) == "the compiler crashed");
  require_text(error_with({"-mllvm", "-amdgpu-sched-strategy=iterative-maxocc"}), "stopped after 2 seconds");
  CHECK(best_of(kernel)["resident_waves"] == 16);
}

TEST_CASE("an interrupted tune leaves no file and no process") {
  const Scratch dir;
  // A shell's background job ignores SIGINT, so the signal comes from behind.
  const support::Outcome outcome = dir.run(R"(mkdir tmp
    TMPDIR=$PWD/tmp LOG=$PWD/log TROUBLE=yes sh -c '(until [ -s log.sleepers ]; do sleep 0.05; done; kill -INT $$) &
      exec env --default-signal=INT regbudget tune -- $DATA/fake-compiler k.hip'
    echo $?; ls tmp
    for i in $(seq 100); do grep -qs '^State:.[RS]' /proc/$(cat log.sleepers)/status || exit 0; sleep 0.1; done; exit 1)");
  CHECK(outcome.out == "130\n");
  CHECK(outcome.status == 0);
}

TEST_CASE("tune tries each value of a macro, and each GPU") {
  const Scratch dir;
  const json kernel = tuned(dir, "--name wide --define TILE=2,3 -- $DATA/fake-compiler k.hip")["kernels"][0];
  CHECK(variant_with(kernel, {"-DTILE=2"})["resident_waves"] == 16);
  CHECK(variant_with(kernel, {"-DTILE=3"})["error"] == "no such tile");

  dir.succeed("rm log");
  const std::string gpus = "--offload-arch=gfx90a,gfx908 --offload-arch=gfx942 --no-offload-arch=gfx908";
  CHECK(tuned(dir, "--name wide -- $DATA/fake-compiler k.hip " + gpus)["kernels"].size() == 2);
  CHECK(dir.succeed("grep -o 'arch=[^ ]*' log | sort -u") == "arch=gfx90a\narch=gfx942\n");
}

TEST_CASE("a kernel that LDS limits costs no build but the first") {
  CHECK(tuned(Scratch{}, "--name wide --dynamic-lds 32K -- $DATA/fake-compiler k.hip")["builds"] == 1);
}

TEST_CASE("tune finds the command in compile_commands.json") {
  const Scratch dir;
  dir.write("src/a b.hip", "");
  dir.write("src/other.hip", "");
  const std::string compiler = support::source_file("tests/data/fake-compiler");
  for (const json& entry : {json{{"command", "'" + compiler + R"(' -DN=\"x\" -c "../src/a b.hip")"}},
                            json{{"arguments", {compiler, "-DN=\"x\"", "-c", "../src/a b.hip"}}}}) {
    json whole{{"directory", dir / "build"}, {"file", "../src/a b.hip"}};
    whole.update(entry);
    dir.write("build/compile_commands.json", support::with_crlf_and_bom(json::array({whole}).dump(1)));
    dir.write("log", "");
    tuned(dir, "-p build 'src/a b.hip'");
    CHECK(support::read_file(dir / "log").starts_with("-DN=\"x\" ../src/a b.hip -S"));
  }
  dir.refuse("regbudget tune -p build src/other.hip", "no command for src/other.hip");
  dir.refuse("regbudget tune -p src src/other.hip", "compile_commands.json");
}

TEST_CASE("tune keeps code objects, and replaces no file") {
  const Scratch dir;
  dir.write("kept/variant-0.hsaco", "mine");
  const json kernel = tuned(dir, "--name wide --keep kept -- $DATA/fake-compiler k.hip")["kernels"][0];
  CHECK(support::read_file(dir / "kept/variant-0.hsaco") == "mine");
  require_text(support::read_file(dir / kernel["variants"][0]["kept"].get<std::string>()), "next_free_vgpr 136");
  require_text(support::read_file(dir / best_of(kernel)["kept"].get<std::string>()), "next_free_vgpr 128");
}

TEST_CASE("tune refuses what it cannot build") {
  const Scratch dir;
  const support::Outcome outcome = dir.run("regbudget tune -- $DATA/fake-compiler broken.hip");
  CHECK(outcome.status == 2);
  require_text(outcome.err, "k.hip:1:1: error: no such tile\n  1 | here\n");
  dir.refuse("regbudget tune", "give the command");
  dir.refuse("regbudget tune -- no-such-compiler k.hip", "no-such-compiler");
  dir.refuse("regbudget tune -- $DATA/fake-compiler -fgpu-rdc k.hip", "-fgpu-rdc");
  dir.refuse("regbudget tune -- $DATA/fake-compiler -x hip -", "must be a file");
  dir.refuse("regbudget tune --define TILE -- $DATA/fake-compiler k.hip", "NAME=A,B");
  dir.refuse("regbudget tune --define A=$(seq -s, 20) --define B=$(seq -s, 20) -- cc k.hip", "more than 256");
  dir.refuse("regbudget tune --name absent -- $DATA/fake-compiler k.hip", "no kernel has 'absent'");
  dir.refuse("echo @loop >loop; regbudget tune -- cc @loop", "response files");
}
