// The JSON keys of the reports on kernels, with values worked by hand from docs/reference/model.md or from the fixture.
#include "support/printed_json.hpp"

using namespace support;

TEST_CASE("the keys of inspect and check") {
  require_document("inspect $DATA/kernels/small.hsaco --name wide", R"({"errors": [], "kernels": [{
      "dynamic_lds": null, "sgpr_spills": 0, "wave_size": 64, "workgroup_assumed": true, "unpadded_waves": null,
      "limited_by": ["vgprs"], "resident": {"waves": 12, "limited_by": ["vgprs"]}}]})");
  require_document("check $DATA/kernels/small.hsaco --min-waves 3", R"({
      "checked": 2, "errors": [], "added": [], "removed": [],
      "violations": [{"name": "capped", "target": "gfx942", "rule": "min_waves", "figure": "waves",
                      "limit": 3, "value": 2}]})");
}
