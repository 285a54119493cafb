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

TEST_CASE("tune runs no shell, and moves what a job writes on the side") {
  const Scratch dir;
  tuned(dir, "-- $DATA/fake-compiler '-DTEXT=a b' '$(touch x);' -dependency-file deps.d -ftime-trace=trace.json k.hip");
  const std::string log = support::read_file(dir / "log");
  require_text(log, "-DTEXT=a b $(touch x); -dependency-file /");
  for (const char* moved : {"deps.d", "trace.json"}) CHECK(log.find(moved) == log.npos);
  CHECK(dir.succeed("ls") == "log\n");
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

TEST_CASE("tune tries each value of a macro, and says if one changes nothing") {
  const Scratch dir;
  const json kernel = tuned(dir, "--name wide --define TILE=2,3 -- $DATA/fake-compiler k.hip")["kernels"][0];
  CHECK(variant_with(kernel, {"-DTILE=2"})["resident_waves"] == 16);
  CHECK(variant_with(kernel, {"-DTILE=3"})["error"] == "no such tile");
  require_text(dir.run("regbudget tune --define TILE=1 -- $DATA/fake-compiler k.hip").err,
               "-DTILE=1 changes no figure");
}

TEST_CASE("a kernel that LDS limits costs no build but the first") {
  const Scratch dir;
  CHECK(tuned(dir, "--name wide --dynamic-lds 32K -- $DATA/fake-compiler k.hip")["builds"] == 1);
  dir.write("regbudget.toml", "[[kernel]]\nname = 'wide'\ndynamic_lds = '32K'\n");
  const support::Outcome outcome = dir.run("regbudget tune --name wide -- $DATA/fake-compiler k.hip");
  require_text(outcome.out, "1 build.");
  require_text(outcome.out, "no spill to end and no wave to gain for free in wide on gfx942.");
  require_text(outcome.err, "regbudget.toml");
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
    CHECK(support::read_file(dir / "log").starts_with("-DN=\"x\" -c ../src/a b.hip -S"));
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
  dir.refuse("regbudget tune --workgroup 512 --output recipe -- $DATA/fake-compiler k.hip",
             "cannot launch with 512 threads");
  dir.refuse("regbudget tune -- true k.hip", "neither clang nor a wrapper");
  dir.refuse("touch k.hip; regbudget tune --output k.hip -- $DATA/fake-compiler k.hip", "k.hip");
  dir.refuse("regbudget tune --output absent/recipe -- $DATA/fake-compiler k.hip", "does not exist");
  dir.refuse("regbudget tune --run true --repeat 1 -- $DATA/fake-compiler k.hip", "at least 2");
  dir.refuse("regbudget tune --define TILE -- $DATA/fake-compiler k.hip", "NAME=A,B");
  dir.refuse("regbudget tune --define A=$(seq -s, 20) --define B=$(seq -s, 20) -- cc k.hip", "more than 256");
  dir.refuse("regbudget tune --name absent -- $DATA/fake-compiler k.hip", "no kernel has 'absent'");
}

TEST_CASE("the user's script decides, if a variant beats the original by more than the spread") {
  const Scratch dir;
  // The original takes 10, 12 and 11, and the flag $WITH.
  const auto timed = [&](const std::string& with) {
    dir.write("bench", R"(echo "$1:$REGBUDGET_FLAGS" >>runs
      echo building; case $REGBUDGET_FLAGS in *lsr*) )" +
                           with + R"( ;; *) echo 10 12 11 | cut -d' ' -f$(grep -c ':$' runs) ;; esac; echo)");
    dir.write("runs", "");
    return tuned(
        dir,
        "--name wide --timeout 1 --output recipe --run \"sh bench 'a b'\" -- $DATA/fake-compiler k.hip")["kernels"][0];
  };
  const json faster = timed("echo 8.5");
  support::require_contains(faster["variants"][0], R"({"measured": 11, "spread": 2})"_json);
  support::require_contains(best_of(faster), R"({"measured": 8.5, "flags": ["-mllvm", "-disable-lsr"]})"_json);
  CHECK(dir.succeed("head -3 runs") == "a b:\na b:-Xarch_gfx942 -mllvm=-disable-lsr\na b:\n");
  require_text(support::read_file(dir / "recipe"), "disable-lsr");

  CHECK(timed("echo 9.5")["best"] == 0);
  CHECK(support::read_file(dir / "recipe").find("disable-lsr") == std::string::npos);
  for (const auto& [with, why] : {std::pair{"echo 1; echo wrong sum >&2; exit 1", "fails: wrong sum"},
                                  {"sleep 60", "was stopped"},
                                  {"echo done", "no time"}}) {
    const json kernel = timed(with);
    CHECK(kernel["best"] == 0);
    const json variant = variant_with(kernel, {"-mllvm", "-disable-lsr"});
    CHECK(variant["measured"].is_null());
    require_text(variant["run_error"].get<std::string>(), why);
  }
}

TEST_CASE("a script that prints no time is timed, and one that fails on the original ends the run") {
  const Scratch dir;
  require_text(dir.run("regbudget tune --run true -- $DATA/fake-compiler k.hip").err, "include the build");
  dir.refuse("regbudget tune --run false --output recipe -- $DATA/fake-compiler k.hip", "with no flag added");
  CHECK(dir.succeed("ls").empty());
}

TEST_CASE("an interrupted script leaves no file and no process") {
  const Scratch dir;
  dir.write("bench", "touch $TMPDIR/half-written; sleep 600 & echo $! >sleeper; wait");
  const support::Outcome outcome = dir.run(R"(mkdir tmp
    TMPDIR=$PWD/tmp sh -c '(until [ -s sleeper ]; do sleep 0.05; done; kill -INT $$) &
      exec env --default-signal=INT regbudget tune --run "sh bench" -- $DATA/fake-compiler k.hip'
    echo $?; ls tmp
    for i in $(seq 100); do grep -qs '^State:.[RS]' /proc/$(cat sleeper)/status || exit 0; sleep 0.1; done; exit 1)");
  CHECK(outcome.out == "130\n");
  CHECK(outcome.status == 0);
}
