// Every JSON key of release 1.0, with a value worked by hand from docs/model.md or from the fixture.
#include <sstream>

#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

namespace {

void require_answer(const char* request, const char* want) {
  INFO(request);
  require_contains(json::parse(Scratch{}.succeed("regbudget query", json::parse(request).dump())), json::parse(want));
}

void require_document(const std::string& arguments, const char* want) {
  INFO(arguments);
  require_contains(json::parse(Scratch{}.run("regbudget " + arguments + " --json").out), json::parse(want));
}

}  // namespace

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

TEST_CASE("the keys of pressure and peak") {
  require_document("pressure $DATA/mir/loop.mir", R"json({"functions": [{
      "name": "_Z3sumPf", "demangled": "sum(float*)", "target": "gfx90a", "budget": {"total_vgprs": 512},
      "demand": {"sgprs": 0, "vgprs": 65, "agprs": 2, "total_vgprs": 70, "waves": 7, "excess": {"vgprs": 0}},
      "blocks": [{"block": 0, "loop_depth": 0, "total_vgprs": 65}, {"block": 1, "loop_depth": 1, "total_vgprs": 70},
                 {"block": 2, "loop_depth": 0, "total_vgprs": 65}],
      "instructions": [{"line": 15}, {}, {}, {"block": 1, "line": 19, "sgprs": 0, "vgprs": 33, "agprs": 2, "avgprs": 32},
                       {}, {}, {}, {"line": 24}]}]})json");
  require_document("peak $DATA/mir/loop.mir --kind agpr --all-places", R"({"functions": [{"peaks": [{
      "kind": "agpr", "count": 2, "line": 21, "loop_header": 1, "source": null,
      "places": [{"line": 19}, {"line": 20, "source": "sum.hip:7"}, {"line": 21}],
      "values": [{"name": "%3", "class": "areg_64", "parts": "0xf", "registers": 2, "single_def": true,
                  "defs": [{"block": 1, "line": 19}], "uses": [{"line": 21, "loop_depth": 1}]}]}]}]})");
}

TEST_CASE("the keys of plan and pad") {
  // Ten waves leave 24 VGPRs, and the instruction on line 24 alone defines 16 + 12 + 3.
  require_document("plan $DATA/mir/diamond.mir --waves 10", R"({"functions": [{
      "name": "diamond", "fits": false, "vectors_fit": false, "budget": {"total_vgprs": 24}, "cost": 1.0,
      "before": {"vgprs": 33}, "after": {"vgprs": 31}, "profile": null,
      "moves": [{"value": "%0", "copy": "%5", "kind": "vgpr", "def_lines": [22], "line": 27, "cost": 0.625},
                {"value": "%1", "copy": "%6", "kind": "vgpr", "def_lines": [23], "line": 30, "cost": 0.375}],
      "obstacle": {"kind": "total_vgpr", "count": 31, "line": 24,
                   "values": [{"registers": 16}, {"registers": 12}, {"registers": 3}]}}]})");
  require_document("pad $DATA/mir/diamond.mir --wait-states 17", R"({"instructions": 16, "bytes": 64})");
}

TEST_CASE("the keys of inspect and check") {
  require_document("inspect $DATA/kernels/small.hsaco --name wide", R"({"errors": [], "kernels": [{
      "dynamic_lds": null, "sgpr_spills": 0, "wave_size": 64, "workgroup_assumed": true, "unpadded_waves": null,
      "limited_by": ["vgprs"], "resident": {"waves": 12, "limited_by": ["vgprs"]}}]})");
  require_document("check $DATA/kernels/small.hsaco --min-waves 3", R"({
      "checked": 2, "errors": [], "added": [], "removed": [],
      "violations": [{"name": "capped", "target": "gfx942", "rule": "min_waves", "figure": "waves",
                      "limit": 3, "value": 2}]})");
}

// The file holds what release 1.0 printed, less the text for people. scripts/record-release writes it.
TEST_CASE("the JSON of release 1.0 is a subset of today's on every fixture") {
  std::istringstream lines{read_file(source_file("tests/data/release-1.0.jsonl"))};
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    const json recorded = json::parse(line);
    const std::string arguments = recorded["arguments"];
    INFO(arguments);
    require_contains(json::parse(Scratch{}.run("cd $DATA && regbudget " + arguments).out), recorded["printed"]);
  }
  REQUIRE(count >= 25);
}
