// A kernel's descriptor and launch, held against its code. The waves are worked by hand from docs/reference/model.md.
#include <algorithm>
#include <string>

#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

namespace {

struct HandWritten {
  std::string code;
  int descriptor = 16;
  int accum_offset = 4;
  int metadata = descriptor;
  int lds = 0;

  // A kernel for gfx942 that allows 256 threads.
  [[nodiscard]] std::string text() const {
    using std::to_string;
    return ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\nk:\n" + code +
           "\ns_endpgm\n.amdhsa_kernel k\n.amdhsa_next_free_sgpr 10\n.amdhsa_next_free_vgpr " + to_string(descriptor) +
           "\n.amdhsa_accum_offset " + to_string(accum_offset) + "\n.amdhsa_group_segment_fixed_size " +
           to_string(lds) +
           "\n.end_amdhsa_kernel\n.amdgpu_metadata\n---\namdhsa.version: [1, 2]\namdhsa.kernels:\n  - .name: k\n"
           "    .max_flat_workgroup_size: 256\n    .sgpr_count: 16\n    .vgpr_spill_count: 0\n    .vgpr_count: " +
           to_string(metadata) + "\n...\n.end_amdgpu_metadata\n";
  }
};

// Loads and stores these registers.
std::string round_trip(const std::string& registers) {
  return "global_load_dwordx4 " + registers + ", v0, s[0:1]\nglobal_store_dwordx4 v0, " + registers + ", s[2:3]";
}

json report_on(const std::string& text, const std::string& command = "peak") {
  return json::parse(Scratch{}.succeed("regbudget " + command + " - --json", text))["functions"][0];
}

json codes_in(const json& report) {
  json codes = json::array();
  for (const json& advice : report["advice"]) codes.push_back(advice["code"]);
  return codes;
}

}  // namespace

TEST_CASE("the descriptor is the allocation where the metadata understates it") {
  const Scratch dir;
  const std::string tensile = HandWritten{round_trip("a[252:255]"), 400, 144, 143}.text();
  dir.write("k.s", tensile);
  require_contains(report_on(tensile), {{"allocated", {{"total_vgprs", 400}}}, {"waves", 1}});
  json stored = json::parse(dir.succeed("regbudget inspect k.s --json"));
  CHECK(stored["kernels"][0]["total_vgprs"] == 400);
  require_text(dir.succeed("regbudget inspect k.s"), "gfx942    400");
  // A baseline may hold the metadata's count.
  stored["kernels"][0]["total_vgprs"] = 143;
  dir.write("old.json", stored.dump());
  dir.succeed("regbudget check k.s --baseline old.json --strict");
  require_text(dir.succeed("regbudget diff old.json k.s"), "0 worse, 0 better");

  const auto allocated = [](const HandWritten& kernel) { return report_on(kernel.text())["allocated"]["total_vgprs"]; };
  CHECK(allocated({round_trip("a[4:7]"), 16, 4, 4}) == 16);
  // 257 is what a maximum of one wave pads to, but here the code uses the registers.
  CHECK(allocated({round_trip("a[108:111]"), 257, 144, 143}) == 257);
  CHECK(allocated({round_trip("v[4:7]"), 257, 144, 143}) == 143);
  CHECK(allocated({round_trip("v[4:7]"), 16, 8, 10}) == 10);
}

TEST_CASE("a register beyond the allocation leads every report") {
  const std::string broken = HandWritten{round_trip("v[10:13]"), 8, 8}.text();
  require_contains(report_on(broken)["advice"][0],
                   {{"code", "beyond_allocation"}, {"total_vgprs", 8}, {"fewer_vgprs", 6}});
  for (const std::string command : {"peak", "spills", "pressure"}) {
    require_text(Scratch{}.succeed("regbudget " + command + " - | sed -n 2p", broken),
                 "It is broken: its code uses 14 VGPRs, and its descriptor gives it only 8.");
  }
  const auto lead = [](const HandWritten& kernel) { return report_on(kernel.text())["advice"][0]; };
  // a7 is register 12 + 7.
  require_contains(lead({round_trip("a[4:7]"), 16, 12}), {{"code", "beyond_allocation"}, {"fewer_vgprs", 4}});
  require_contains(lead({round_trip("v[4:7]") + "\n" + round_trip("a[0:3]"), 16, 4}),
                   {{"code", "beyond_allocation"}, {"accum_offset", 4}, {"fewer_vgprs", 4}});
  require_contains(lead({"s_mov_b32 s40, 0"}), {{"code", "beyond_allocation"}, {"sgprs", 16}, {"fewer_sgprs", 25}});
  // Nothing writes this one.
  CHECK(lead({"ds_write_b32 v0, v16"})["code"] == "beyond_allocation");
  // A descriptor holds 9 as 16.
  CHECK(lead({round_trip("v[12:15]"), 9, 12})["code"] == "no_next_wave");
}

TEST_CASE("a descriptor far above the code is to be lowered, if more waves are then resident") {
  const HandWritten greedy{round_trip("v[4:7]"), 512, 256};
  const json report = report_on(greedy.text());
  CHECK(codes_in(report) == json{"overdeclared"});
  require_contains(report["advice"][0], {{"total_vgprs", 8}, {"accum_offset", 8}, {"waves", 4}, {"wanted", 32}});
  require_text(report["advice"][0]["message"].get<std::string>(),
               "Lower it to 8, with an accum_offset of 8, and gain 7 waves per SIMD.");
  CHECK(codes_in(report_on(HandWritten{greedy.code, 8, 8}.text())) == json{"no_next_wave"});

  const auto is_told = [](const std::string& text, const std::string& command = "peak") {
    const json codes = codes_in(report_on(text, command));
    return std::find(codes.begin(), codes.end(), "overdeclared") != codes.end();
  };
  // 132 registers allow a third wave, which workgroups of 512 threads leave empty.
  const std::string tall = HandWritten{round_trip("v[128:131]"), 256, 256}.text();
  CHECK(is_told(tall));
  CHECK_FALSE(is_told(replaced(tall, "size: 256", "size: 512")));
  CHECK_FALSE(is_told(greedy.text(), "peak --dynamic-lds 40000"));
  CHECK_FALSE(is_told(HandWritten{greedy.code + "\ns_swappc_b64 s[4:5], s[6:7]", 512, 256}.text()));
  CHECK_FALSE(is_told(greedy.text() + ".ident \"clang version 22.1.0\"\n"));
}

TEST_CASE("an approximate report concludes nothing from its live registers") {
  const std::string code = round_trip("v[4:7]") + "\nv_movrels_b32 v1, v2";
  const std::string doubtful = HandWritten{code, 130, 132}.text();
  CHECK(codes_in(report_on(doubtful)) == json{"next_wave"});
  const json compiled = report_on(doubtful + ".ident \"clang version 22.1.0\"\n");
  REQUIRE(codes_in(compiled) == json{"next_wave", "force_waves"});
  CHECK_FALSE(compiled["advice"][1].contains("live"));
  CHECK(compiled["peaks"][0]["remedy"].is_null());
  const std::string pasted = "k:\n" + code + "\ns_endpgm\n";
  CHECK(report_on(pasted, "peak --target gfx942")["advice"].empty());
  CHECK(Scratch{}.succeed("regbudget peak - --target gfx942", pasted).find("would allow") == std::string::npos);
}

TEST_CASE("LDS comes first where it is the limit, at the launch that is asked about") {
  // Two workgroups of 30000 bytes fit in 64 KiB, and 100 registers would allow four.
  const std::string text = HandWritten{round_trip("v[96:99]"), 100, 100, 100, 30000}.text();
  const json report = report_on(text);
  require_contains(report["advice"][0], {{"code", "lds_limits"}, {"lds", 30000}, {"waves", 8}});
  CHECK(report["peaks"][0]["remedy"].is_null());
  require_text(Scratch{}.succeed("regbudget peak - | sed -n 3p", text),
               "LDS, and not registers, limits it: 30000 bytes a workgroup leave room for 2 waves per SIMD.");
  for (const std::string command : {"peak", "spills"}) {
    require_contains(report_on(text, command + " --workgroup 64 --dynamic-lds 4000")["advice"][0],
                     {{"code", "lds_limits"}, {"lds", 34000}, {"waves", 1}});
  }
  CHECK(report_on(text, "peak --workgroup 512")["advice"][0]["code"] == "above_launch_bound");
  CHECK(report_on(text, "peak --workgroup 64")["budget"] == report["budget"]);
  CHECK(report_on(HandWritten{round_trip("v[96:99]"), 100, 100, 100, 1000}.text())["advice"][0]["code"] !=
        "lds_limits");
  require_text(Scratch{}.run("regbudget peak - --target gfx900 --workgroup 64", "s_endpgm\n").err,
               "without a descriptor");
}

TEST_CASE("a step says when it rests on a launch size or an LDS that nobody gave") {
  const Scratch dir;
  const std::string uses_lds = "ds_write_b32 v0, v99";
  dir.write("open.s", HandWritten{uses_lds, 100, 100, 100, 0}.text());
  dir.write("declared.s", HandWritten{uses_lds, 100, 100, 100, 1000}.text());
  dir.write("crossbar.s", HandWritten{"ds_bpermute_b32 v1, v0, v99", 100, 100, 100, 0}.text());
  // 100 registers are live, in a kernel of up to 256 threads.
  dir.write("open.mir", R"(--- |
  define amdgpu_kernel void @k() #0 { ret void }
  attributes #0 = { "amdgpu-flat-work-group-size"="1,256" "target-cpu"="gfx942" }
...
---
name: k
body: |
  bb.0:
    S_NOP 0, implicit-def %0:vreg_1024, implicit-def %1:vreg_1024, implicit-def %2:vreg_1024, implicit-def %3:vreg_128
    DS_WRITE_B32_gfx9 %3.sub0, %3.sub1, 0, 0, implicit %0, implicit %1, implicit %2, implicit %3
...
)");
  const auto says = [&](const std::string& arguments, const std::string& words) {
    return dir.succeed("regbudget " + arguments).find(words) != std::string::npos;
  };
  for (const std::string command :
       {"inspect open.s", "peak open.s", "pressure open.s", "spills open.s", "peak open.mir", "plan open.mir"}) {
    INFO(command);
    CHECK(says(command + " --json", "dynamic_lds_unknown"));
    CHECK_FALSE(says(command + " --json --dynamic-lds 0", "dynamic_lds_unknown"));
  }
  for (const std::string arguments : {"inspect declared.s", "peak declared.s", "inspect crossbar.s", "peak crossbar.s"})
    CHECK_FALSE(says(arguments + " --json", "dynamic_lds_unknown"));
  for (const std::string command : {"peak declared.s", "pressure declared.s", "peak open.mir"}) {
    CHECK(says(command, "That assumes a launch of 256 threads"));
    CHECK_FALSE(says(command + " --workgroup 256", "That assumes"));
  }
  // One workgroup takes all the LDS of a CU, so registers alone gain nothing.
  CHECK(says("peak open.mir --workgroup 256 --dynamic-lds 64K", "32768 bytes of LDS"));
  dir.refuse("regbudget peak open.mir --workgroup 512", "at most 256 threads");
}
