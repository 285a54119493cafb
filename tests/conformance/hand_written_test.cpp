// Text that only an assembler can read. Each fixture's first line works out its peak.
#include <fmt/format.h>

#include <set>
#include <sstream>

#include "formats/isa/code.hpp"
#include "support/reports.hpp"
#include "support/test.hpp"

using nlohmann::json;
using namespace support;

namespace {

std::string fixture_text(const std::string& name) {
  return read_file(source_file("tests/data/finished/" + name + ".s"));
}

}  // namespace

TEST_CASE("a hand-written kernel has the same peak and loops as text and as an object") {
  const auto [name, gpu, peak] = GENERATE(
      table<std::string, std::string, int>({{"macros", "gfx900", 17}, {"far", "gfx900", 6}, {"upper", "gfx1250", 3}}));
  const Scratch dir;
  dir.write("k.s", fixture_text(name));
  dir.write("windows.s", with_crlf_and_bom(fixture_text(name)));
  dir.succeed("llvm-mc-22 -triple=amdgcn-amd-amdhsa -filetype=obj k.s -o k.o -mcpu=" + gpu);
  dir.succeed("ld.lld-22 -shared k.o -o k.hsaco");
  for (const std::string form : {"k.s", "windows.s", "k.o", "k.hsaco"}) {
    INFO(name << " as " << form);
    const json function = reports_by_name(dir, "peak " + form)[name];
    require_contains(function, {{"approximate", false}, {"demand", {{"total_vgprs", peak}}}});
    CHECK(function["hot_loop"].is_null() == (name != "far"));
  }
}

TEST_CASE("a report keeps the lines of the user's own file, also for what it includes") {
  const Scratch dir;
  const std::string text = fixture_text("macros");
  const std::size_t start = text.find(".macro");
  const std::string macro = text.substr(start, text.find(".text") - start);
  dir.write("k.s", text);
  dir.write("sub/copy.inc", macro);
  dir.write("sub/k.s", replaced(text, macro, ".include \"copy.inc\"\n"));
  // The line of ".copy 4". The macro and the blank line after it took five lines, and .include takes one.
  CHECK(reports_by_name(dir, "peak k.s")["macros"]["peaks"][0]["line"] == 24);
  CHECK(reports_by_name(dir, "peak sub/k.s")["macros"]["peaks"][0]["line"] == 20);
  CHECK(json::parse(dir.succeed("regbudget inspect sub/k.s --json"))["kernels"][0]["total_vgprs"] == 20);
}

TEST_CASE("what the assembler refuses is named with its line") {
  const Scratch dir;
  dir.write("k.s", replaced(fixture_text("macros"), ".copy 4", ".frobnicate 4"));
  dir.refuse("regbudget peak k.s", "k.s:24: llvm-mc");
}

TEST_CASE("an interrupted run leaves no file, and a compiler's assembly starts no program") {
  const Scratch dir;
  dir.write("bin/llvm-mc", "#!/bin/sh\necho started >>started\nkill -INT $PPID\n");
  dir.write("bin/llvm-objdump", read_file(dir / "bin/llvm-mc"));
  dir.succeed("chmod +x bin/* && mkdir temporary");
  const std::string peak = "PATH=$PWD/bin:$PATH TMPDIR=$PWD/temporary regbudget peak ";
  dir.succeed(peak + REGBUDGET_CORPUS_DIR "/rocprim-gfx90a.s");
  CHECK_FALSE(std::filesystem::exists(dir / "started"));
  for (const char* input : {"$DATA/finished/macros.s", "$DATA/kernels/small.hsaco"}) {
    CHECK(dir.run(peak + input).status != 0);
    CHECK(std::filesystem::remove(dir / "started"));
    CHECK(std::filesystem::is_empty(dir / "temporary"));
  }
}

TEST_CASE("a source line is quoted only from the file that was compiled") {
  const auto form = GENERATE(as<std::string>{}, "-S", "-c", "-S -mllvm -stop-after=machine-scheduler");
  const Scratch dir;
  const std::string source = read_file(source_file("tests/kernels/attention.hip"));
  dir.write("café/a.hip", source);
  dir.succeed(
      "mkdir out && clang-22 -x hip --cuda-device-only --no-gpu-bundle-output -O3 -g -w -nogpulib -nogpuinc "
      "--offload-arch=gfx942 café/a.hip -o out/a " +
      form);
  const auto quoted = [&] {
    return reports_by_name(dir, "peak out/a").front()["peaks"][0]["groups"][0]["source_lines"].back()["text"];
  };
  REQUIRE(quoted().is_string());
  require_text(source, quoted().get<std::string>());
  dir.write("café/a.hip", "// edited\n" + source);
  CHECK(quoted().is_null());
}

TEST_CASE("a descriptor in an included macro is read, with the symbols of --defsym, also from an archive") {
  const Scratch dir;
  dir.write("src/frame.inc", R"(.macro KERNEL name, vgprs
.type \name,@function
\name:
  v_mov_b32 v[\vgprs-1], 0
  s_endpgm
.rodata
.amdhsa_kernel \name
  .amdhsa_next_free_vgpr \vgprs
  .amdhsa_next_free_sgpr 16
  .amdhsa_reserve_xnack_mask 0
.end_amdhsa_kernel
.endm
)");
  dir.write("src/k.s", ".include \"frame.inc\"\nKERNEL k, 2*TILE\n");
  dir.succeed("tar czf src.tgz src");
  const std::string flags = " --target gfx900:xnack- --defsym TILE=13";
  for (const char* path : {"src/k.s", "src", "src.tgz", "- -I src <src/k.s"}) {
    const std::string input = path + flags;
    INFO(input);
    CHECK(json::parse(dir.succeed("regbudget inspect --json " + input))["kernels"][0]["total_vgprs"] == 26);
    CHECK(reports_by_name(dir, "peak " + input)["k"]["demand"]["total_vgprs"] == 1);
  }
  dir.refuse("regbudget inspect src/k.s --target gfx900 --defsym TILE=13", "--target gfx900:xnack-");
  dir.refuse("cd src && regbudget inspect - --target gfx900", "no file 'frame.inc'",
             ".include \"frame.inc\"\ns_endpgm\n");
}

TEST_CASE("after a branch, the VGPRs of each instruction are those that LLVM prints for it before the branch") {
  using namespace regbudget::tool;
  // The four fields get 0, 1, 2 and 3.
  std::string text;
  std::istringstream samples{read_file(REGBUDGET_CORPUS_DIR "/isa/gfx1250.tsv")};
  const Scratch dir;
  for (std::string line; std::getline(samples, line);) {
    const std::string code = line.substr(0, line.find('\t'));
    if (!code.starts_with("s_")) text += fmt::format("s_set_vgpr_msb 0xe4\n{0}\ns_cbranch_scc0 0\n{0}\n", code);
  }
  dir.write("all.s", text);
  // The assembler refuses some of what the disassembler prints.
  const std::string assemble = "llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx1250 ";
  dir.succeed(assemble +
              "all.s 2>&1 >/dev/null | awk -F: 'NR == FNR { if (/error/) bad[int(($2 - 1) / 4)]; next } "
              "!(int((FNR - 1) / 4) in bad)' - all.s | " +
              assemble + "-filetype=obj -o k.o");
  const std::string dump = dir.succeed("llvm-objdump-22 -d k.o");
  const isa::Document document = isa::split_functions(dump);
  isa::Code code = isa::read_code(document.functions.at(0), document, {});
  std::set<std::uint32_t> doubted;
  for (const Doubt& doubt : code.legend.doubts) doubted.insert(doubt.line);
  std::size_t compared = 0;
  for (std::uint32_t before = 2; before + 2 < code.steps.size(); before += 4) {
    if (doubted.contains(code.steps[before + 2].listed.line)) continue;
    INFO(code.steps[before].listed.text);
    CHECK(std::ranges::equal(code.touches_of(before), code.touches_of(before + 2), {}, &isa::Touch::number,
                             &isa::Touch::number));
    ++compared;
  }
  CHECK(compared > code.steps.size() / 4 / 2);
}
