// The ops that take a function, and those for its descriptor, with values worked by hand.
#include "support/printed_json.hpp"

using namespace support;

TEST_CASE("the keys of assign") {
  // The pair must be even and clear of v0 and the reserved v2. The tie needs a copy, since value 1 lives on.
  require_answer(R"({"op": "assign", "target": "gfx942", "waves": 8, "effort": 10, "aim": 8,
                     "reserved": [{"kind": "vgpr", "first": 2, "count": 1}],
                     "values": [{"kind": "vgpr", "bits": 32, "argument": true, "fixed": 0},
                                {"kind": "vgpr", "bits": 64, "fixed": 4}, {"kind": "vgpr", "bits": 32, "fixed": 1},
                                {"kind": "sgpr", "bits": 64}, {"kind": "sgpr", "bits": 32}],
                     "blocks": [{"instructions": [
                       {"defs": [{"value": 1, "early_clobber": true}, 3], "uses": [0]},
                       {"defs": [2], "uses": [3, {"value": 1, "registers": 1, "tied_to": 0}]},
                       {"uses": [{"value": 1, "parts": 15}, 2, 4]}]}]})",
                 R"({"fits": true, "total_vgprs": 6, "vgprs": 6, "agprs": 0, "sgprs": 2, "least": 6, "waves": 8,
                     "usage": {"vgprs": 6, "sgprs": 8}, "copies": [{"instruction": 1, "use": 1}], "on_top": [1],
                     "undefined": [4],
                     "registers": [{"kind": "vgpr", "first": 0}, {"first": 4}, {"first": 1},
                                   {"kind": "sgpr", "first": 0}, {"kind": "sgpr"}]})");
  require_answer(R"({"op": "assign", "target": "gfx942", "waves": 8,
                     "values": [{"kind": "vgpr", "bits": 1024}, {"kind": "vgpr", "bits": 1024}, {"kind": "vgpr", "bits": 32}],
                     "blocks": [{"instructions": [{"defs": [0, 1, 2]}, {"uses": [0, 1, 2]}]}]})",
                 R"({"fits": false, "total_vgprs": 65, "waves": 7})");
}

TEST_CASE("a bad function names its cause") {
  const Scratch dir;
  const auto refuse = [&](const char* change, const char* cause) {
    auto request =
        R"({"op": "assign", "target": "gfx900", "values": [{"kind": "vgpr", "bits": 64}], "blocks": [{}]})"_json;
    request.update(nlohmann::json::parse(change));
    if (request.contains("instruction")) request["blocks"][0]["instructions"].push_back(request["instruction"]);
    request.erase("instruction");
    dir.refuse("regbudget query", cause, request.dump());
  };
  refuse(R"({"values": null})", "missing key 'values'");
  refuse(R"({"blocks": []})", "at least one");
  refuse(R"({"blocks": [{"successors": [1]}]})", "no such block");
  refuse(R"({"values": [{"kind": "xgpr", "bits": 32}]})", "value 0: kind: 'xgpr'");
  refuse(R"({"values": [{"kind": "vgpr", "bits": 33}]})", "multiple of 16");
  refuse(R"({"values": [{"kind": "agpr", "bits": 32}]})", "value 0: this GPU has no AGPRs");
  refuse(R"({"values": [{"kind": "sgpr", "bits": 64, "fixed": 1}]})", "must be aligned");
  refuse(R"({"instruction": {"def": [0]}})", "unknown key 'def'");
  refuse(R"({"instruction": {"defs": [{"value": 0, "tied": 0}]}})", "unknown key 'tied'");
  refuse(R"({"instruction": {"uses": [1]}})", "instruction 0: value 1: no such value");
  refuse(R"({"instruction": {"uses": [{"value": 0, "registers": [1, 2]}]}})", "parts that its register lacks");
  refuse(R"({"instruction": {"uses": [{"value": 0, "registers": [0, 32]}]}})", "last <= 31");
  refuse(R"({"instruction": {"uses": [{"value": 0, "tied_to": 0}]}})", "a tie or same_or_apart joins");
  refuse(R"({"instruction": {"defs": [0], "copy": true}})", "one definition and one use");
  refuse(R"({"instruction": {"defs": [0], "uses": [0], "phi": true}})", "only from predecessors");
  refuse(R"({"effort": 10001})", "more than 10000");
  refuse(R"({"aim": 11})", "wave slots");
  refuse(R"({"reserved": [{"kind": "vgpr", "first": 0, "count": 2049}]})", "more than 2048");
  refuse(R"({"op": "check_assignment", "registers": [], "copies": [{"instruction": 0, "use": 0}]})",
         "no such instruction");
  refuse(R"({"op": "plan", "goal": "win"})", "goal: 'win'");
  dir.refuse("regbudget query", "vgpr_field: more registers",
             R"({"op": "decode_descriptor", "target": "gfx900", "vgpr_field": 64})");
  dir.refuse("regbudget query", "more registers than",
             R"({"op": "directives", "target": "gfx900", "usage": {"vgprs": 257}})");
}

TEST_CASE("the keys of schedule and optimize") {
  // Three tuples of 32 are live at once, and 64 registers hold two. The third is loaded when the first has been stored.
  const std::string function = R"("target": "gfx942", "waves": 8, "effort": 10,
      "values": [{"kind": "vgpr", "bits": 1024}, {"kind": "vgpr", "bits": 1024}, {"kind": "vgpr", "bits": 1024}],
      "blocks": [{"instructions": [{"defs": [0], "latency": 10}, {"defs": [1], "latency": 10, "after": [0]},
                                   {"defs": [2], "latency": 10, "after": [1]},
                                   {"uses": [0]}, {"uses": [1], "after": [3]}, {"uses": [2], "after": [4]}]}]})";
  require_answer(
      (R"({"op": "schedule", )" + function).c_str(),
      R"({"order": [0, 1, 3, 2, 4, 5], "before": {"vgprs": 96, "cycles": 13}, "after": {"vgprs": 64, "cycles": 22}})");
  require_answer((R"({"op": "optimize", "goal": "vectors_fit", "seeks_waves": false, )" + function).c_str(),
                 R"({"changed": true, "outcome": "ends_spills", "aim": 64, "rejected": null, "copies": [],
                     "before": {"total_vgprs": 96, "spills": 35}, "after": {"spills": 0, "waves": 8}})");
  Scratch{}.refuse(
      "regbudget query", "item 0: after: 0 is no earlier instruction of this block",
      R"({"op": "schedule", "target": "gfx942", "values": [], "blocks": [{"instructions": [{"after": [0]}]}]})");
}

TEST_CASE("the copy for a tie harms another tie's input, but not the other half of its register") {
  require_answer(R"({"op": "check_assignment", "target": "gfx942",
      "values": [{"kind": "vgpr", "bits": 32, "argument": true}, {"kind": "vgpr", "bits": 32, "argument": true},
                 {"kind": "vgpr", "bits": 32}, {"kind": "vgpr", "bits": 32}],
      "blocks": [{"instructions": [{"defs": [2, 3], "uses": [{"value": 0, "tied_to": 0}, {"value": 1, "tied_to": 1}]}]}],
      "registers": [{"kind": "vgpr", "first": 0}, {"kind": "vgpr", "first": 1}, {"kind": "vgpr", "first": 0}, {"kind": "vgpr", "first": 0}],
      "copies": [{"instruction": 0, "use": 1}]})",
                 R"({"fault": {"code": "overlap", "value": 0, "other": 3}})");
  require_answer(R"({"op": "assign", "target": "gfx1100",
      "values": [{"kind": "vgpr", "bits": 16, "argument": true}, {"kind": "vgpr", "bits": 32}],
      "blocks": [{"instructions": [{"defs": [{"value": 1, "parts": 1}]},
                                   {"defs": [{"value": 1, "parts": 2, "early_clobber": true}], "uses": [{"value": 0, "tied_to": 0}]},
                                   {"uses": [1, 0]}]}]})",
                 R"({"total_vgprs": 2, "copies": [{"instruction": 1, "use": 0}]})");
}

TEST_CASE("the rules of operands and edges come back from optimize, and reach allocate") {
  const nlohmann::json function = nlohmann::json::parse(R"({
      "values": [{"kind": "vgpr", "bits": 64, "alignment": 4, "highest": 9}, {"kind": "vgpr", "bits": 64}],
      "blocks": [{"successors": [{"block": 1, "taken_by": "thread"}], "frequency": 1,
                  "instructions": [{"defs": [{"value": 0, "in_flight": true}], "uses": []}]},
                 {"successors": [], "frequency": 1,
                  "instructions": [{"defs": [{"value": 1, "same_bank": true, "fixed": 4}],
                                    "uses": [{"value": 0, "same_bank": true, "same_or_apart": 0}], "call": true}]}]})");
  const auto asked = [&](nlohmann::json request) {
    request.update(function);
    request["target"] = "gfx942";
    return nlohmann::json::parse(Scratch{}.succeed("regbudget query", request.dump()));
  };
  require_contains(asked({{"op", "optimize"}}),
                   {{"values", function["values"]}, {"blocks", function["blocks"]}, {"registers", nullptr}});
  const nlohmann::json code = asked({{"op", "allocate"}});
  require_contains(code, {{"fits", true}, {"vgprs", 6}, {"added", {{"moves", 0}}}});
  CHECK(asked({{"op", "check_allocation"}, {"code", code}})["fault"].is_null());
}
