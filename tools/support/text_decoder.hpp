#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace regbudget::tool {

// Turns a stream into UTF-8. It is UTF-16 if it starts with that byte order mark; other bytes pass as they are.
class TextDecoder {
 public:
  // The text of the next chunk. It points into `bytes` or into this decoder, until the next call.
  std::string_view decode(std::string_view bytes);

 private:
  bool started_ = false;
  std::shared_ptr<void> from_utf16_;
  // The start of a character that the next chunk completes.
  std::string pending_;
  std::string text_;
};

}  // namespace regbudget::tool
