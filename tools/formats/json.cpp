#include "formats/json.hpp"

#include "support/bad_input.hpp"
#include "support/input_limits.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// Calls `visit` with each bracket and comma outside strings, its place, and the depth inside it.
template <class Visit>
void each_mark(std::string_view text, Visit visit) {
  std::size_t depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      for (++i; i < text.size() && text[i] != '"'; ++i) {
        if (text[i] == '\\') ++i;
      }
      continue;
    }
    if (c == '[' || c == '{') visit(c, i, ++depth);
    if (c == ',') visit(c, i, depth);
    if ((c == ']' || c == '}') && depth > 0) visit(c, i, depth--);
  }
}

// nlohmann_json has no limits of its own, and its parser with a callback is quadratic on long arrays.
void check_shape(std::string_view text) {
  std::size_t values = 0;
  each_mark(text, [&](char mark, std::size_t, std::size_t depth) {
    if (depth > limit::nesting) refuse("JSON is nested more than {} deep", limit::nesting);
    if (mark != ']' && mark != '}' && ++values > limit::json_values)
      refuse("JSON has more than {} values", limit::json_values);
  });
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

SplitJson split_json_array(std::string_view text, std::string_view key) {
  const std::string quoted = fmt::format("\"{}\"", key);
  SplitJson split;
  std::string_view head;
  std::string_view tail;
  std::size_t start = 0;
  each_mark(text, [&](char mark, std::size_t at, std::size_t depth) {
    if (depth != 2 || !tail.empty()) return;
    if (head.empty()) {
      const std::string_view before = trim(text.substr(0, at));
      if (mark == '[' && before.ends_with(':') && trim(before.substr(0, before.size() - 1)).ends_with(quoted))
        head = text.substr(0, start = at + 1);
      return;
    }
    const std::string_view item = trim(text.substr(start, at - start));
    if (mark == ',' || !item.empty() || !split.items.empty()) split.items.push_back(item);
    if (split.items.size() > limit::json_values) refuse("JSON has more than {} values", limit::json_values);
    start = at + 1;
    if (mark != ',') tail = text.substr(at);
  });
  if (!head.empty() && tail.empty()) refuse("not valid JSON: the list of {} has no end; the file is cut short", key);
  split.rest = parse_json(head.empty() ? std::string{text} : std::string{head}.append(tail));
  return split;
}

void expect_json(bool holds, std::string_view wanted, const Json& json) {
  if (!holds) refuse("expected {}, not {}", wanted, json.type_name());
}

void read_json(const Json& json, bool& out) {
  expect_json(json.is_boolean(), "true or false", json);
  json.get_to(out);
}

void read_json(const Json& json, std::uint32_t& out) { out = json.get<Bytes>().value(); }

void read_json(const Json& json, std::uint64_t& out) {
  // Above 2^53 a real number no longer names one integer.
  const double real = json.is_number_float() ? json.get<double>() : -1;
  const bool is_whole = json.is_number_unsigned() || (real >= 0 && real <= 0x1p53 && real == std::floor(real));
  out = is_whole ? json.get<std::uint64_t>() : json.get<Bytes>().value();
}

void read_json(const Json& json, double& out) {
  expect_json(json.is_number(), "a number", json);
  json.get_to(out);
}

void read_json(const Json& json, std::string& out) {
  expect_json(json.is_string(), "a string", json);
  json.get_to(out);
}

const Json* ObjectReader::find(std::string_view key) {
  known_.push_back(key);
  const auto member = json_->find(key);
  return member == json_->end() || member->is_null() ? nullptr : &*member;
}

void ObjectReader::finish() const {
  for (const auto& member : json_->items()) {
    if (std::ranges::count(known_, member.key()) == 0) refuse("unknown key '{}'", member.key());
  }
}

}  // namespace regbudget::tool
