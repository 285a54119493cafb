// Pressure and peaks against llc 22, on kernels compiled on the spot.
#include "corpus.hpp"
#include "support/json.hpp"
#include "support/shell.hpp"
#include "support/text.hpp"

using nlohmann::json;
using namespace regbudget::tool;
using support::Scratch;

namespace {

json functions_of(const std::string& line) { return json::parse(Scratch{}.succeed(line + " --json"))["functions"]; }

void compare_with_print_rp(const std::string& build, const std::string& file) {
  INFO(file);
  const Scratch dir;
  auto want = corpus::print_rp(build, corpus::readable(dir, file));
  for (const json& function : functions_of("regbudget pressure " + file)) {
    const auto& expected = want[function["name"]];
    REQUIRE(function["instructions"].size() == expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const json& at = function["instructions"][i];
      const std::pair<int, int> got{at["sgprs"],
                                    std::max(at["vgprs"].get<int>() + at["avgprs"].get<int>(), at["agprs"].get<int>())};
      if (expected[i] && got != expected[i])
        FAIL(at << " but LLVM has " << expected[i]->first << " " << expected[i]->second);
    }
  }
}

// llc crashes on a function that has no virtual register of a kind, and then starts again with the next function.
std::string dump_of(const std::string& build) {
  const std::string llc = corpus::llc(build, "in.mir",
                                      "-run-pass=machine-scheduler -opt-bisect=$first-9999 -o /dev/null "
                                      "-amdgpu-print-max-reg-pressure-regusage-before-scheduler 2>dump");
  const Scratch dir;
  return corpus::remembered(corpus::readable(dir, build + ".mir"), "first=1; while :; do " + llc + R"(; status=$?
    grep -E '^([*]+ Register|Max pressure|Live registers)' dump
    reached=$(grep -c ^BISECT: dump)
    [ $status != 0 ] && [ $reached -ge $first ] || exit $status
    first=$((reached + 1)); done)");
}

}  // namespace

TEST_CASE("every instruction has print-rp's pressure") {
  for (const std::string& build : corpus::builds()) compare_with_print_rp(build, build + ".mir");
}

TEST_CASE("so does MIR in SSA form, after the scheduler, and with 16-bit registers") {
  const Scratch dir;
  for (const std::string& build : corpus::builds("features")) {
    for (const char* stop : {"-stop-before=phi-node-elimination", "-stop-after=machine-scheduler"}) {
      const bool true16 = corpus::gpu_of(build) == "gfx1100";
      dir.succeed("llc-22 -O3 -mcpu=" + corpus::gpu_of(build) + " " + stop + " " + build + ".ll -o k.mir");
      if (true16) support::require_text(support::read_file(dir / "k.mir"), "vgpr_16");
      compare_with_print_rp(build, dir / "k.mir");
    }
  }
}

TEST_CASE("every peak has the count, place and split of LLVM's dump") {
  for (const std::string& build : corpus::builds()) {
    INFO(build);
    const std::string mir = support::read_file(build + ".mir");
    std::vector<std::string_view> lines;
    for (std::string_view rest = mir; !rest.empty();) lines.push_back(take_line(rest));
    std::map<std::string, json> ours;
    for (const json& function : functions_of("regbudget peak --kind vgpr,sgpr " + build + ".mir")) {
      ours["(VGPRs) for " + function["name"].get<std::string>()] = function["peaks"][0];
      ours["(SGPRs) for " + function["name"].get<std::string>()] = function["peaks"][1];
    }
    const std::string dump = dump_of(build);
    for (std::string_view rest = dump; !rest.empty();) {
      const std::string_view title = after(take_line(rest), "info ");
      const std::string_view place = take_line(rest);
      INFO(title << "\n" << place);
      const auto compared = ours.extract(std::string{title.substr(0, title.size() - 4)});
      REQUIRE(!compared.empty());
      const json& peak = compared.mapped();
      REQUIRE(peak["count"] == *leading_number(after(place, " is ")));
      REQUIRE(peak["single_def"] == *leading_number(after(take_line(rest), "(")));
      REQUIRE(peak["multi_def"] == *leading_number(after(take_line(rest), "(")));
      // llc numbers the blocks afresh, in the file's order.
      std::uint32_t blocks = 0;
      for (std::size_t line = peak["line"]; !lines[line].starts_with("body:"); --line)
        blocks += lines[line - 1].starts_with("  bb.") ? 1U : 0U;
      REQUIRE(blocks - 1 == *leading_number(after(place, "%bb.")));
      // It renumbers the registers too, so the opcode must do for the instruction.
      const auto opcode = [](std::string_view text) {
        return before_any(text.substr(text.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ")), " ;");
      };
      REQUIRE(opcode(after(place, ": ")) == opcode(lines[peak["line"].get<std::size_t>() - 1]));
    }
    // Only an empty peak has no dump.
    for (const auto& [title, peak] : ours) {
      INFO(title);
      REQUIRE(peak["count"] == 0);
    }
  }
}
