// Strict reading of counts. nlohmann_json would wrap a negative number and cut a fraction without a word.
#pragma once

#include <cmath>
#include <regbudget/detail/arithmetic.hpp>
#include <stdexcept>
#include <string>

namespace regbudget::detail {

[[noreturn]] inline void reject(const std::string& why) { throw std::invalid_argument(why); }

template <class Json>
u32 whole_number(const Json& json) {
  if (!json.is_number()) reject(std::string{"expected a number, not "} + json.type_name());
  const auto real = json.template get<double>();
  if (real < 0) reject(json.dump() + " is negative");
  if (real != std::floor(real)) reject(json.dump() + " is not a whole number");
  if (real > u32_max) reject(json.dump() + " is too large");
  return static_cast<u32>(real);
}

// Reads an object into the members that `each_member` lists, and names the key in any error.
template <class Json, class EachMember>
void read_members(const Json& object, EachMember each_member) {
  if (!object.is_object()) reject(std::string{"expected an object, not "} + object.type_name());
  for (const auto& given : object.items()) {
    bool known = false;
    each_member([&](const char* key, auto& member) {
      if (given.key() != key) return;
      known = true;
      try {
        if (!given.value().is_null()) from_json(given.value(), member);
      } catch (const std::invalid_argument& error) {
        reject(given.key() + ": " + error.what());
      }
    });
    if (!known) reject("unknown key '" + given.key() + "'");
  }
}

}  // namespace regbudget::detail
