// plan, pad and their ops. Expected values are worked by hand.
#include "support/json.hpp"
#include "support/query.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

namespace {

json planned(const Scratch& dir, const std::string& arguments) {
  return json::parse(dir.succeed("regbudget plan --json " + arguments))["functions"][0];
}

// Whether %0 is moved past `between`, where only that move would make room.
bool moves(const std::string& definition, const std::string& between, const std::string& use = "") {
  const Scratch dir;
  dir.write("k.mir",
            "name: k\nbody: |\n  bb.0:\n    %9:sreg_64 = COPY $sgpr0_sgpr1\n    " + definition + "\n    " + between +
                "\n    S_NOP 0, implicit-def %1:vreg_512, implicit-def %2:vreg_256, implicit-def %3:sgpr_1024, "
                "implicit-def %4:sgpr_512, implicit-def %5:sgpr_256\n    " +
                use + "\n    S_ENDPGM 0, implicit %0, implicit %9\n");
  return !planned(dir, "k.mir --target gfx900 --waves 10")["moves"].empty();
}

}  // namespace

TEST_CASE("a profile changes which arm is split") {
  const Scratch dir;
  const json estimated = planned(dir, "$DATA/mir/diamond.mir --waves 8");
  require_contains(estimated, {{"fits", true},
                               {"before", {{"vgprs", 33}, {"waves", 7}}},
                               {"after", {{"vgprs", 32}, {"waves", 8}}},
                               {"cost", 0.375}});
  require_contains(estimated["moves"][0], {{"value", "%1"}, {"block", 2}});
  const json measured = planned(dir, "$DATA/mir/diamond.mir --waves 8 --profile $DATA/profile-format1.json");
  require_contains(measured, {{"cost", 0.625}, {"profile", {{"accepted", 2}, {"rejected", 0}, {"changed", 1}}}});
  require_contains(measured["moves"][0], {{"value", "%0"}, {"block", 1}});
}

TEST_CASE("the output has the move and keeps the rest, line ends too") {
  const Scratch dir;
  const std::string input = read_file(source_file("tests/data/mir/diamond.mir"));
  std::string want =
      replaced(input, "%1:vgpr_32 = V_MOV_B32_e32 11, implicit $exec", "; %1 is recomputed where it is used");
  want = replaced(want, "S_NOP 2, implicit killed %1",
                  "%5:vgpr_32 = V_MOV_B32_e32 11, implicit $exec\n    S_NOP 2, implicit %5");
  want =
      replaced(want, "define amdgpu_kernel void @diamond(i1 %c) #0",
               "attributes #1 = { \"amdgpu-waves-per-eu\"=\"8\" }\n  define amdgpu_kernel void @diamond(i1 %c) #0 #1");
  for (const char* line_end : {"\n", "\r\n"}) {
    dir.write("in.mir", replaced(input, "\n", line_end));
    dir.succeed("regbudget plan in.mir --waves 8 --output out.mir");
    CHECK(read_file(dir / "out.mir") == replaced(want, "\n", line_end));
  }
}

TEST_CASE("the output asks for the waves of a plan that reaches them, and for no other function's") {
  const Scratch dir;
  const auto write = [&](const std::string& header, const std::string& attributes) {
    dir.write("k.mir", "--- |\n  define amdgpu_kernel void " + header +
                           " {\n    ret void\n  }\n  define amdgpu_kernel void @other() #7 { ret void }\n"
                           "  attributes #7 = { \"amdgpu-flat-work-group-size\"=\"1,256\" " +
                           attributes +
                           " }\n...\n---\nname: k\nbody: |\n  bb.0:\n    S_NOP 0, implicit-def %0:vreg_1024\n...\n"
                           "---\nname: other\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n");
  };
  const std::string flags = "k.mir --target gfx900 --function k --output out.mir --waves ";
  const auto asked = [&](const char* waves) { return planned(dir, flags + waves)["waves_per_eu"]; };
  const auto registers = [&](std::size_t function) {
    return json::parse(
        dir.succeed("regbudget peak --json --target gfx900 out.mir"))["functions"][function]["budget"]["total_vgprs"];
  };
  write("@k() #7", "");
  CHECK(asked("8") == "8");
  CHECK((registers(0) == 32 && registers(1) == 256));
  // 32 registers allow only 8 waves.
  CHECK(asked("10").is_null());
  CHECK(read_file(dir / "out.mir") == read_file(dir / "k.mir"));
  require_text(dir.succeed("regbudget plan " + flags + "10"), "does not ask for 10 waves");

  write("@k() #7", R"("amdgpu-waves-per-eu"="2,5")");
  CHECK(asked("2").is_null());
  CHECK(asked("4") == "4,5");
  CHECK((registers(0) == 64 && registers(1) == 128));
  CHECK(asked("8") == "5,5");

  // Two such workgroups fill the LDS, so the compiler would drop a minimum of 8.
  write("@k() #7", R"("amdgpu-lds-size"="32768")");
  CHECK(asked("8") == "2");
  require_text(dir.succeed("regbudget plan " + flags + "8"), "allows only 2 waves, not 8");

  write(R"(@"k"({ i32, i32 } %"a) #1") unnamed_addr section "x #2")", "");
  CHECK(asked("8") == "8");
  require_text(read_file(dir / "out.mir"), R"(#1") unnamed_addr #8 section "x #2" {)");

  dir.write("k.mir", "name: k\nbody: |\n  bb.0:\n    S_ENDPGM 0\n");
  CHECK(asked("8").is_null());
  require_text(dir.succeed("regbudget plan " + flags + "8"), "no IR for this function");
}

TEST_CASE("reports explain banks that peak apart") {
  const Scratch dir;
  dir.write("k.mir",
            "name: k\nbody: |\n  bb.0:\n    S_NOP 0, implicit-def %0:vreg_1024, implicit-def %1:vreg_1024\n"
            "    S_NOP 0, implicit-def %2:areg_1024, implicit-def %3:areg_512\n    S_ENDPGM 0\n");
  // 64 + 48 registers allow 4 waves, where 64 would allow 8.
  require_contains(
      planned(dir, "k.mir --target gfx942 --waves 8"),
      {{"reached", false}, {"fits", false}, {"after", {{"total_vgprs", 64}, {"footprint", 112}, {"waves", 4}}}});
  const std::string report = dir.succeed("regbudget peak k.mir --target gfx942");
  require_text(report, "Peak: 112 of 128 VGPRs");
  require_text(report, "At most 64 VGPRs are live at once");
}

TEST_CASE("only what is safe is recomputed") {
  const std::string constant = "%0:vgpr_32 = V_MOV_B32_e32 1, implicit $exec";
  const std::string convert = "%0:vgpr_32 = nofpexcept V_CVT_I32_F32_e32 1, implicit $mode, implicit $exec";
  const std::string load = "%0:sgpr_128 = S_LOAD_DWORDX4_IMM %9, 0, 0 :: (invariant load (s128))";
  const std::string set_exec = "$exec = S_MOV_B64 -1";
  CHECK(moves(constant, "S_NOP 0"));
  CHECK(moves(constant, set_exec));
  for (const char* across_lanes :
       {"%6:sreg_32 = V_READFIRSTLANE_B32 %0, implicit $exec", "%6:sreg_32 = COPY %0", "$vgpr0 = COPY %0",
        "%6:vgpr_32 = V_MOV_B32_dpp undef %6, %0, 1, 15, 15, 0, implicit $exec",
        "%6:vreg_128 = V_CVT_SCALE_PK8_F16_FP4_e64 1, %0, 0, implicit $exec",
        "%6:vgpr_32 = DS_BPERMUTE_B32 %0, %0, 0, implicit $exec", "%6:vgpr_32 = STRICT_WWM undef %6, implicit $exec"}) {
    INFO(across_lanes);
    CHECK(moves(constant, "S_NOP 0", across_lanes));
    CHECK(!moves(constant, set_exec, across_lanes));
  }
  CHECK(!moves(constant, "INLINEASM &\"s_not_b64 exec, exec\", 1"));
  CHECK(!moves("%0:vgpr_32 = V_MOV_B32_dpp 1, implicit $exec", "S_NOP 0"));
  CHECK(!moves("%0:vgpr_32 = COPY $vgpr0", "S_NOP 0"));
  CHECK(moves(convert, "S_NOP 0"));
  CHECK(!moves(convert, "S_ROUND_MODE 1, implicit-def $mode, implicit $mode"));
  CHECK(moves(load, set_exec));
  CHECK(!moves(replaced(load, "invariant ", ""), "S_NOP 0"));
  CHECK(!moves(load, "%9 = S_MOV_B64 0"));
  CHECK(!moves("%0:sreg_32 = S_ADD_I32 1, 2, implicit-def dead $scc", "S_NOP 0"));
}

TEST_CASE("a value that stays has its rule in the report") {
  const Scratch dir;
  const auto kept_by = [&](const std::string& operand) {
    dir.write("k.mir",
              "name: k\nbody: |\n  bb.0:\n    %1:sreg_32 = S_MOV_B32 0\n    %8:sreg_32 = COPY $sgpr0\n"
              "  bb.1:\n    %1:sreg_32 = S_ADD_I32 %1, 1, implicit-def dead $scc\n    %2:vgpr_32 = COPY " +
                  operand +
                  "\n    $exec = S_ANDN2_B64_term $exec, $vcc, implicit-def dead $scc\n    S_CBRANCH_EXECNZ %bb.1, "
                  "implicit $exec\n"
                  "  bb.2:\n    S_NOP 0, implicit-def %3:vreg_1024\n    S_ENDPGM 0, implicit %2\n");
    return planned(dir, "k.mir --target gfx900 --waves 8")["obstacle"];
  };
  CHECK(kept_by("%8").is_null());
  const json values = kept_by("%1")["values"];
  require_contains(values[0], {{"name", "%3"}, {"kept_by", {{"code", "not_recomputable"}}}});
  require_contains(values[1], {{"name", "%2"}, {"kept_by", {{"code", "leaves_loop"}}}});
  require_text(dir.succeed("regbudget plan k.mir --target gfx900 --waves 8"), "defined in a loop that it would leave");
}

TEST_CASE("a plan can aim at no spill to memory") {
  // 1 + 96 registers. 5 waves on gfx942 have 96, and 4 on gfx908 have 64 in each bank.
  const Scratch dir;
  dir.write("k.mir",
            "name: k\nbody: |\n  bb.0:\n    %0:vgpr_32 = V_MOV_B32_e32 1, implicit $exec\n"
            "    S_NOP 0, implicit-def %1:av_1024, implicit-def %2:av_1024, implicit-def %3:av_1024\n"
            "    SI_CALL $sgpr0_sgpr1, 0\n    S_ENDPGM 0, implicit %0\n");
  require_contains(planned(dir, "k.mir --target gfx908 --waves 4"),
                   {{"reached", true}, {"after", {{"outcome", "fits"}}}});
  require_contains(planned(dir, "k.mir --target gfx908 --waves 4 --no-scratch"),
                   {{"reached", true}, {"moves", json::array()}});
  const json tight = planned(dir, "k.mir --target gfx942 --waves 5 --no-scratch");
  require_contains(tight, {{"reached", true},
                           {"cost", 1.0},
                           {"before", {{"outcome", "memory"}}},
                           {"after", {{"outcome", "fits"}, {"tight", true}}}});
  CHECK(tight["advice"][2]["code"] == "lower_bound");
}

TEST_CASE("no error harms a file") {
  const Scratch dir;
  dir.succeed(
      "cp $DATA/mir/diamond.mir in.mir; ln -s in.mir link.mir; echo old >out.mir; (cat in.mir; printf -- '---\\nname: "
      "x\\nbody: |\\n  ?\\n') >bad.mir");
  dir.refuse("regbudget plan in.mir --output link.mir", "overwrite the input");
  dir.refuse("regbudget pad in.mir --wait-states 1 --output ./in.mir", "overwrite the input");
  dir.refuse("regbudget plan bad.mir --output out.mir", "expected a block");
  dir.refuse("regbudget plan in.mir --output no/folder.mir", "cannot write");
  CHECK(dir.succeed("cat out.mir; cmp in.mir $DATA/mir/diamond.mir; ls") ==
        "old\nbad.mir\nin.mir\nlink.mir\nout.mir\n");
}

TEST_CASE("a bad profile names its fault") {
  const Scratch dir;
  const std::string good = read_file(source_file("tests/data/profile-format1.json"));
  for (const auto& [from, to, cause] :
       std::initializer_list<std::array<const char*, 3>>{{"%ir-block.0", "right", "no source block 'right'"},
                                                         {"diamond", "other", "none of the functions"},
                                                         {": 100}", ": -1}", "is negative"},
                                                         {"\"format\": 1", "\"format\": 2", "format 1, not 2"}}) {
    dir.refuse("regbudget plan $DATA/mir/diamond.mir --profile -", cause, replaced(good, from, to));
  }
}

TEST_CASE("pad puts nops before every instruction, and before a bundle once") {
  const Scratch dir;
  dir.write("k.mir",
            "name: k\nbody: |\n  bb.0:\n    BUNDLE {\n      S_NOP 0\n    }\n    S_ENDPGM 0, debug-location !7\n");
  CHECK(dir.succeed("regbudget pad k.mir --target gfx900 --wait-states 20 --output out.mir") ==
        "Added 4 s_nop instructions, 16 bytes of code.\n");
  CHECK(read_file(dir / "out.mir") ==
        "name: k\nbody: |\n  bb.0:\n    S_NOP 15\n    S_NOP 3\n    BUNDLE {\n      S_NOP 0\n    }\n"
        "    S_NOP 15, debug-location !7\n    S_NOP 3, debug-location !7\n    S_ENDPGM 0, debug-location !7\n");
}

TEST_CASE("the ops for nops, frequencies and placement") {
  CHECK(answer(R"({"op": "nops", "target": "gfx700", "hazard": 17, "padding": 3})"_json)["immediates"] ==
        json{7, 7, 0});
  CHECK(answer(R"({"op": "nops", "target": "gfx1200", "padding": 129})"_json)["immediates"] == json{127, 0});
  CHECK(answer(R"({"op": "nops", "target": "gfx942"})"_json)["immediates"] == json::array());
  require_contains(answer(R"({"op": "frequencies", "entry_waves": 4, "source": [{"successors": [1]}, {"waves": 8}],
                              "blocks": [{"source": 0, "successors": [1], "frequency": 3}, {"source": 1, "frequency": 1}]})"_json),
                   {{"frequencies", {3.0, 6.0}}, {"profiled", true}, {"accepted", 1}, {"rejected", 0}, {"changed", 1}});
  CHECK(
      answer(R"({"op": "place_spills", "blocks": [{"successors": [1], "frequency": 1, "needs": ["register"]},
                                                    {"frequency": 9, "needs": ["memory"]}]})"_json) ==
      R"({"cost": 1, "blocks": [{"entry": "register", "exit": "memory"}, {"entry": "memory", "exit": "memory"}]})"_json);
  const Scratch dir;
  dir.refuse("regbudget query", "frequency of block 0: a frequency or cost cannot be negative",
             R"({"op": "place_spills", "blocks": [{"frequency": -1}]})");
  dir.refuse("regbudget query", "block 0: no such block", R"({"op": "frequencies", "blocks": [{"successors": [1]}]})");
  dir.refuse("regbudget query", "wait states", R"({"op": "nops", "target": "gfx942", "padding": 4000000000})");
}
