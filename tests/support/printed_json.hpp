// Holds what the command prints against the keys and values that a test wants.
#pragma once

#include "support/json.hpp"
#include "support/shell.hpp"

namespace support {

inline void require_answer(const char* request, const char* want) {
  INFO(request);
  const std::string line = nlohmann::json::parse(request).dump();
  require_contains(nlohmann::json::parse(Scratch{}.succeed("regbudget query", line)), nlohmann::json::parse(want));
}

inline void require_document(const std::string& arguments, const char* want) {
  INFO(arguments);
  const Outcome outcome = Scratch{}.run("regbudget " + arguments + " --json");
  require_contains(nlohmann::json::parse(outcome.out), nlohmann::json::parse(want));
}

}  // namespace support
