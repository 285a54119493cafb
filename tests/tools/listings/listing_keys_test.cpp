// The JSON keys of the reports on functions, with values worked by hand from docs/reference/model.md or from the
// fixture.
#include "support/printed_json.hpp"

using namespace support;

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
