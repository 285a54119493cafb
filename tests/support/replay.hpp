#pragma once

#include <sstream>

#include "support/files.hpp"
#include "support/json.hpp"

namespace support {

// Each line of `file` has a `request`, and what to `expect` of the answer.
inline void replay(std::string_view file, int at_least, nlohmann::json (*answer)(const nlohmann::json&)) {
  std::istringstream lines{read_file(source_file(file))};
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    INFO(line);
    const nlohmann::json test = nlohmann::json::parse(line);
    require_contains(answer(test["request"]), test["expect"]);
  }
  REQUIRE(count >= at_least);
}

}  // namespace support
