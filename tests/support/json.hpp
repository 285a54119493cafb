#pragma once

#include <nlohmann/json.hpp>

#include "support/test.hpp"

namespace support {

// Every key of `want` must be in `got` with the same value, at any depth; further keys are free.
inline void require_contains(const nlohmann::json& got, const nlohmann::json& want) {
  nlohmann::json differences = nlohmann::json::array();
  for (const nlohmann::json& change : nlohmann::json::diff(want, got)) {
    const bool adds_key = change["op"] == "add" && !change["path"].get<std::string>().ends_with("/-");
    if (!adds_key) differences.push_back(change);
  }
  REQUIRE(differences.dump() == "[]");
}

}  // namespace support
