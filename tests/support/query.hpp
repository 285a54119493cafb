#pragma once

#include <nlohmann/json.hpp>

#include "render/what_if/what_if.hpp"

namespace support {

// What `regbudget query` answers, without a process.
inline nlohmann::json answer(const nlohmann::json& request) {
  return regbudget::tool::query_json(regbudget::tool::answer_query(request));
}

}  // namespace support
