// The JSON of the reports on functions, in the pieces that tests compare.
#pragma once

#include <algorithm>
#include <string>

#include "support/json.hpp"
#include "support/shell.hpp"

namespace support {

// The functions that `regbudget ARGUMENTS` reports on, by name.
inline nlohmann::json reports_by_name(const Scratch& dir, const std::string& arguments, const std::string& input = "") {
  const auto document = nlohmann::json::parse(dir.succeed("regbudget " + arguments + " --json", input));
  nlohmann::json reports;
  for (const auto& function : document["functions"]) reports[function["name"].get<std::string>()] = function;
  return reports;
}

inline bool is_advised(const nlohmann::json& function, const std::string& code) {
  return std::ranges::any_of(function["advice"], [&](const nlohmann::json& advice) { return advice["code"] == code; });
}

inline nlohmann::json spill_kinds_of(const nlohmann::json& function) {
  nlohmann::json kinds = nlohmann::json::array();
  for (const auto& spill : function["spills"]) kinds.push_back(spill["kind"]);
  return kinds;
}

}  // namespace support
