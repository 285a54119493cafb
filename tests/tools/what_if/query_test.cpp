#include "support/query.hpp"

#include "support/replay.hpp"
#include "support/shell.hpp"
#include "support/text_decoder.hpp"

using nlohmann::json;
using namespace support;

namespace {

constexpr const char* limits_request = R"({"op": "limits", "target": "gfx942", "waves": 4})"
                                       "\n";
constexpr const char* limits_answer = R"({"sgprs":102,"total_vgprs":128})"
                                      "\n";

}  // namespace

TEST_CASE("the protocol gives the recorded answers") {
  replay("tests/data/cases.jsonl", 16, support::answer);
  replay("tests/data/llvm22.jsonl", 1000, support::answer);
}

TEST_CASE("a bad request names its cause") {
  const Scratch dir;
  for (const auto& [request, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {R"({"op": "occupancy", "target": "gfx942", "vgpr": 1})", "unknown key 'vgpr'"},
           {R"({"op": "occupancy", "target": "gfx942", "vgprs": -1})", "vgprs: -1 is negative"},
           {R"({"op": "occupancy", "target": "gfx942", "vgprs": 1.5})", "not a whole number"},
           {R"({"op": "occupancy", "target": "gfx942", "lds": 4294967296})", "too large"},
           {R"({"op": "occupancy", "target": "gfx942", "lds": 1e300})", "too large"},
           {R"({"op": "occupancy", "target": "gfx942", "vgprs": "1"})", "expected a number"},
           {R"({"op": "occupancy", "target": "gfx942", "workgroup": [256, 64]})", "min <= max"},
           {R"({"op": "occupancy", "target": "gfx900", "agprs": 1})", "no AGPRs"},
           {R"({"op": "limits", "target": "gfx942", "waves": 9})", "wave slots"},
           {R"({"op": "limits", "target": "gfx942"})", "missing key 'waves'"},
           {R"({"op": "budget", "target": "gfx942", "attributes": {"amdgpu-waves-per-eu": "x"}})", "malformed"},
           {R"({"op": "fit", "target": "gfx942", "pressure": {"vgpr": 1}})", "pressure: unknown key"},
           {R"({"op": "dance"})", "unknown op"},
           {"[1]", "expected an object"},
           {"{\xff", "not valid JSON"}}) {
    dir.refuse("regbudget query", cause, request);
  }
  dir.refuse("regbudget query", "nested more than 64", std::string(100000, '['));
}

TEST_CASE("lines after a bad one are answered") {
  const Outcome outcome = Scratch{}.run("regbudget query", std::string{"oops\n"} + limits_request);
  CHECK(outcome.status == 2);
  CHECK(outcome.out.starts_with(R"({"error":)"));
  CHECK(outcome.out.ends_with(limits_answer));
}

TEST_CASE("requests saved on Windows get the same answers") {
  const std::string requests = std::string{limits_request} + "\n" + limits_request;
  for (const std::string& saved : {with_crlf_and_bom(requests), as_utf16(requests)}) {
    CHECK(Scratch{}.succeed("regbudget query", saved) == std::string{limits_answer} + limits_answer);
  }
}

TEST_CASE("UTF-16 is read across chunks that split a character") {
  regbudget::tool::TextDecoder decoder;
  CHECK(decoder.decode({"\xFE\xFF\0a\xD8", 5}) == "a");
  CHECK(decoder.decode("\x3D\xDE").empty());
  CHECK(decoder.decode({"\0\0b", 3}) == "\U0001F600b");
}

TEST_CASE("a script can converse with query") {
  const Scratch dir;
  dir.write("request", limits_request);
  // The input stays open until the answer has been read.
  CHECK(dir.succeed(
            "mkfifo back; exec 3>&1; (cat request; head -n 1 back >&3; true) | timeout 20 regbudget query >back") ==
        limits_answer);
}

TEST_CASE("query stops quietly when its reader does") {
  const Scratch dir;
  dir.write("request", limits_request);
  const Outcome outcome =
      dir.run("yes \"$(cat request)\" 2>/dev/null | (regbudget query; echo $? >status) | head -n 1; cat status");
  CHECK(outcome.out == std::string{limits_answer} + "0\n");
  CHECK(outcome.err.empty());
}

TEST_CASE("an attribute that no rule reads is listed as ignored") {
  const json answer =
      support::answer(R"({"op": "budget", "target": "gfx942", "attributes": {"amdgpu-wave-per-eu": "8"}})"_json);
  CHECK(answer["ignored"] == json::array({"amdgpu-wave-per-eu"}));
}
