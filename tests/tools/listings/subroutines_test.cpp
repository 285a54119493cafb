// Calls within a hand-written kernel. Each peak is counted by hand.
#include "support/reports.hpp"

using nlohmann::json;
using namespace support;

namespace {

json peak_of_kernel(const std::string& code) {
  return reports_by_name({}, "peak - --target gfx942",
                         "k:\n" + code +
                             ".amdhsa_kernel k\n.amdhsa_next_free_vgpr 260\n.amdhsa_next_free_sgpr 16\n"
                             ".amdhsa_accum_offset 256\n.end_amdhsa_kernel\n")["k"];
}

void require_exact_peak(const std::string& code, int vgprs) {
  INFO(code);
  const json report = peak_of_kernel(code);
  require_contains(report, {{"approximate", false}, {"demand", {{"total_vgprs", vgprs}}}, {"hot_loop", nullptr}});
  CHECK(is_advised(report, "overdeclared"));
}

std::string address_of(const std::string& label) {
  return "s_getpc_b64 s[12:13]\ns_add_i32 s8, " + label + ", 4\ns_add_u32 s12, s12, s8\ns_addc_u32 s13, s13, 0\n";
}

// It takes v4, and has v4 and v5 live at once.
constexpr std::string_view square = "square:\nv_mul_f32 v5, v4, v4\nv_add_f32 v4, v4, v5\ns_setpc_b64 s[10:11]\n";

}  // namespace

TEST_CASE("what lives across one call does not count at another") {
  // Across the first call v1 and v2 live, and across the second v6 and v7. Each makes 4 with v4 and v5.
  require_exact_peak(R"(v_mov_b32 v1, 0
v_mov_b32 v2, 0
v_mov_b32 v4, 0
s_call_b64 s[10:11], square
v_fma_f32 v4, v1, v2, v4
v_mov_b32 v6, 0
v_mov_b32 v7, 0
s_call_b64 s[10:11], square
global_store_dword v[6:7], v4, off
s_endpgm
)" + std::string{square},
                     4);
}

TEST_CASE("a call goes to each address that can reach its register, and to no other") {
  const std::string wide = "wide:\nv_mov_b32 v5, 1\nv_mov_b32 v6, 1\nv_fma_f32 v4, v4, v5, v6\ns_setpc_b64 s[10:11]\n";
  const std::string call = "v_mov_b32 v4, 0\ns_swappc_b64 s[10:11], s[12:13]\nglobal_store_dword v0, v4, s[0:1]\n";
  const std::string end = "s_endpgm\n" + std::string{square} + wide;
  // v0 lives across the call, beside the 2 of `square` or the 3 of `wide`.
  require_exact_peak(address_of("square") + "s_cbranch_scc0 chosen\n" + address_of("wide") + "chosen:\n" + call + end,
                     4);
  // Here nothing lives across the call of `wide`.
  require_exact_peak(address_of("square") + call + address_of("wide") + "s_swappc_b64 s[10:11], s[12:13]\n" + end, 3);
  CHECK(peak_of_kernel(address_of("square") + "s_cbranch_scc0 chosen\ns_load_dwordx2 s[12:13], s[0:1], 0\nchosen:\n" +
                       call + end)["approximate"] == true);
}

TEST_CASE("subroutines nest, and one that may return elsewhere stays in doubt") {
  const std::string start =
      "v_mov_b32 v4, 0\ns_call_b64 s[14:15], outer\nglobal_store_dword v0, v4, s[0:1]\ns_endpgm\nouter:\n";
  const std::string end = "s_setpc_b64 s[14:15]\n" + std::string{square};
  require_exact_peak(start + "v_mov_b32 v1, 0\ns_call_b64 s[10:11], square\nv_add_f32 v4, v4, v1\n" + end, 4);
  for (const char* line : {"s_add_u32 s14, s14, s2\n", "s_call_b64 s[10:11], outer\n"})
    CHECK(peak_of_kernel((start + line).append(end))["approximate"] == true);
}
