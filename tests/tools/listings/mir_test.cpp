// pressure and peak. Expected values are worked by hand in the fixtures.
#include <regex>
#include <sstream>

#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

namespace {

json first_peak(const std::string& flags) {
  return json::parse(
      Scratch{}.succeed("regbudget peak $DATA/mir/loop.mir --json " + flags))["functions"][0]["peaks"][0];
}

}  // namespace

TEST_CASE("each rule of liveness gives the pressure in its fixture") {
  json want = json::array();
  std::istringstream lines{read_file(source_file("tests/data/mir/rules.mir"))};
  const std::regex comment{R"(; (\d+) (\d+)$)"};
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (std::smatch match; std::regex_search(line, match, comment))
      want.push_back({number, std::stoi(match[1]), std::stoi(match[2])});
  }
  json got = json::array();
  const json report = json::parse(Scratch{}.succeed("regbudget pressure $DATA/mir/rules.mir --target gfx900 --json"));
  for (const json& function : report["functions"]) {
    for (const json& at : function["instructions"]) got.push_back({at["line"], at["sgprs"], at["vgprs"]});
  }
  CHECK(got.dump() == want.dump());
  CHECK(report["functions"].back()["name"] == "an empty one");
}

TEST_CASE("the default peak is the footprint, at the last tie in the first block") {
  // 32 VGPRs, 32 AVGPRs and one more VGPR round up to 68, and 2 AGPRs follow.
  require_contains(first_peak(""), {{"kind", "total_vgpr"},
                                    {"count", 70},
                                    {"block", 1},
                                    {"line", 21},
                                    {"loop_depth", 1},
                                    {"single_def", 66},
                                    {"multi_def", 4},
                                    {"padding", 3},
                                    {"place_count", 3}});
  require_contains(first_peak("--kind VGPRs"), {{"count", 33}, {"block", 0}, {"line", 17}, {"single_def", 32}});
}

TEST_CASE("a peak can be narrowed, moved and listed") {
  require_contains(first_peak("--block bb.2"), {{"count", 65}, {"line", 24}});
  require_contains(first_peak("--lines 1:16"), {{"count", 64}, {"line", 16}});
  require_contains(first_peak("--at 20"), {{"count", 70}, {"source", "sum.hip:7"}});
  CHECK(first_peak("--all-places")["places"].size() == 3);
}

TEST_CASE("the text has the budget and the next wave") {
  const std::string text = Scratch{}.succeed("regbudget peak $DATA/mir/loop.mir --function 'sum(' --values");
  CHECK(text.starts_with("sum(float*) on gfx90a (wave64)\nThis is a forecast"));
  require_text(text, "\nIt fits without spills, with 445 vector registers to spare.\n");
  require_text(text, "\nPeak: 70 of 512 VGPRs, 0 of 102 SGPRs; 7 waves per SIMD.\n");
  require_text(text, "\nFor 8 waves, 6 VGPRs must go.\n");
  require_text(text, "def V_ADD_U32_e32 at line 20, bb.1 (loop bb.1, depth 1), sum.hip:7");
}

TEST_CASE("MIR without attributes is told that its budget is assumed") {
  const std::string text = Scratch{}.succeed("regbudget peak - --target gfx900",
                                             "---\nname: k\nbody: |\n  bb.0:\n    S_NOP 0, implicit-def %0:vreg_1024, "
                                             "implicit-def %1:vreg_1024, implicit-def %2:vgpr_32\n...\n");
  // 1024 threads are 4 waves on each SIMD, which have 64 VGPRs each. Three waves have 84.
  require_text(text, "In this order of instructions, and under an assumed budget, it would spill to memory");
  require_text(text, "With __launch_bounds__(768), and no request for more than 3 waves, it can use 84 VGPRs");
}

TEST_CASE("MIR saved on Windows, or inside a log, gives the same answers") {
  const Scratch dir;
  const std::string clean = read_file(source_file("tests/data/mir/loop.mir"));
  for (const std::string& saved : {with_crlf_and_bom(clean), as_utf16(clean), clean + "make: done\n"}) {
    CHECK(dir.succeed("cat | regbudget peak - --json", saved) == dir.succeed("regbudget peak - --json", clean));
  }
}

TEST_CASE("bad MIR gives the file, the line and the cause") {
  const Scratch dir;
  for (const auto& [line, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"%0:vgpr_32 V_MOV_B32_e32 0", "k.mir:5: expected '='"},
           {"%0:vgpr_32 =", "k.mir:5: expected an opcode"},
           {"S_NOP 0 %0", "k.mir:5: expected ','"},
           {"S_NOP 0, implicit\u00a0%0:vgpr_32", "k.mir:5: a character that is not ASCII"},
           {"S_NOP 0\nS_ENDPGM 0", "k.mir:6: this line interrupts a body"},
           {"S_NOP 0\nmake: waiting\n    S_ENDPGM 0", "k.mir:6: this line interrupts a body"},
           {"S_NOP (0", "k.mir:5: unclosed '('"},
           {"INLINEASM &\"x", "k.mir:5: unclosed string"},
           {"S_NOP %0", "k.mir:5: %0: it has no register class"},
           {"%0:gr32 = COPY $edi", "not an AMDGPU register class"},
           {"%0:_(s32) = G_CONSTANT i32 0", "instruction selection"},
           {"S_NOP %0.sub1:vgpr_32", "k.mir:5: an operand names parts"},
           {"S_NOP %0.top:vgpr_32", "not an AMDGPU subregister"},
           {"S_BRANCH %bb.9", "k.mir:5: there is no bb.9"},
           {"bb.0:", "defined twice"},
           {"BUNDLE {", "lacks its '}'"},
           {"renamable $vgpr0 = V_MOV_B32_e32 0", "after register allocation"}}) {
    dir.write("k.mir", std::string{"---\nname: k\nbody: |\n  bb.0:\n    "} + line + "\n");
    dir.refuse("regbudget peak k.mir --target gfx900", cause);
  }
  dir.refuse("regbudget peak $DATA/mir/rules.mir", "give --target");
  dir.refuse("regbudget peak $DATA/mir/loop.mir --function nope", "no function has 'nope'");
  dir.refuse("regbudget peak $DATA/mir/loop.mir --at 2", "no function has an instruction");
  dir.refuse("sed s/amdgcn-amd/x86_64-pc/ $DATA/mir/loop.mir | regbudget peak -", "not for AMDGPU");
  dir.refuse("regbudget peak -", "LLVM IR, not MIR", "; a module\ndefine void @f() {\n}\n");
  dir.refuse("regbudget peak missing.mir", "No such file");
}

TEST_CASE("MIR is read as llc reads it, and a cut file or a wrong GPU gets a message") {
  const Scratch dir;
  const std::string first =
      "---\nname: a\nbody: |\n  bb.0:\n    %0 : vreg_512 = IMPLICIT_DEF\n"
      "    S_NOP 0, implicit %0.sub3_lo16_sub3_hi16_sub4_lo16_sub4_hi16,\n    S_ENDPGM 0\n...\n";
  const std::string line = "regbudget pressure - --target gfx908 --json";
  const json both =
      json::parse(dir.succeed(line, first + replaced(first, "---\nname: a", "name: b") + "name: a log line\n"));
  CHECK(both["functions"].size() == 2);
  CHECK(both["functions"][1]["instructions"][1]["vgprs"] == 2);
  CHECK(both["notes"].empty());
  require_text(dir.run(line, first.substr(0, first.find("    S_ENDPGM"))).err, "may be cut short");
  dir.refuse("regbudget peak - --target gfx1100", "uses AGPRs, and gfx1100 has none", replaced(first, "vreg", "areg"));
}
