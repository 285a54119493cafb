// The expected count and `assign` on MIR. Expected values are worked by hand.
#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

namespace {

std::string kernel_with(const std::string& body, const std::string& keys = "", const std::string& gpu = "gfx942",
                        const std::string& attributes = "") {
  return "--- |\n  define amdgpu_kernel void @k() #0 { ret void }\n"
         "  attributes #0 = { \"amdgpu-flat-work-group-size\"=\"64,64\" \"target-cpu\"=\"" +
         gpu + "\" " + attributes + "}\n...\n---\nname: k\n" + keys + "body: |\n  bb.0:\n" + body + "...\n";
}

struct Assigned {
  json report;
  std::string output;
};

Assigned assigned(const std::string& mir, const std::string& flags = "") {
  const Scratch dir;
  const json report = json::parse(dir.succeed("regbudget assign - --json --output out.mir " + flags, mir));
  return {report["functions"][0], read_file(dir / "out.mir")};
}

void require_left(const std::string& mir, const std::string& code, const std::string& flags = "") {
  INFO(mir);
  const Assigned result = assigned(mir, flags);
  require_contains(result.report, {{"written", false}, {"advice", {{{"code", code}}}}});
  CHECK(result.output == mir);
}

// 64 registers are live, which are the most for 8 waves. But four are the first halves of aligned pairs, so three odd
// registers between them stay empty.
std::string wasteful_body() {
  std::string body;
  std::string reads;
  for (const char* name : {"%0", "%1", "%2", "%3"}) {
    body += std::string{"    undef "} + name + ".sub0:vreg_64_align2 = V_MOV_B32_e32 0, implicit $exec\n";
    reads += std::string{", implicit "} + name + ".sub0";
  }
  return body +
         "    %4:vreg_1024_align2 = IMPLICIT_DEF\n    %5:vreg_512_align2 = IMPLICIT_DEF\n"
         "    %6:vreg_384_align2 = IMPLICIT_DEF\n    S_ENDPGM 0, implicit %4, implicit %5, implicit %6" +
         reads + "\n";
}

constexpr const char* one_value = "    %0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec\n";

}  // namespace

TEST_CASE("peak and pressure lead with the expected count, and the step starts from it") {
  // The wide tuples take v0 to v59, and the four halves v60, v62, v64 and v66.
  const std::string mir = kernel_with(wasteful_body());
  for (const std::string command : {"regbudget peak -", "regbudget pressure -"}) {
    const json k = json::parse(Scratch{}.succeed(command + " --json", mir))["functions"][0];
    require_contains(k, {{"waves", 7}, {"demand", {{"waves", 8}}}, {"expected", {{"total_vgprs", 67}, {"agprs", 0}}}});
    const std::string text = Scratch{}.succeed(command, mir);
    require_text(text, "can differ.\n64 VGPRs live, about 67 allocated, so probably 7 waves.\n");
    require_text(text, "For 8 waves, 3 VGPRs must go.");
  }
}

TEST_CASE("plan says when its pressure fits and the expected count does not") {
  const std::string mir = kernel_with(wasteful_body(), "", "gfx942", R"("amdgpu-agpr-alloc"="0")");
  const json k = json::parse(Scratch{}.succeed("regbudget plan - --waves 8 --json", mir))["functions"][0];
  CHECK(k["reached"] == true);
  require_contains(k["advice"][1], {{"code", "expected_overrun"}, {"total_vgprs", 67}, {"fewer_vgprs", 3}});
  CHECK(Scratch{}.succeed("regbudget plan - --waves 7 --json", mir).find("expected_overrun") == std::string::npos);
}

TEST_CASE("assign writes physical vector registers, and keeps an argument until it is read") {
  // v0 is busy until the copy, so the pair needs v2 and v3.
  const std::string mir = kernel_with(
      "    liveins: $vgpr0\n"
      "    undef %0.sub0:vreg_64_align2 = V_MOV_B32_e32 1, implicit $exec\n"
      "    %0.sub1:vreg_64_align2 = V_MOV_B32_e32 2, implicit $exec\n"
      "    %1:vgpr_32(s32) = COPY killed $vgpr0\n    %2:sreg_32 = S_MOV_B32 0\n"
      "  bb.1:\n    S_ENDPGM 0, implicit killed %0, implicit %1(s32), implicit killed %2\n",
      "liveins:\n  - { reg: '$vgpr0', virtual-reg: '%1' }\n");
  const Assigned result = assigned(mir);
  require_contains(result.report, json::parse(R"({"name": "k", "fits": true, "written": true, "total_vgprs": 4,
      "vgprs": 4, "agprs": 0, "least": 3, "waves": 8, "expected": {"total_vgprs": 3}, "advice": []})"));
  CHECK(result.output == kernel_with("    liveins: $vgpr0\n    $vgpr2 = V_MOV_B32_e32 1, implicit $exec\n"
                                     "    $vgpr3 = V_MOV_B32_e32 2, implicit $exec\n    $vgpr0 = COPY $vgpr0\n"
                                     "    %2:sreg_32 = S_MOV_B32 0\n  bb.1:\n    liveins: $vgpr0, $vgpr2, $vgpr3\n"
                                     "    S_ENDPGM 0, implicit $vgpr2_vgpr3, implicit $vgpr0, implicit killed %2\n",
                                     "liveins:\n  - { reg: '$vgpr0', virtual-reg: '' }\n"));
  CHECK(json::parse(Scratch{}.succeed("regbudget assign - --json", mir))["functions"][0]["written"] == false);
  require_left(result.output, "nothing_to_assign");
  require_text(Scratch{}.succeed("regbudget peak -", result.output), "assigned already");
}

TEST_CASE("assign leaves a function that misses its budget") {
  require_left(kernel_with(wasteful_body()), "over_budget", "--waves 8");
  CHECK(assigned(kernel_with(wasteful_body()), "--waves 7").report["written"] == true);
  // Nine tuples of 32 fit the 512 registers of the file, but no instruction can name v256.
  std::string body;
  std::string reads;
  for (int i = 0; i < 9; ++i) {
    body += "    %" + std::to_string(i) + ":vreg_1024_align2 = IMPLICIT_DEF\n";
    reads += ", implicit %" + std::to_string(i);
  }
  const std::string mir = kernel_with(body + "    S_ENDPGM 0" + reads + "\n");
  require_left(mir, "over_budget");
  require_contains(assigned(mir).report, {{"fits", false}, {"total_vgprs", 288}});
  Scratch{}.refuse("regbudget assign - --waves 9", "waves", mir);
}

TEST_CASE("assign leaves what it does not model, and says why") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"calls", "$sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, @f, csr_amdgpu"},
      {"ssa", "%1:vgpr_32 = V_FMAC_F32_e32 %0, %0, %0, implicit $mode, implicit $exec"},
      {"whole_wave", "%1:sreg_64 = ENTER_STRICT_WWM -1, implicit-def $exec"},
      {"whole_wave", "$exec = S_WQM_B64 $exec, implicit-def $scc"},
      {"spill_lanes", "%0 = SI_SPILL_S32_TO_VGPR undef $sgpr0, 0, %0"},
      {"spill_lanes", "S_NOP 0, implicit-def %1:sgpr_1024, implicit-def %2:sgpr_1024, implicit-def %3:sgpr_1024"},
      {"inline_asm", "INLINEASM &\"v_mov_b32 v0, 0\", 1"},
      {"bundle", "BUNDLE implicit %0 {\n      S_NOP 0, implicit %0\n    }"},
      {"debug_value", "DBG_VALUE %0, $noreg, !7, !DIExpression()"},
      {"stack", "%1:vgpr_32 = V_MOV_B32_e32 %stack.0, implicit $exec"},
      {"indexing", "%1:vgpr_32 = V_MOVRELS_B32_e32 %0, implicit $m0, implicit $exec"},
      {"unknown_instruction", "SI_EARLY_TERMINATE_SCC0"},
      {"unknown_operand", "S_NOP 0, implicit-def $vgpr3_lo16"},
      {"physical_register", "S_NOP 0, implicit-def $vgpr279"},
      {"undefined_value", "S_NOP 0, implicit $vgpr1"},
      {"register_class", "%1:vreg_1 = IMPLICIT_DEF"}};
  for (const auto& [code, line] : cases)
    require_left(kernel_with(one_value + ("    " + line) + "\n    S_ENDPGM 0, implicit %0\n"), code);
  require_left(kernel_with(one_value, "machineFunctionInfo:\n  wwmReservedRegs:\n    - '$vgpr2'\n"),
               "reserved_register");
  require_left(replaced(kernel_with(one_value), "amdgpu_kernel ", ""), "not_a_kernel");
  require_left(kernel_with(one_value), "other_target", "--target gfx900");
  require_left(kernel_with("    %0:sreg_32 = S_MOV_B32 0\n    %1:agpr_32 = COPY %0\n", "", "gfx908"),
               "reserved_register");
}

TEST_CASE("assign leaves a value outside the range of its class") {
  // Only 128 of these 129 can be below v128.
  std::string body;
  std::string reads;
  for (int i = 0; i < 129; ++i) {
    body += "    %" + std::to_string(i) + ":vgpr_32_lo128 = IMPLICIT_DEF\n";
    reads += ", implicit %" + std::to_string(i);
  }
  require_left(kernel_with(body + "    S_ENDPGM 0" + reads + "\n", "", "gfx1100"), "register_class");
}

TEST_CASE("a dump of Triton names its GPU by the triple, and its graph is not written") {
  const std::string mir = replaced(replaced(kernel_with(one_value), R"("target-cpu"="gfx942")", ""), "  define",
                                   "  target triple = \"amdgpu9.0a-amd-amdhsa\"\n  define");
  const Assigned result =
      assigned(mir + "---\n========== SCHEDULING DAG ==========\nregion 0 0\nnode 0 %0 V_MOV_B32_e32");
  CHECK(result.report["target"] == "gfx90a");
  CHECK(result.output == assigned(mir).output);
  CHECK(result.output.ends_with("...\n"));
}

TEST_CASE("assign reports on MIR from before the scheduler, and does not write it") {
  for (const char* line : {"%1:vreg_64_align2 = REG_SEQUENCE %0, %subreg.sub0, %0, %subreg.sub1",
                           "%1:vgpr_32 = STRICT_WWM %0, implicit $exec", "SI_KILL_I1_TERMINATOR 0, 0"}) {
    const std::string mir = kernel_with(one_value + std::string{"    "} + line + "\n");
    Scratch{}.refuse("regbudget assign - --output out.mir", "-stop-after=machine-scheduler", mir);
    require_text(Scratch{}.succeed("regbudget assign -", mir), "k on gfx942");
  }
}

TEST_CASE("a function that was not chosen can still keep the file from being written") {
  const std::string other = "---\nname: early\nisSSA: true\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n";
  Scratch{}.refuse("regbudget assign - --function k --output out.mir", "because of 'early'",
                   kernel_with(one_value) + other);
}

TEST_CASE("the slot for scavenging is numbered as llc reads it") {
  const std::string keys = "stack:\n  - { id: 0, size: 4 }\n  - { id: 7, size: 4 }\nmachineFunctionInfo:\n";
  const Scratch dir;
  dir.succeed("regbudget pad - --wait-states 0 --output out.mir", kernel_with("", keys + "  scavengeFI: '%stack.7'\n"));
  CHECK(read_file(dir / "out.mir") == kernel_with("", keys + "  scavengeFI: '%stack.1'\n"));
}
