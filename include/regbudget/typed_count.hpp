// Opt-in: counts as people type them, in a flag, a form or a link.
#pragma once

#include <cstdint>
#include <regbudget/base/result.hpp>
#include <regbudget/detail/text.hpp>
#include <regbudget/rules/attributes.hpp>
#include <string_view>

namespace regbudget {

namespace detail {

// Removes a binary unit from the end of `text`, and returns its size.
constexpr u32 take_unit(std::string_view& text) {
  for (const std::string_view unit : {"KiB", "KB", "K", "MiB", "MB", "M"}) {
    if (text.size() <= unit.size() || !equal_folded({text.end() - unit.size(), text.end()}, unit)) continue;
    text.remove_suffix(unit.size());
    return unit.front() == 'K' ? 1024 : 1024 * 1024;
  }
  return 1;
}

// True for "16,384", where a comma stands before every three characters.
constexpr bool has_thousands(std::string_view digits) {
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if ((digits[i] == ',') != ((digits.size() - i) % 4 == 0)) return false;
  }
  return !digits.starts_with(',') && !digits.starts_with('0');
}

// Errors quote `typed`, of which `part` is a piece.
constexpr Result<u32> read_part(std::string_view part, std::string_view typed) {
  std::string_view text = trim(part);
  const u32 unit = take_unit(text);
  text = trim(text);
  const bool is_negative = consume_folded(text, "-");
  const u32 base = consume_folded(text, "0x") ? 16 : 10;
  const bool is_grouped = base == 10 && has_thousands(text);
  if (text.empty()) return Error{ErrorCode::not_a_count, typed};
  u64 value = 0;
  for (const char& letter : text) {
    if (is_grouped && letter == ',') continue;
    const Maybe<u32> digit = parse_digits({&letter, 1}, base);
    if (!digit) return Error{ErrorCode::not_a_count, typed};
    value = lesser((value * base) + *digit, u64{u32_max} + 1);
  }
  if (is_negative) return Error{ErrorCode::negative_count, typed};
  if (value * unit > u32_max) return Error{ErrorCode::count_too_large, typed};
  return static_cast<u32>(value * unit);
}

}  // namespace detail

/// The count in "16384", "16,384", "0x4000", "16K" or "16 KiB". An error's subject is `text`.
constexpr Result<std::uint32_t> read_count(std::string_view text) { return detail::read_part(text, text); }

/// One count, or two as "64:256" or "64,256". Nobody writes 24 as "024", so "1,024" is one count.
constexpr Result<Request<std::uint32_t>> read_counts(std::string_view text) {
  std::string_view second = text;
  std::string_view first = detail::take_until(second, ':');
  if (first.size() == text.size()) {
    second = text;
    first = detail::take_until(second, ',');
    if (second.starts_with('0') && detail::has_thousands(detail::trim(text))) first = text;
  }
  const Result<std::uint32_t> min = detail::read_part(first, text);
  if (!min) return min.error();
  if (first.size() == text.size()) return Request<std::uint32_t>{*min};
  const Result<std::uint32_t> max = detail::read_part(second, text);
  if (!max) return max.error();
  return Request<std::uint32_t>{*min, *max};
}

/// Stores plain numbers in a typed field. False, with no change, if there are two and the field takes one.
template <class Kind>
constexpr bool set_counts(Count<Kind>& field, const Request<std::uint32_t>& counts) {
  if (!counts.max) field = Count<Kind>{counts.min};
  return !counts.max;
}

/// The same for a range, which one number makes exact.
template <class T>
constexpr bool set_counts(Range<T>& field, const Request<std::uint32_t>& counts) {
  field = {T{counts.min}, T{counts.max.value_or(counts.min)}};
  return true;
}

/// The same for a request.
template <class T>
constexpr bool set_counts(Request<T>& field, const Request<std::uint32_t>& counts) {
  field = detail::typed<T>(counts);
  return true;
}

/// The same for a field that may be absent.
template <class T>
constexpr bool set_counts(Maybe<T>& field, const Request<std::uint32_t>& counts) {
  T value{};
  if (!set_counts(value, counts)) return false;
  field = value;
  return true;
}

/// Reads `text` into a field of any type that `set_counts` takes. An error changes nothing.
template <class Field>
[[nodiscard]] constexpr Maybe<Error> read_field(Field& field, std::string_view text) {
  if (const auto counts = read_counts(text); counts && set_counts(field, *counts)) return {};
  // The field takes one count, so a comma can only set thousands apart.
  const Result<std::uint32_t> count = read_count(text);
  if (!count) return count.error();
  set_counts(field, {*count});
  return {};
}

}  // namespace regbudget
