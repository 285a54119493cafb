// Reading JSON strictly, with the key in every message.
#pragma once

#include <regbudget/json.hpp>
#include <string_view>
#include <vector>

#include "support/bad_input.hpp"

namespace regbudget::tool {

using Json = nlohmann::json;

// The "format" of every document that the command prints, and so of a baseline.
inline constexpr std::uint32_t json_format = 1;

// Refuses bad syntax, and nesting or size past the limits.
Json parse_json(std::string_view text);

// An object with one long array, whose tree would take many times the memory of its text.
struct SplitJson {
  // With that array empty.
  Json rest;
  std::vector<std::string_view> items;
};

SplitJson split_json_array(std::string_view text, std::string_view key);

// Refuses `json` unless it `holds`, as "expected an array, not string".
void expect_json(bool holds, std::string_view wanted, const Json& json);

void read_json(const Json& json, bool& out);
void read_json(const Json& json, std::uint32_t& out);
void read_json(const Json& json, std::uint64_t& out);
void read_json(const Json& json, double& out);
void read_json(const Json& json, std::string& out);

template <class T>
void read_json(const Json& json, T& out) {
  from_json(json, out);
}

template <class T>
void read_json(const Json& json, Maybe<T>& out) {
  T value{};
  read_json(json, value);
  out = value;
}

template <class T>
void read_json(const Json& json, std::vector<T>& out) {
  expect_json(json.is_array(), "an array", json);
  out.resize(json.size());
  for (std::size_t i = 0; i < out.size(); ++i) at_place(fmt::format("item {}", i), [&] { read_json(json[i], out[i]); });
}

// Reads the members of an object. A null one counts as missing.
class ObjectReader {
 public:
  explicit ObjectReader(const Json& object) : json_(&object) { expect_json(object.is_object(), "an object", object); }

  // Calls `use` on the member unless it is missing, and says whether it did.
  template <class Use>
  bool visit(std::string_view key, Use use) {
    const Json* member = find(key);
    if (member != nullptr) at_place(key, [&] { use(*member); });
    return member != nullptr;
  }

  template <class T>
  bool optional(std::string_view key, T& out) {
    return visit(key, [&](const Json& member) { read_json(member, out); });
  }

  template <class T>
  T required(std::string_view key) {
    T out{};
    if (!optional(key, out)) refuse("missing key '{}'", key);
    return out;
  }

  // Refuses a key that nobody asked for.
  void finish() const;

 private:
  const Json* find(std::string_view key);

  const Json* json_;
  std::vector<std::string_view> known_;
};

}  // namespace regbudget::tool
