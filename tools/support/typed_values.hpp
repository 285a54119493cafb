// Values as people type them. Each function refuses what it cannot read, naming the cause.
#pragma once

#include <cstdint>
#include <regbudget/regbudget.hpp>
#include <regbudget/typed_count.hpp>
#include <string_view>

namespace regbudget::tool {

[[noreturn]] void refuse_count(const Error& error);

// A count, a `Range` or a `Request` of the library.
template <class Field>
Field parse_field(std::string_view text) {
  Field field{};
  if (const Maybe<Error> error = read_field(field, text)) refuse_count(*error);
  return field;
}

std::uint32_t parse_number(std::string_view text);
Rules parse_rules(std::string_view text);
std::uint32_t parse_wave_size(std::string_view text);

}  // namespace regbudget::tool
