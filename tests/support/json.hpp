#pragma once

#include <nlohmann/json.hpp>

#include "support/test.hpp"

namespace support {

// Every key of `want` must be in `got` with the same value; further keys are free.
inline void require_contains(const nlohmann::json& got, const nlohmann::json& want) {
  nlohmann::json merged = got;
  merged.update(want, true);
  REQUIRE(got.dump() == merged.dump());
}

}  // namespace support
