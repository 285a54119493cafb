#include "render/json.hpp"

#include <fmt/format.h>

namespace regbudget::tool {

std::string json_line(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

void print_document(Json document) {
  document["format"] = json_format;
  fmt::print("{}\n", document.dump(2, ' ', true, Json::error_handler_t::replace));
}

}  // namespace regbudget::tool
