// Output for programs.
#pragma once

#include <regbudget/json.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace regbudget::tool {

using Json = nlohmann::json;

inline constexpr int json_format = 1;

// On one line, in ASCII, so that no name in it can drive a terminal. Invalid UTF-8 becomes U+FFFD.
std::string json_line(const Json& json);

// Prints `document` with its format number.
void print_document(Json document);

// The same with a long list under `key`, whose `items` are JSON text already: a tree of it all would be far larger.
void print_document(Json document, std::string_view key, const std::vector<std::string>& items);

}  // namespace regbudget::tool
