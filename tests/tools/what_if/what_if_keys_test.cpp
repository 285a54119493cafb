// The JSON keys of the what-if questions, with values worked by hand from docs/reference/model.md or from the fixture.
#include "support/printed_json.hpp"

using nlohmann::json;
using namespace support;

TEST_CASE("the keys of target, limits and occupancy") {
  require_answer(R"({"op": "target", "target": "gfx1100", "wave_size": 64})",
                 R"({"name": "gfx1100", "wave_size": 64, "max_waves": 16, "simds": 4, "wgp_mode": true,
                     "lds_bytes": 131072, "vgpr_file": 768, "vgpr_granule": 12, "agpr_file": "none",
                     "addressable_vgprs": 256, "addressable_sgprs": 106})");
  // Three waves may take down(512 / 3, 8) = 168 VGPRs, 108 SGPRs, and down(65536 / 3, 512) = 21504 bytes.
  require_answer(R"({"op": "occupancy", "target": "gfx942", "vgprs": 130, "sgprs": 40, "lds": 1024,
                     "workgroup": [256, 256]})",
                 R"({"waves": [3, 3], "total_vgprs": 130, "by_vgprs": 3, "by_sgprs": 8, "by_workgroup": [8, 8],
                     "limited_by": ["vgprs"], "headroom": {"total_vgprs": 38, "sgprs": 68, "lds": 20480},
                     "next": {"waves": 4, "total_vgprs": 128},
                     "resident": {"workgroups": 3, "waves": 12, "limited_by": ["vgprs"],
                                  "next": {"waves": 16, "total_vgprs": 128}}})");
  require_document("occupancy MI300X --lds 32K --workgroup 256 --waves-per-eu 2",
                   R"({"format": 1, "target": "gfx942", "meets_waves_per_eu": true, "next": {"lds": 21504}})");
  require_document("occupancy gfx942 --vgprs 130 --waves-per-eu 4", R"({"meets_waves_per_eu": false})");
  const json limits = json::parse(Scratch{}.succeed("regbudget limits gfx942 --json"));
  require_contains(limits["limits"][7], R"({"waves": 8, "total_vgprs": 64, "sgprs": 80})"_json);
  require_contains(limits["max_lds"][2], R"({"workgroups": 3, "lds": 21504})"_json);
  require_contains(limits["max_lds"].back(), R"({"workgroups": 16, "lds": 4096})"_json);
}

TEST_CASE("the keys of budget") {
  // 1024 threads are 4 waves on each SIMD, and 768 are 3.
  require_document("budget gfx942 --waves-per-eu 1",
                   R"({"target": "gfx942", "total_vgprs": 128, "vgprs": 64, "agprs": 64, "sgprs": 102,
                       "waves_per_eu": [4, 8], "workgroup": [1, 1024], "capped_by": "workgroup",
                       "next_launch_bound": {"workgroup": [1, 768], "total_vgprs": 168},
                       "ignored": ["amdgpu-waves-per-eu"],
                       "notes": [{"attribute": "amdgpu-waves-per-eu", "ignored": true}]})");
  require_document("budget gfx942 --workgroup 256", R"({"capped_by": "addressable", "next_launch_bound": null})");
  require_document("budget gfx942 --workgroup 256 --waves-per-eu 2", R"({"capped_by": "waves_per_eu", "notes": []})");
  require_document("budget gfx942 --num-vgpr 40", R"({"capped_by": "num_vgpr", "total_vgprs": 80})");
  require_document("budget gfx942 --agpr-alloc 5",
                   R"({"ignored": [], "notes": [{"attribute": "amdgpu-agpr-alloc", "ignored": false}]})");
}

TEST_CASE("the keys of compare and fit") {
  // On gfx900, 24 VGPRs allow 10 waves and 25 allow 9.
  require_answer(R"({"op": "compare", "target": "gfx900", "a": {"vgprs": 24}, "b": {"vgprs": 25}})",
                 R"({"less": true, "order": -1})");
  require_answer(R"({"op": "compare", "target": "gfx900", "a": {"vgprs": 25}, "b": {"vgprs": 24}})",
                 R"({"less": false, "order": 1})");
  require_answer(R"({"op": "compare", "target": "gfx900", "a": {"vgprs": 24}, "b": {"vgprs": 24}})", R"({"order": 0})");
  // 130 and one spill VGPR round up to 132, and 140 AGPRs follow.
  require_answer(R"({"op": "fit", "target": "gfx942", "pressure": {"sgprs": 105, "vgprs": 130, "agprs": 140}})",
                 R"({"fits": false, "vectors_fit": false, "saving_helps": {"sgpr": true, "vgpr": true, "agpr": true},
                     "excess": {"sgprs": 3, "spill_vgprs": 1, "vgprs": 3, "agprs": 12, "total_vgprs": 144}})");
  require_answer(R"({"op": "frequencies", "entry_waves": 1, "source": [{"waves": 1}], "blocks": [{}]})",
                 R"({"rejections": [{"source": 0}]})");
}
