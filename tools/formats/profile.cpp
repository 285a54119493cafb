#include "formats/profile.hpp"

#include "formats/json.hpp"

namespace regbudget::tool {
namespace {

constexpr std::uint32_t profile_format = 1;

FunctionProfile read_function_profile(const Json& json) {
  ObjectReader object{json};
  FunctionProfile counts{object.required<std::uint64_t>("entry_waves"), {}};
  object.visit("blocks", [&](const Json& blocks) {
    expect_json(blocks.is_object(), "an object", blocks);
    for (const auto& block : blocks.items()) {
      if (!block.value().is_null()) at_place(block.key(), [&] { read_json(block.value(), counts.waves[block.key()]); });
    }
  });
  object.finish();
  return counts;
}

}  // namespace

Profile read_profile(std::string_view text) {
  const Json json = parse_json(text);
  ObjectReader object{json};
  if (const auto format = object.required<std::uint32_t>("format"); format != profile_format) {
    refuse("this release reads profiles of format {}, not {}", profile_format, format);
  }
  Profile profiles;
  const bool has_functions = object.visit("functions", [&](const Json& functions) {
    expect_json(functions.is_object(), "an object", functions);
    for (const auto& function : functions.items())
      profiles[function.key()] = at_place(function.key(), [&] { return read_function_profile(function.value()); });
  });
  object.finish();
  if (!has_functions) refuse("missing key 'functions'");
  return profiles;
}

}  // namespace regbudget::tool
