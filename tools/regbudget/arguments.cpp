#include "arguments.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <vector>

#include "bad_input.hpp"

namespace regbudget::tool {
namespace {

std::uint32_t scaled_number(std::string_view digits, std::uint32_t scale, std::string_view whole) {
  digits = detail::trim(digits);
  const int base = detail::consume_folded(digits, "0x") ? 16 : 10;
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (digits.starts_with('-')) refuse("'{}' is negative", whole);
  if (error == std::errc::result_out_of_range || value > UINT32_MAX / scale) refuse("'{}' is too large", whole);
  if (error != std::errc{} || end != digits.end()) refuse("'{}' is not a whole number", whole);
  return value * scale;
}

std::size_t edit_distance(std::string_view typed, std::string_view name) {
  std::vector<std::size_t> row(name.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : typed) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replace = diagonal + (detail::lower_case(letter) == detail::lower_case(name[i - 1]) ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replace, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string_view nearest_name(std::string_view typed) {
  std::vector<std::string_view> names;
  names.reserve(gpus.size() + products.size());
  for (const Gpu& gpu : gpus) names.push_back(gpu.name);
  for (const Product& product : products) names.push_back(product.name);
  // On a tie the longest common start wins, so that gfx940 finds gfx942 and not gfx900.
  return std::ranges::min(names, {}, [&](std::string_view name) {
    const auto common =
        std::ranges::mismatch(typed, name, {}, detail::lower_case, detail::lower_case).in1 - typed.begin();
    return std::pair{edit_distance(typed, name), -common};
  });
}

}  // namespace

std::uint32_t parse_number(std::string_view text) { return scaled_number(text, 1, text); }

Bytes parse_bytes(std::string_view text) {
  constexpr std::uint32_t kib = 1024;
  constexpr std::array<std::pair<std::string_view, std::uint32_t>, 6> units{
      {{"KiB", kib}, {"KB", kib}, {"K", kib}, {"MiB", kib * kib}, {"MB", kib * kib}, {"M", kib * kib}}};
  text = detail::trim(text);
  for (const auto& [unit, scale] : units) {
    const std::size_t digits = detail::over(text.size(), unit.size());
    if (detail::equal_folded(text.substr(digits), unit))
      return Bytes{scaled_number(text.substr(0, digits), scale, text)};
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
  for (const Rules rules : {Rules::llvm23, Rules::llvm22}) {
    if (detail::equal_folded(text, name(rules))) return rules;
  }
  refuse("'{}' is no rule set; use llvm23 or llvm22", text);
}

std::uint32_t parse_wave_size(std::string_view text) {
  const std::uint32_t size = parse_number(text);
  if (size != 32 && size != 64) refuse("a wave has 32 or 64 threads, not {}", size);
  return size;
}

Target choose_target(std::string_view id, const Mode& mode) {
  const Result<Target> target = find_target(id, mode);
  if (target) return *target;
  const Error& error = target.error();
  if (error.code == ErrorCode::unknown_gpu) {
    const std::string_view typed = error.subject.substr(0, 64);
    refuse("unknown GPU '{}'; did you mean {}? ('regbudget targets' lists them)", typed, nearest_name(typed));
  }
  if (error.code == ErrorCode::unsupported_wave_size) refuse("{} does not run wave{}", error.subject, mode.wave_size);
  refuse("{}: {}", id, describe(error.code));
}

}  // namespace regbudget::tool
