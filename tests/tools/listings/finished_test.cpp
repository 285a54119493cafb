// pressure, peak and spills on finished code. Expected values are worked by hand in the fixtures.
#include <regex>
#include <sstream>

#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

namespace {

json functions_of(const Scratch& dir, const std::string& arguments, const std::string& input = "") {
  return json::parse(dir.succeed("regbudget " + arguments + " --json", input))["functions"];
}

json column(const json& list, const char* key) {
  json cells = json::array();
  for (const json& item : list) cells.push_back(item[key]);
  return cells;
}

// The sum fixture, with its source beside it.
void lay_out_sum(const Scratch& dir) {
  dir.write("sum.s", read_file(source_file("tests/data/finished/sum.s")));
  dir.write("sum.hip", "kernel sum() {\n\tbias = load();\n\tfor (;;)\n\t\ttotal += twice(x);\n\tstore(bias);\n}\n");
}

// A disassembler that notes its arguments and prints the fixture.
void add_disassembler(const Scratch& dir, const std::string& name) {
  dir.write(name, "#!/bin/sh\necho \"$@\" >arguments\n/bin/cat \"$DATA/finished/dump.txt\"\n");
  dir.succeed("chmod +x " + name);
}

// Runs `arguments` with an empty PATH. The command always looks in /opt/rocm too, so it must ask for LLVM just if
// `program` is not there.
void require_rocm_or_refusal(const char* program, const std::string& arguments, const std::string& input = "") {
  const Scratch dir;
  const std::string line = "own=$(command -v regbudget); PATH=$PWD ROCM_PATH= \"$own\" " + arguments;
  if (!std::filesystem::exists(std::filesystem::path{"/opt/rocm/llvm/bin"} / program)) {
    dir.refuse(line, "apt-get install llvm", input);
    return;
  }
  const Outcome outcome = dir.run(line, input);
  INFO(outcome.err);
  CHECK((outcome.status == 0 || outcome.status == 2));
  CHECK(outcome.err.find("apt-get install llvm") == std::string::npos);
}

}  // namespace

TEST_CASE("each rule of liveness in finished code gives the pressure in its fixture") {
  json want = json::array();
  const std::string text = read_file(source_file("tests/data/finished/rules.s"));
  std::istringstream lines{text};
  const std::regex comment{R"(; (\d+)$)"};
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (std::smatch match; std::regex_search(line, match, comment)) want.push_back({number, std::stoi(match[1])});
  }
  const std::string shouted = replaced(replaced(text, "v_mov_b32 v1", "V_MOV_B32 V1"), "s_endpgm", "S_ENDPGM");
  for (const std::string& form :
       {text, with_crlf_and_bom(text), as_utf16(text), shouted, replaced(text, "\n", "\r"), text + "make: done\n"}) {
    json got = json::array();
    const json functions = functions_of({}, "pressure - --target gfx90a", form);
    for (const json& function : functions) {
      CHECK(function["approximate"] == false);
      for (const json& at : function["instructions"]) got.push_back({at["line"], at["vgprs"]});
    }
    CHECK(got.dump() == want.dump());
    CHECK(column(functions, "name") == json{"reuse", "masked", "unmasked", "halves", "undefined", "atomics", "dual",
                                            "far", "generated", "numbered", "calling"});
  }
}

TEST_CASE("a value is a live range, and not a register") {
  const json peak =
      functions_of({}, "peak $DATA/finished/rules.s --target gfx90a --function reuse --at 10")[0]["peaks"][0];
  const auto v4 = std::ranges::find(peak["values"], "v4", [](const json& value) { return value["name"]; });
  REQUIRE(v4 != peak["values"].end());
  CHECK(column((*v4)["defs"], "line") == json{9});
  CHECK(column((*v4)["uses"], "line") == json{10});
}

TEST_CASE("a peak is set against the allocation, in the author's terms") {
  const Scratch dir;
  lay_out_sum(dir);
  const json sum = functions_of(dir, "peak sum.s --kind vgpr")[0];
  // v1 to v6 are live at the add.
  require_contains(
      sum,
      {{"stage", "final"}, {"waves", 7}, {"allocated", {{"total_vgprs", 72}}}, {"demand", {{"outcome", "memory"}}}});
  require_contains(sum["peaks"][0], {{"count", 6}, {"block", 1}, {"source", "twice.h:1 in sum.hip:4"}});
  require_contains(sum["hot_loop"], {{"header", 1}, {"source", "sum.hip:3"}});
  require_contains(sum["idle"][0], {{"registers", 2}, {"variables", {"bias"}}});
  require_contains(sum["idle"][0]["source_lines"][0],
                   {{"file", "/nowhere/sum.hip"}, {"line", 2}, {"text", "\tbias = load();"}});
  CHECK(sum["advice"][0]["code"] == "spilled");
  const std::string text = dir.succeed("regbudget peak sum.s");
  require_text(text, "72 VGPRs allocated, at most 6 live;");
  require_text(text, "sum.hip:2 | bias = load();");
  require_text(text, "near twice.h:1 in sum.hip:4");
  require_text(text, "Held across the loop at sum.hip:3 without being used in it: 3 registers.");
}

TEST_CASE("an allocation that costs a wave is named, and the report ends with the remedy") {
  const std::string kernel =
      ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\nk:\n global_store_dword v0, v129, s[0:1]\n s_endpgm\n"
      ".amdhsa_kernel k\n.amdhsa_next_free_vgpr 130\n.amdhsa_next_free_sgpr 8\n.end_amdhsa_kernel\n";
  const json advice = functions_of({}, "peak -", kernel)[0]["advice"];
  require_contains(advice[0], {{"code", "allocation_costs"}, {"waves", 3}, {"wanted", 8}, {"total_vgprs", 130}});
  require_contains(advice[1], {{"code", "next_wave"}, {"waves", 4}, {"fewer_vgprs", 2}});
  const std::string text = Scratch{}.succeed("regbudget peak -", kernel);
  require_text(text, "compiling with -g");
  // No compiler made it, so no attribute would help.
  CHECK(text.ends_with("For 4 waves, use at most 128 VGPRs (2 fewer).\n"));
  CHECK(Scratch{}
            .succeed("regbudget peak -", kernel + ".ident \"clang version 22.1.0\"\n")
            .ends_with("what is live, 1 at most, is within the step, so it may cost nothing.\n"));
}

TEST_CASE("a line of the source can be asked about, and printed with its pressure") {
  const Scratch dir;
  lay_out_sum(dir);
  CHECK(functions_of(dir, "peak sum.s --kind vgpr --at sum.hip:2")[0]["peaks"][0]["count"] == 4);
  CHECK(functions_of(dir, "peak sum.s --kind vgpr --at sum.hip:4")[0]["peaks"][0]["count"] == 6);
  require_text(dir.succeed("regbudget peak sum.s --block 2"), "72 VGPRs allocated, at most 6 live");
  dir.refuse("regbudget peak sum.s --at um.hip:4", "no instruction belongs to um.hip:4");
  const json lines = functions_of(dir, "pressure sum.s --source")[0]["source_lines"];
  CHECK(column(lines, "instructions") == json{4, 1, 4, 6, 4});
  require_contains(lines[2], {{"line", 4}, {"spills", {{"reload", 1}, {"agpr_write", 1}}}});
  require_text(dir.succeed("regbudget pressure sum.s --source"), "twice.h (its text is not there)");
  require_text(dir.succeed("regbudget pressure sum.s --svg -"), "72 allocated");
}

TEST_CASE("spills are told apart, and the loop's come first") {
  const Scratch dir;
  lay_out_sum(dir);
  const json sum = functions_of(dir, "spills sum.s")[0];
  // The second v_readlane is the program's own, since no SGPR was written to v1.
  CHECK(column(sum["spills"], "kind") ==
        json{"store", "lane_write", "reload", "agpr_write", "lane_read", "agpr_read", "scratch"});
  CHECK(column(sum["spills"], "loop_depth") == json{0, 0, 1, 1, 0, 0, 0});
  require_contains(sum["spills"][2], {{"block", 1}, {"line", 16}, {"source_is_near", true}});
  require_text(dir.succeed("regbudget spills sum.s"),
               "\n1 reload and 1 copy to an AGPR in the loop at sum.hip:3, the rest outside.\n");
  dir.refuse("regbudget spills $DATA/mir/loop.mir", "MIR has no spills yet");
  const Outcome mixed = dir.run("regbudget spills missing.s sum.s");
  CHECK(mixed.status == 2);
  require_text(mixed.out, "1 reload");
}

TEST_CASE("a clause's mark holds for its instructions, and a buffer is scratch only where it can be") {
  const auto kinds = [](const std::string& gpu, const std::string& body) {
    const std::string kernel = ".amdgcn_target \"amdgcn-amd-amdhsa--" + gpu + "\"\nk:\n" + body +
                               "s_endpgm\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n"
                               ".amdhsa_private_segment_fixed_size 16\n.end_amdhsa_kernel\n";
    return column(functions_of({}, "spills -", kernel)[0]["spills"], "kind");
  };
  const std::string store = "scratch_store_b32 off, v0, off\n";
  CHECK(kinds("gfx1100", "s_clause 0x1 ; 8-byte Folded Spill\n" + store + store + store) ==
        json{"store", "store", "scratch"});
  const std::string buffers = "buffer_store_dword v0, off, s[0:3], 0\nbuffer_store_dword v0, off, s[4:7], 0\n";
  CHECK(kinds("gfx900", buffers) == json{"scratch"});
  CHECK(kinds("gfx942", buffers).empty());
}

TEST_CASE("no wave is advised that LDS would keep from being resident") {
  const Scratch dir;
  dir.succeed("cp $DATA/kernels/small.s k.amdgcn");
  dir.write("k.json", R"({"shared": 60000, "num_warps": 4})");
  CHECK(column(functions_of(dir, "peak k.amdgcn --function wide")[0]["advice"], "code") ==
        json{"lds_limits", "next_workgroup"});
}

TEST_CASE("what cannot be followed is reported with its line") {
  for (const char* line : {"v_frobnicate_b32 v1, v0", "s_setpc_b64 s[4:5]", "s_branch nowhere", "v_movrels_b32 v1, v2",
                           "v_mov_b32 v[unknown], 0", "MUL v1, v2"}) {
    INFO(line);
    const std::string text = std::string{"k: v_mov_b32 v1, 0\n"} + line + "\ns_endpgm\n";
    const json function = functions_of({}, "peak - --target gfx900", text)[0];
    CHECK(function["approximate"] == true);
    CHECK(column(function["doubts"], "line") == json{2});
  }
  const Scratch dir;
  require_text(dir.succeed("regbudget peak - --target gfx900", "k:\n v_mov_b32 v1, 0\n"), "may be cut short");
  dir.refuse("regbudget peak -", "give --target", "k:\n s_endpgm\n");
  dir.refuse("regbudget peak - --target gfx900", ":2: no GPU has the registers", "k:\n v_mov_b32 v[4:99999], 0\n");
  dir.refuse("regbudget peak - --target gfx900", "uses AGPRs", "k:\n v_accvgpr_write a0, v0\n s_endpgm\n");
  dir.refuse("regbudget peak $DATA/kernels/small.log", "but not their code");
}

TEST_CASE("text that needs an assembler gets ROCm's if the PATH has none, and is refused without either") {
  const Scratch dir;
  dir.write("rocm/llvm/bin/llvm-mc", "#!/bin/sh\necho called >\"$ROCM_PATH/../mark\"\nexit 1\n");
  dir.succeed("chmod +x rocm/llvm/bin/llvm-mc");
  for (const std::string line :
       {".macro m\n.endm", ".rept 2\n.endr", ".long 0xbf800000", ".IF 1\n.ENDIF", ".frobnicate"}) {
    INFO(line);
    const std::string text = "k: v_mov_b32 v1, 0\n" + line + "\ns_endpgm\n";
    dir.write("mark", "");
    dir.succeed("own=$(command -v regbudget); PATH=$PWD ROCM_PATH=$PWD/rocm \"$own\" peak - --target gfx900 || true",
                text);
    CHECK(read_file(dir / "mark") == "called\n");
    require_rocm_or_refusal("llvm-mc", "peak - --target gfx900", text);
  }
}

TEST_CASE("a paste that begins at its loop's label has that loop") {
  const json spills =
      functions_of({}, "spills - --target gfx942",
                   ".LBB0_1:\n v_accvgpr_read_b32 v9, a7\n s_cbranch_scc1 .LBB0_1\n s_endpgm\n")[0]["spills"];
  CHECK(column(spills, "loop_depth") == json{1});
}

TEST_CASE("a disassembly gives loops and source lines, without its padding") {
  const json functions = functions_of({}, "pressure $DATA/finished/dump.txt --target gfx942");
  CHECK(column(functions, "name") == json{"wide", "capped"});
  CHECK(column(functions[0]["instructions"], "vgprs") == json{2, 3, 3, 2, 2, 0});
  CHECK(column(functions[0]["blocks"], "loop_depth") == json{0, 1, 0});
  CHECK(functions[0]["allocated"].is_null());
  CHECK(functions_of({}, "peak $DATA/finished/dump.txt --target gfx942")[0]["peaks"][0]["source"] == "wide.hip:4");
}

TEST_CASE("a binary is disassembled for just the kernels asked for") {
  const Scratch dir;
  add_disassembler(dir, "llvm-objdump-20");
  dir.write("llvm-objdump", "#!/bin/sh\necho 'error: unknown GPU' >&2\nexit 1\n");
  dir.succeed("chmod +x llvm-objdump && cp $DATA/kernels/compressed.bundle 'a b;c.bundle'");
  const std::string own = "own=$(command -v regbudget); PATH=";
  const json wide = json::parse(
      dir.succeed(own + "$PWD \"$own\" peak 'a b;c.bundle' --target gfx942 --function wide --json"))["functions"];
  REQUIRE(wide.size() == 1);
  // small.hip takes v4 and a127: 8 up to accum_offset, and 128.
  require_contains(wide[0], {{"allocated", {{"total_vgprs", 136}, {"agprs", 128}}}, {"demand", {{"total_vgprs", 3}}}});
  CHECK(read_file(dir / "arguments").starts_with("--disassemble-symbols=wide /"));
  CHECK(functions_of(dir, "spills $DATA/kernels/small.hsaco --objdump ./llvm-objdump-20").size() == 2);
  dir.refuse("regbudget peak $DATA/kernels/small.hsaco --objdump ./llvm-objdump", "unknown GPU");
  dir.refuse("regbudget peak $DATA/kernels/small.hsaco --objdump ./absent", "No such file");
  require_rocm_or_refusal("llvm-objdump", "peak $DATA/kernels/small.hsaco");
}

TEST_CASE("a Triton cache is read from its assembly") {
  const Scratch dir;
  dir.succeed(
      "mkdir -p cache/a && cp $DATA/kernels/small.hsaco cache/a/k.hsaco && cp $DATA/kernels/small.s cache/a/k.amdgcn");
  dir.write("cache/a/k.json", R"({"shared": 0, "num_warps": 4})");
  const json functions = functions_of(dir, "peak cache --function wide --objdump ./absent");
  require_contains(functions[0], {{"origin", "num_warps=4 in cache/a/k.hsaco"}, {"allocated", {{"total_vgprs", 136}}}});
}

TEST_CASE("hundreds of functions get a summary of the worst") {
  std::string text;
  for (int i = 0; i < 150; ++i)
    text += "k" + std::to_string(i) + ":\n ds_write_b" + (i == 77 ? "128 v0, v[4:7]" : "32 v0, v1") + "\n s_endpgm\n";
  const Scratch dir;
  const std::string summary = dir.succeed("regbudget peak - --target gfx900", text);
  CHECK(summary.starts_with("The worst 20 of 150 functions"));
  CHECK(summary.find("k77") < summary.find("k0"));
  CHECK(functions_of(dir, "peak - --target gfx900", text).size() == 150);
  require_text(dir.succeed("regbudget spills - --target gfx900 --all", text), "k149 on gfx900");
}

TEST_CASE("MIR says that it is a forecast, expects a count, and names variables") {
  const std::string mir =
      "--- |\n  define amdgpu_kernel void @k() #0 { ret void }\n"
      "  attributes #0 = { \"amdgpu-flat-work-group-size\"=\"64,64\" }\n  !7 = !DILocalVariable(name: \"tile\")\n...\n"
      "---\nname: k\nbody: |\n  bb.0:\n    %0:vreg_1024 = IMPLICIT_DEF\n    DBG_VALUE %0, $noreg, !7, !DIExpression()\n"
      "    %1:vreg_1024 = IMPLICIT_DEF\n    S_ENDPGM 0, implicit %0, implicit %1\n...\n";
  const json k = functions_of({}, "peak - --target gfx942", mir)[0];
  require_contains(k, {{"stage", "mir"}, {"allocated", nullptr}});
  // 64 registers are the most for 8 waves.
  require_contains(k["advice"][1], {{"code", "expected_allocation"}, {"total_vgprs", 64}, {"waves", 8}});
  CHECK(k["peaks"][0]["groups"][0]["variables"] == json{"tile"});
  for (const char* command : {"peak", "pressure", "plan"}) {
    require_text(Scratch{}.succeed(std::string{"regbudget "} + command + " - --target gfx942", mir),
                 "This is a forecast");
  }
}
