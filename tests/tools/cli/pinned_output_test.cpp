// The file holds what a released build printed, less the text for people. scripts/record-output writes it.
#include <sstream>

#include "support/json.hpp"
#include "support/shell.hpp"

using nlohmann::json;
using namespace support;

TEST_CASE("the pinned JSON is a subset of today's on every fixture") {
  std::istringstream lines{read_file(source_file("tests/data/pinned-output.jsonl"))};
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    const json recorded = json::parse(line);
    const std::string arguments = recorded["arguments"];
    INFO(arguments);
    require_contains(json::parse(Scratch{}.run("cd $DATA && regbudget " + arguments).out), recorded["printed"]);
  }
  REQUIRE(count >= 25);
}
