// Taking views of text apart.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <regbudget/base/maybe.hpp>
#include <string>
#include <string_view>

namespace regbudget::tool {

inline const char* start_of(std::string_view text) { return text.data(); }
inline const char* end_of(std::string_view text) { return text.data() + text.size(); }
// From the start of `first` to the end of `last`, which are views of one buffer.
inline std::string_view through(std::string_view first, std::string_view last) {
  return {start_of(first), end_of(last)};
}

inline bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
// ASCII only, so that no locale changes what a file means.
inline char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | ' ') : c; }

// Tells by one load whether a letter is among several, for the loops that see every letter of a file.
class LetterSet {
 public:
  explicit constexpr LetterSet(std::string_view letters) {
    for (const char c : letters) holds_[static_cast<unsigned char>(c)] = true;
  }

  [[nodiscard]] bool contains(char c) const { return holds_[static_cast<unsigned char>(c)]; }

 private:
  std::array<bool, 256> holds_{};
};

inline std::string lowered(std::string_view text) {
  std::string result{text};
  std::ranges::transform(result, result.begin(), lower_case);
  return result;
}

inline bool equal_folded(std::string_view a, std::string_view b) {
  return a.size() == b.size() &&
         std::equal(a.begin(), a.end(), b.begin(), [](char x, char y) { return lower_case(x) == lower_case(y); });
}

inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// Removes and returns the text before the next `separator`, which goes too.
inline std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

// Removes and returns the first line, without its LF or CRLF.
inline std::string_view take_line(std::string_view& text) {
  std::string_view line = take_until(text, '\n');
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

inline bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

// The same for a whole file. `contains` halts at every copy of a part's first letter, and this only at its rarest one.
inline bool file_contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  constexpr std::size_t sample_step = 251;
  std::array<std::size_t, 256> counts{};
  const auto count = [&](char c) -> std::size_t& { return counts[static_cast<unsigned char>(c)]; };
  for (std::size_t at = 0; at < text.size(); at += sample_step) ++count(text[at]);
  for (const std::string_view part : parts) {
    const auto rarest = static_cast<std::size_t>(std::ranges::min_element(part, {}, count) - part.begin());
    for (std::size_t at = rarest; (at = text.find(part[rarest], at)) != std::string_view::npos; ++at) {
      if (text.substr(at - rarest).starts_with(part)) return true;
    }
  }
  return false;
}

inline bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  // Most differ within three letters, sooner than a call of memcmp returns.
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) {
    return prefix.size() <= text.size() &&
           std::mismatch(prefix.begin(), prefix.end(), text.begin()).first == prefix.end();
  });
}

inline bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

// The last part of a path, from any system.
inline std::string_view file_name(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

inline bool consume(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

inline bool consume_folded(std::string_view& text, std::string_view prefix) {
  const bool found = text.size() >= prefix.size() && equal_folded({start_of(text), prefix.size()}, prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

// What follows the first `marker`, or nothing.
inline std::string_view after(std::string_view text, std::string_view marker) {
  const std::size_t at = text.find(marker);
  return at == std::string_view::npos ? std::string_view{} : text.substr(at + marker.size());
}

// What precedes the first of the characters `stops`.
inline std::string_view before_any(std::string_view text, std::string_view stops) {
  return text.substr(0, text.find_first_of(stops));
}

// Removes and returns a leading number, if one is there and fits.
template <class Number = std::uint32_t>
Maybe<Number> take_number(std::string_view& text, int base = 10) {
  Number value = 0;
  const auto [end, error] = std::from_chars(start_of(text), end_of(text), value, base);
  if (error != std::errc{}) return {};
  text = {end, end_of(text)};
  return value;
}

inline Maybe<std::uint32_t> leading_number(std::string_view text) { return take_number(text); }

// The whole of `text` as an integer, as the assembler reads one: the prefixes of C choose the base.
inline Maybe<std::uint32_t> parse_integer(std::string_view text) {
  text = trim(text);
  int base = text.starts_with('0') ? 8 : 10;
  if (consume_folded(text, "0x")) {
    base = 16;
  } else if (consume_folded(text, "0b")) {
    base = 2;
  }
  const Maybe<std::uint32_t> value = take_number(text, base);
  return text.empty() ? value : Maybe<std::uint32_t>{};
}

}  // namespace regbudget::tool
