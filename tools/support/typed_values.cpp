#include "support/typed_values.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "support/bad_input.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

std::uint32_t scaled_number(std::string_view digits, std::uint32_t scale, std::string_view whole) {
  digits = trim(digits);
  const int base = consume_folded(digits, "0x") ? 16 : 10;
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(start_of(digits), end_of(digits), value, base);
  if (digits.starts_with('-')) refuse("'{}' is negative", whole);
  if (error == std::errc::result_out_of_range || value > UINT32_MAX / scale) refuse("'{}' is too large", whole);
  if (error != std::errc{} || end != end_of(digits)) refuse("'{}' is not a whole number", whole);
  return value * scale;
}

}  // namespace

std::uint32_t parse_number(std::string_view text) { return scaled_number(text, 1, text); }

Bytes parse_bytes(std::string_view text) {
  constexpr std::uint32_t kib = 1024;
  constexpr std::array<std::pair<std::string_view, std::uint32_t>, 6> units{
      {{"KiB", kib}, {"KB", kib}, {"K", kib}, {"MiB", kib * kib}, {"MB", kib * kib}, {"M", kib * kib}}};
  text = trim(text);
  for (const auto& [unit, scale] : units) {
    const std::size_t digits = text.size() - std::min(text.size(), unit.size());
    if (equal_folded(text.substr(digits), unit)) return Bytes{scaled_number(text.substr(0, digits), scale, text)};
  }
  return Bytes{parse_number(text)};
}

Request<std::uint32_t> parse_request(std::string_view text) {
  const std::size_t separator = text.find_first_of(":,");
  if (separator == std::string_view::npos) return {parse_number(text)};
  return {scaled_number(text.substr(0, separator), 1, text), scaled_number(text.substr(separator + 1), 1, text)};
}

Range<Threads> parse_workgroup(std::string_view text) {
  const Request<std::uint32_t> sizes = parse_request(text);
  return {Threads{sizes.min}, Threads{sizes.max.value_or(sizes.min)}};
}

Rules parse_rules(std::string_view text) {
  if (const Maybe<Rules> rules = find_rules(text)) return *rules;
  refuse("'{}' is no rule set; use llvm23, llvm22 or llvm19", text);
}

std::uint32_t parse_wave_size(std::string_view text) {
  const std::uint32_t size = parse_number(text);
  if (size != 32 && size != 64) refuse("a wave has 32 or 64 threads, not {}", size);
  return size;
}

}  // namespace regbudget::tool
