// Calls, saves and lane writes in finished code. Expected values are counted from the code in each test.
#include "support/reports.hpp"

using nlohmann::json;
using namespace support;

namespace {

std::string address_in_s4(const std::string& name) {
  return "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, " + name + "@rel32@lo+4\ns_addc_u32 s5, s5, " + name + "@rel32@hi+12\n";
}

std::string call_to(const std::string& name) { return address_in_s4(name) + "s_swappc_b64 s[30:31], s[4:5]\n"; }

std::string called_function(const std::string& name, const std::string& body) {
  return name + ":\n" + body + "s_setpc_b64 s[30:31]\n";
}

json reports_on(const std::string& command, const std::string& text) {
  return reports_by_name({}, command + " - --target gfx942", text);
}

}  // namespace

TEST_CASE("the count is set by the largest callee, however deep, and a cycle of calls ends") {
  const std::string text = called_function("deep", "v_mov_b32 v99, 0\n" + call_to("middle")) + "middle:\n" +
                           address_in_s4("deep") + "s_setpc_b64 s[4:5]\n" +
                           called_function("unrelated", "v_mov_b32 v200, 0\n") + "k:\nv_mov_b32 v3, 0\n" +
                           call_to("middle") + "s_endpgm\n";
  const json got = reports_on("peak --function k", text);
  CHECK(got.size() == 3);
  require_contains(got["k"], {{"callees", {"middle"}}, {"set_by", "deep"}});
  require_contains(got["k"]["advice"][0], {{"code", "set_by_callee"}, {"total_vgprs", 100}});
  require_contains(got["middle"], {{"callees", {"deep"}}, {"set_by", "deep"}, {"allocated", {{"total_vgprs", 100}}}});
  CHECK(got["deep"]["set_by"].is_null());
  CHECK(!is_advised(got["deep"], "lower_bound"));
}

TEST_CASE("no callee is blamed while another's code is missing") {
  const std::string text =
      called_function("here", "v_mov_b32 v99, 0\n") + "k:\n" + call_to("here") + call_to("elsewhere") + "s_endpgm\n";
  const json k = reports_on("peak", text)["k"];
  CHECK(k["callees"] == json{"here", "elsewhere"});
  CHECK(k["set_by"].is_null());
  CHECK(is_advised(k, "lower_bound"));
  require_text(Scratch{}.succeed("regbudget spills - --target gfx942 --function k", text),
               "It has no spills of its own. It calls code that could not be followed");
}

TEST_CASE("an address stays direct through copies and lanes, but not through memory") {
  const auto is_indirect = [](const std::string& between) {
    const std::string text =
        called_function("f", "") + "k:\n" + address_in_s4("f") + between + "s_swappc_b64 s[30:31], s[6:7]\ns_endpgm\n";
    return is_advised(reports_on("peak", text)["k"], "indirect_call");
  };
  CHECK(!is_indirect("s_mov_b64 s[6:7], s[4:5]\n"));
  CHECK(!is_indirect("v_writelane_b32 v1, s4, 2\ns_mov_b32 s4, 0\nv_readlane_b32 s6, v1, 2\n"));
  CHECK(is_indirect("s_load_dwordx2 s[6:7], s[4:5], 0x0\n"));
}

TEST_CASE("a callee-saved register is saved, and an argument is spilled") {
  const std::string body = R"(s_or_saveexec_b64 s[0:1], -1
    scratch_store_dword off, v3, s32 ; 4-byte Folded Spill
    s_mov_b64 exec, s[0:1]
    scratch_store_dword off, v40, s32 offset:4 ; 4-byte Folded Spill
    v_accvgpr_write_b32 a0, v41
    v_writelane_b32 v3, s30, 0
    v_writelane_b32 v3, s4, 1
    scratch_store_dword off, v0, s32 offset:8 ; 4-byte Folded Spill
    scratch_load_dword v40, off, s32 offset:8 ; 4-byte Folded Reload
    v_readlane_b32 s4, v3, 1
    v_add_f32 v0, s4, v40
    v_readlane_b32 s30, v3, 0
    v_accvgpr_read_b32 v41, a0
    scratch_load_dword v40, off, s32 offset:4 ; 4-byte Folded Reload
    s_or_saveexec_b64 s[0:1], -1
    scratch_load_dword v3, off, s32 ; 4-byte Folded Reload
    s_mov_b64 exec, s[0:1]
  )";
  CHECK(spill_kinds_of(reports_on("spills", called_function("f", body))["f"]) ==
        json{"save", "save", "save", "save", "lane_write", "store", "reload", "lane_read", "restore", "restore",
             "restore", "restore"});
}

TEST_CASE("a lane write is a spill only if it saves an SGPR that is read back") {
  const auto outcome = [](const std::string& body) {
    return reports_on("peak",
                      "k:\n" + body + "global_store_dword v0, v1, s[2:3]\ns_endpgm\n")["k"]["demand"]["outcome"];
  };
  CHECK(outcome("v_writelane_b32 v1, 12, 3\n") == "fits");
  CHECK(outcome("v_writelane_b32 v1, 12, 3\nv_readlane_b32 s2, v1, 3\n") == "fits");
  CHECK(outcome("v_writelane_b32 v1, s2, 3\nv_readlane_b32 s2, v1, 4\n") == "fits");
  CHECK(outcome("v_writelane_b32 v1, s2, 3\nv_readlane_b32 s2, v1, 3\n") == "lanes");
}

TEST_CASE("a move between AGPRs is a copy too") {
  const std::string text =
      "k:\nv_accvgpr_read_b32 v9, a7\nv_accvgpr_mov_b32 a4, a0\nv_accvgpr_write_b32 a7, v9\ns_endpgm\n";
  CHECK(spill_kinds_of(reports_on("spills", text)["k"]) == json{"agpr_read", "agpr_move", "agpr_write"});
}
