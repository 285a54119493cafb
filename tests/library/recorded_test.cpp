// The answers of LLVM that `./dev record` wrote down, from the library alone.
#include <regbudget/advice/assessment.hpp>
#include <regbudget/json.hpp>
#include <regbudget/what_if.hpp>

#include "support/replay.hpp"

using nlohmann::json;
using namespace regbudget;
using namespace support;

namespace {

Target target_of(const json& request) {
  const Mode mode{*find_rules(request.value("rules", "llvm23")), request.value("wave_size", 0U),
                  request.value("cu_mode", false), request.value("dynamic_vgpr_block", 0U)};
  return *find_target(request["target"].get<std::string>(), mode);
}

json occupancy_answer(const Target& target, const json& request) {
  LaunchRequest launch;
  each_field(launch, [&]<class Field>(const char* key, Field& field, auto /*help*/) {
    if (!request.contains(key)) return;
    if constexpr (requires { *field; }) {
      field = request[key].get<std::remove_cvref_t<decltype(*field)>>();
    } else {
      field = request[key].get<Field>();
    }
  });
  return what_if(target, *make_launch(target, launch));
}

json fit_answer(const Excess& over) {
  json helps;
  for (const RegisterKind kind : {RegisterKind::sgpr, RegisterKind::vgpr, RegisterKind::agpr})
    helps[name(kind)] = over.saving_helps(kind);
  return {{"excess", over}, {"fits", over.fits()}, {"vectors_fit", over.vectors_fit()}, {"saving_helps", helps}};
}

json library_answer(const json& request) {
  const std::string op = request["op"];
  const auto attributes = request.value("attributes", Attributes{});
  const Target target = with_attributes(target_of(request), attributes);
  if (op == "target") return target;
  if (op == "limits") return limits(target, request["waves"].get<Waves>());
  if (op == "occupancy") return occupancy_answer(target, request);
  const Budget allowed =
      request.contains("waves") ? budget(target, request["waves"].get<Waves>()) : budget(target, attributes);
  if (op == "budget") return allowed;
  if (op == "fit") return fit_answer(excess(target, allowed, request["pressure"].get<Pressure>()));
  REQUIRE(op == "compare");
  return {{"less", less(target, allowed, request["a"].get<Pressure>(), request["b"].get<Pressure>(),
                        request.value("max_waves", no_wave_cap))}};
}

}  // namespace

TEST_CASE("cases from public bug reports") { replay("tests/data/cases.jsonl", 16, library_answer); }

TEST_CASE("answers recorded from LLVM 22") { replay("tests/data/llvm22.jsonl", 1000, library_answer); }

TEST_CASE("the default rules give the occupancy that clang 23 printed") {
  std::istringstream lines{read_file(source_file("tests/data/clang23.jsonl"))};
  int differing_from_llvm22 = 0;
  for (std::string line; std::getline(lines, line);) {
    INFO(line);
    json test = json::parse(line);
    test["request"].erase("rules");
    REQUIRE(library_answer(test["request"])["waves"][1] == test["printed"]);
    test["request"]["rules"] = "llvm22";
    if (library_answer(test["request"])["waves"][1] != test["printed"]) ++differing_from_llvm22;
  }
  // Otherwise the record could not tell the two rule sets apart.
  REQUIRE(differing_from_llvm22 >= 10);
}

TEST_CASE("the llvm24 rules give the occupancy that the code generator of Triton 3.9 printed") {
  std::istringstream lines{read_file(source_file("tests/data/llvm24.jsonl"))};
  int differing_from_llvm23 = 0;
  for (std::string line; std::getline(lines, line);) {
    INFO(line);
    json test = json::parse(line);
    REQUIRE(library_answer(test["request"])["waves"][1] == test["printed"]);
    test["request"]["rules"] = "llvm23";
    if (library_answer(test["request"])["waves"][1] != test["printed"]) ++differing_from_llvm23;
  }
  REQUIRE(differing_from_llvm23 >= 10);
}

TEST_CASE("from LLVM 23 on, the SGPRs that pad a descriptor count in the printed occupancy") {
  // For at most 9 waves, clang 22 and 23 and LLVM 24 ask for 25 VGPRs and 65 SGPRs. They print 9, 8 and 8.
  const FinishedKernel kernel{{{.vgprs = Vgprs{1}, .sgprs = Sgprs{4}}}, Allocation{TotalVgprs{25}, Sgprs{65}}};
  for (const auto& [rules, printed] : {std::pair{Rules::llvm22, 9}, {Rules::llvm23, 8}, {Rules::llvm24, 8}})
    CHECK(assess(*find_target("gfx900", {rules}), kernel).waves.max == Waves{printed});
}

TEST_CASE("a workgroup of gfx13 may take all the LDS of its CU or WGP") {
  const auto resident = [](std::uint32_t bytes, bool cu_mode) {
    return residency(*find_target("gfx1310", {.cu_mode = cu_mode}), {.lds = Bytes{bytes}}).workgroups.value();
  };
  CHECK(std::array{resident(196608, false), resident(196609, false), resident(98304, true), resident(98305, true)} ==
        std::array{1U, 0U, 1U, 0U});
}

TEST_CASE("values survive a trip through JSON") {
  constexpr Usage usage{Vgprs{1}, Agprs{2}, Sgprs{3}, Bytes{4}, Bytes{5}, {Threads{6}, Threads{7}}};
  CHECK(nlohmann::ordered_json(usage).get<Usage>() == usage);
  constexpr Pressure pressure{Sgprs{1}, Vgprs{2}, Agprs{3}, Avgprs{4}, Sgprs{5}, Vgprs{6}, Agprs{7}, Avgprs{8}};
  CHECK(json(pressure).get<Pressure>() == pressure);
}
