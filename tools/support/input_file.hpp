#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "support/text_decoder.hpp"

namespace regbudget::tool {

// Bytes that are in memory already, and whatever keeps them there.
struct Buffer {
  std::string_view bytes;
  std::shared_ptr<const void> owner{};
};

Buffer buffer_of(std::string bytes);

// A file's content: mapped, so that only what is read costs anything, or read whole from a pipe. "-" is standard input.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  explicit InputFile(Buffer buffer) : buffer_(std::move(buffer)) {}
  // Content that comes piece by piece, while the visitor returns true. Its `bytes` are only the first piece.
  using Pieces = std::function<void(const std::function<bool(std::string_view)>&)>;
  explicit InputFile(Pieces pieces);

  [[nodiscard]] bool is_whole() const { return !pieces_; }

  [[nodiscard]] std::string_view bytes() const { return buffer_.bytes; }
  [[nodiscard]] const Buffer& buffer() const { return buffer_; }

  // These three give UTF-8: all of it, its start, and one piece after another without holding on to any.
  std::string_view text();
  [[nodiscard]] std::string head() const;
  void each_piece(const std::function<void(std::string_view)>& visit) const;

 private:
  Buffer buffer_;
  Pieces pieces_;
  bool is_mapped_ = false;
  std::shared_ptr<TextDecoder> decoder_;
  std::string_view text_;
};

// 0 for what is no regular file.
std::size_t size_on_disk(const std::string& path);

// How messages name `path`.
inline std::string display_name(const std::string& path) { return path == "-" ? "standard input" : path; }

}  // namespace regbudget::tool
