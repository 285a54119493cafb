#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <regbudget/maybe.hpp>
#include <regbudget/result.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace regbudget::detail {

[[noreturn]] inline void reject(const std::string& why) { throw std::invalid_argument(why); }

[[noreturn]] inline void reject(const Error& error) {
  reject(std::string{error.subject} + ": " + std::string{describe(error.code)});
}

// nlohmann_json would wrap a negative number and cut a fraction without a word.
template <class Json>
std::uint64_t whole_number(const Json& json, std::uint64_t most) {
  if (!json.is_number()) reject(std::string{"expected a number, not "} + json.type_name());
  const auto real = json.template get<double>();
  if (real < 0) reject(json.dump() + " is negative");
  if (real != std::floor(real)) reject(json.dump() + " is not a whole number");
  constexpr double exact_reals = 0x1p53;
  if ((json.is_number_float() && real > exact_reals) || json.template get<std::uint64_t>() > most) {
    reject(json.dump() + " is too large");
  }
  return json.template get<std::uint64_t>();
}

// Reads the members of an object, naming the key in any error and refusing keys that nobody asked for.
template <class Json>
class ObjectReader {
 public:
  explicit ObjectReader(const Json& object) : json_(&object) { expect(object.is_object(), "an object", object); }

  // Calls `use` on the member unless it is missing or null, and says whether it did.
  template <class Use>
  bool visit(std::string_view key, Use use) {
    known_.push_back(key);
    const auto member = json_->find(key);
    if (member == json_->end() || member->is_null()) return false;
    try {
      use(*member);
    } catch (const std::invalid_argument& error) {
      reject(std::string{key} + ": " + error.what());
    }
    return true;
  }

  template <class T>
  bool optional(std::string_view key, T& out) {
    return visit(key, [&](const Json& member) { convert(member, out); });
  }

  template <class T>
  T required(std::string_view key) {
    T out{};
    if (!optional(key, out)) reject("missing key '" + std::string{key} + "'");
    return out;
  }

  void finish() const {
    for (const auto& member : json_->items()) {
      if (std::find(known_.begin(), known_.end(), member.key()) == known_.end())
        reject("unknown key '" + member.key() + "'");
    }
  }

 private:
  static void expect(bool holds, const char* wanted, const Json& json) {
    if (!holds) reject(std::string{"expected "} + wanted + ", not " + json.type_name());
  }

  template <class T>
  static void convert(const Json& json, T& out) {
    if constexpr (std::is_same_v<T, bool>) {
      expect(json.is_boolean(), "true or false", json);
      json.get_to(out);
    } else if constexpr (std::is_unsigned_v<T>) {
      out = static_cast<T>(whole_number(json, static_cast<T>(-1)));
    } else if constexpr (std::is_same_v<T, double>) {
      expect(json.is_number(), "a number", json);
      json.get_to(out);
    } else if constexpr (std::is_same_v<T, std::string>) {
      expect(json.is_string(), "a string", json);
      json.get_to(out);
    } else {
      from_json(json, out);
    }
  }

  template <class T>
  static void convert(const Json& json, Maybe<T>& out) {
    T value{};
    convert(json, value);
    out = value;
  }

  template <class T>
  static void convert(const Json& json, std::vector<T>& out) {
    expect(json.is_array(), "an array", json);
    out.resize(json.size());
    for (std::size_t i = 0; i < out.size(); ++i) {
      try {
        convert(json[i], out[i]);
      } catch (const std::invalid_argument& error) {
        reject("item " + std::to_string(i) + ": " + error.what());
      }
    }
  }

  const Json* json_;
  std::vector<std::string_view> known_;
};

}  // namespace regbudget::detail
