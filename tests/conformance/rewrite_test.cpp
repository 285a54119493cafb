// The MIR that plan and pad write, given to llc 22.
#include "corpus.hpp"
#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using support::Scratch;

namespace {

void check_plan(const std::string& build, const std::string& file, const std::string& flags) {
  INFO(file << " " << flags);
  const Scratch dir;
  const json plans =
      json::parse(dir.succeed("regbudget plan --json --output out.mir " + flags + " " + file))["functions"];
  std::map<std::string, std::pair<int, int>> peaks;
  for (const auto& [name, pressures] : corpus::print_rp(build, dir / "out.mir")) {
    for (const corpus::Pressure& at : pressures) {
      if (at) peaks[name] = {std::max(peaks[name].first, at->first), std::max(peaks[name].second, at->second)};
    }
  }
  for (const json& plan : plans) {
    INFO(plan["name"]);
    const json& after = plan["after"];
    REQUIRE(peaks[plan["name"]] == std::pair<int, int>{after["sgprs"], std::max(after["vgprs"], after["agprs"])});
  }
}

}  // namespace

TEST_CASE("planned MIR passes the verifier and has the predicted peak") {
  for (const std::string& build : corpus::builds()) {
    for (const char* flags : {"", "--waves 8"}) check_plan(build, build + ".mir", flags);
  }
}

TEST_CASE("so does MIR in SSA form") {
  const Scratch dir;
  const std::string build = *corpus::builds("gemm-gfx942").begin();
  dir.succeed("llc-22 -O3 -mcpu=gfx942 -stop-before=phi-node-elimination " + build + ".ll -o k.mir");
  check_plan(build, dir / "k.mir", "--waves 8");
}

TEST_CASE("the waves of a plan arrive") {
  const Scratch dir;
  const std::string build = *corpus::builds("stencil-gfx942").begin();
  const auto finished = [&](const std::string& file) {
    dir.succeed(corpus::llc(build, file, "-start-before=machine-scheduler -o k.s"));
    return json::parse(dir.succeed("regbudget inspect --json k.s"))["kernels"][0];
  };
  CHECK(finished(build + ".mir")["waves"][1] < 3);
  CHECK(json::parse(dir.succeed("regbudget plan --json --waves 3 --output out.mir " + build +
                                ".mir"))["functions"][0]["reached"] == true);
  const json kernel = finished("out.mir");
  CHECK(kernel["waves"][1] == 3);
  CHECK(kernel["scratch"] == 0);
}

TEST_CASE("padded MIR has the instructions that llc gives it") {
  const Scratch dir;
  for (const std::string& build : corpus::builds("features")) {
    INFO(build);
    // The padding exceeds every hazard of these kernels, so they count as free of them.
    dir.succeed("llc-22 -O3 -mcpu=" + corpus::gpu_of(build) + " -stop-before=post-RA-hazard-rec " + build +
                ".ll -o k.mir");
    dir.succeed("regbudget pad k.mir --wait-states 130 --output ours.mir");
    const std::string instructions =
        " -o - | sed -n '/^body:/,/^[.][.][.]/p' | grep -E 'S_NOP|S_ENDPGM|S_BRANCH|BUNDLE|DBG_VALUE' >";
    dir.succeed(corpus::llc(build, "ours.mir", "-run-pass=none") + instructions + "ours");
    dir.succeed(
        corpus::llc(build, corpus::readable(dir, "k.mir"), "-run-pass=post-RA-hazard-rec -amdgpu-snop-padding=130") +
        instructions + "llvm");
    CHECK(dir.succeed("diff ours llvm | head").empty());
  }
}
