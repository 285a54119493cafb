#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/test.hpp"

namespace support {

// Every key of `want` must be in `got` with the same value, at any depth; further keys are free.
inline void require_contains(const nlohmann::json& got, const nlohmann::json& want) {
  struct Place {
    std::string path;
    const nlohmann::json* got;
    const nlohmann::json* want;
  };
  std::string differences;
  for (std::vector<Place> open{{"", &got, &want}}; !open.empty();) {
    const auto [path, has, wants] = open.back();
    open.pop_back();
    if (has != nullptr && has->is_object() && wants->is_object()) {
      for (auto member = wants->begin(); member != wants->end(); ++member) {
        const auto found = has->find(member.key());
        open.push_back({path + "/" + member.key(), found == has->end() ? nullptr : &*found, &*member});
      }
    } else if (has != nullptr && has->is_array() && wants->is_array() && has->size() == wants->size()) {
      for (std::size_t i = 0; i < wants->size(); ++i)
        open.push_back({path + "/" + std::to_string(i), &(*has)[i], &(*wants)[i]});
    } else if (has == nullptr || *has != *wants) {
      differences += path + " is " + (has == nullptr ? "missing" : has->dump()) + ", not " + wants->dump() + "\n";
    }
  }
  INFO(differences);
  REQUIRE(differences.empty());
}

}  // namespace support
