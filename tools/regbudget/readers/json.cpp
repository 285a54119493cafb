#include "readers/json.hpp"

#include "bad_input.hpp"
#include "input_limits.hpp"

namespace regbudget::tool {
namespace {

// nlohmann_json has no limits of its own, and its parser with a callback is quadratic on long arrays.
void check_shape(std::string_view text) {
  std::size_t depth = 0;
  std::size_t values = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      if (c == '\\') ++i;
      continue;
    }
    const bool opens = c == '[' || c == '{';
    if (opens && ++depth > limit::nesting) refuse("JSON is nested more than {} deep", limit::nesting);
    if ((c == ']' || c == '}') && depth > 0) --depth;
    if ((opens || c == ',') && ++values > limit::json_values)
      refuse("JSON has more than {} values", limit::json_values);
  }
}

}  // namespace

Json parse_json(std::string_view text) {
  check_shape(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    refuse("not valid JSON: {}", message.substr(message.find("] ") + 2, 300));
  }
}

}  // namespace regbudget::tool
