#include "render/json.hpp"

#include <fmt/format.h>

namespace regbudget::tool {

std::string json_line(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

void print_document(Json document) {
  document["format"] = json_format;
  fmt::print("{}\n", document.dump(2, ' ', true, Json::error_handler_t::replace));
}

void print_document(Json document, std::string_view key, const std::vector<std::string>& items) {
  document["format"] = json_format;
  std::string head = json_line(document);
  head.back() = ',';
  fmt::print("{}\"{}\":[", head, key);
  for (const std::string& item : items) fmt::print("{}\n{}", &item == items.data() ? "" : ",", item);
  fmt::print("\n]}}\n");
}

}  // namespace regbudget::tool
