#pragma once

#include <cstddef>
#include <regbudget/base/maybe.hpp>
#include <regbudget/detail/arithmetic.hpp>
#include <string_view>

namespace regbudget::detail {

constexpr char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// Removes `prefix`, in any letter case, if `text` starts with it.
constexpr bool consume_folded(std::string_view& text, std::string_view prefix) {
  if (text.size() < prefix.size()) return false;
  for (std::size_t i = 0; i < prefix.size(); ++i) {
    if (lower_case(text[i]) != lower_case(prefix[i])) return false;
  }
  text.remove_prefix(prefix.size());
  return true;
}

constexpr bool starts_folded(std::string_view text, std::string_view prefix) { return consume_folded(text, prefix); }

constexpr bool equal_folded(std::string_view a, std::string_view b) {
  return a.size() == b.size() && starts_folded(a, b);
}

// Removes and returns the text before the next `separator`, which goes too.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  std::size_t size = 0;
  while (size < text.size() && text[size] != separator) ++size;
  std::string_view head = text;
  head.remove_suffix(text.size() - size);
  text.remove_prefix(lesser(size + 1, text.size()));
  return head;
}

constexpr Maybe<u32> parse_digits(std::string_view text, u32 base) {
  if (text.empty()) return {};
  u64 value = 0;
  for (const char raw : text) {
    const char c = lower_case(raw);
    u32 digit = base;
    if (c >= '0' && c <= '9') digit = static_cast<u32>(c - '0');
    if (c >= 'a' && c <= 'f') digit = static_cast<u32>(c - 'a') + 10;
    value = (value * base) + digit;
    if (digit >= base || value > u32_max) return {};
  }
  return static_cast<u32>(value);
}

// An integer as LLVM reads it from an attribute, where the prefixes of C choose the base.
constexpr Maybe<u32> parse_attribute_integer(std::string_view text) {
  text = trim(text);
  if (consume_folded(text, "0x")) return parse_digits(text, 16);
  if (consume_folded(text, "0b")) return parse_digits(text, 2);
  return parse_digits(text, text.starts_with('0') ? 8 : 10);
}

}  // namespace regbudget::detail
