// Builds an nlohmann_json tree from figures.
#pragma once

#include <regbudget/advice/figures.hpp>
#include <string_view>

namespace regbudget::detail {

// One piece of advice is left out, since its message needs the target.
template <class T>
concept WrittenAsFigures = (HasFigures<T> && !std::is_same_v<T, Advice>) || Counting<T> || is_instance<T, Range> ||
                           std::is_same_v<T, ResourceSet> || std::is_same_v<T, WordedAdvice>;

template <class Json>
struct JsonWriter {
  Json* json;

  void value(auto scalar) const { *json = scalar; }
  void object(auto fill) const {
    *json = Json::object();
    fill();
  }
  void list(auto fill) const {
    *json = Json::array();
    fill();
  }
  [[nodiscard]] JsonWriter key(std::string_view name) const { return {&(*json)[name]}; }
  [[nodiscard]] JsonWriter item() const { return {&json->emplace_back()}; }
};

}  // namespace regbudget::detail
