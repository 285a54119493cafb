// Output for programs.
#pragma once

#include <regbudget/json.hpp>
#include <string>

namespace regbudget::tool {

using Json = nlohmann::json;

inline constexpr int json_format = 1;

// On one line, in ASCII, so that no name in it can drive a terminal. Invalid UTF-8 becomes U+FFFD.
std::string json_line(const Json& json);

// Prints `document` with its format number.
void print_document(Json document);

}  // namespace regbudget::tool
