#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "support/text_decoder.hpp"

namespace regbudget::tool {

// A file's content: mapped, so that only what is read costs anything, or read whole from a pipe. "-" is standard input.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile() = default;

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  // As UTF-8. Call it once.
  std::string_view text();

 private:
  std::shared_ptr<void> mapping_;
  std::string piped_;
  std::string_view bytes_;
  TextDecoder decoder_;
};

// How messages name `path`.
inline std::string display_name(const std::string& path) { return path == "-" ? "standard input" : path; }

}  // namespace regbudget::tool
