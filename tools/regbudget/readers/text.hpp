// Bytes to text, and text to lines.
#pragma once

#include <charconv>
#include <memory>
#include <regbudget/detail/text.hpp>
#include <regbudget/gpu.hpp>
#include <string>
#include <string_view>

struct UConverter;

namespace regbudget::tool {

// Turns a stream into UTF-8. ICU reads the byte order mark; with none, the bytes pass as they are.
class TextDecoder {
 public:
  // The text of the next chunk. It points into `bytes` or into this decoder, until the next call.
  std::string_view decode(std::string_view bytes);

 private:
  bool started_ = false;
  std::shared_ptr<UConverter> from_;
  std::shared_ptr<UConverter> to_;
  std::string text_;
};

// Removes and returns the first line, without its LF or CRLF.
inline std::string_view take_line(std::string_view& text) {
  const std::size_t end = text.find('\n');
  std::string_view line = text.substr(0, end);
  text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

using detail::trim;

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

inline bool consume(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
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

// Removes and returns a leading decimal number, if one is there and fits.
inline Maybe<std::uint32_t> take_number(std::string_view& text) {
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{}) return {};
  text = {end, text.end()};
  return value;
}

inline Maybe<std::uint32_t> leading_number(std::string_view text) { return take_number(text); }

// The rules of the compiler that a string such as "AMD clang version 22.0.0" names, if it names one.
inline Maybe<Rules> producer_rules(std::string_view text) {
  const Maybe<std::uint32_t> version = leading_number(after(text, "clang version "));
  if (!version) return {};
  return *version < 23 ? Rules::llvm22 : Rules::llvm23;
}

}  // namespace regbudget::tool
