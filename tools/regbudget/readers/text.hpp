// Bytes to text, and text to lines.
#pragma once

#include <memory>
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

}  // namespace regbudget::tool
