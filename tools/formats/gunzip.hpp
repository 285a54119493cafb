// gzip through zlib, because libarchive does not verify its checksum, and a flipped bit often still unpacks.
#pragma once

#include <zlib.h>

#include <string>
#include <string_view>

#include "support/input_limits.hpp"

namespace regbudget::tool {

inline constexpr std::string_view gzip_magic = "\x1F\x8B";

class Gunzip {
 public:
  explicit Gunzip(std::string_view bytes);
  ~Gunzip() { inflateEnd(&state_); }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;

  // Empty at the end.
  std::string_view next_piece();

 private:
  std::string_view input_;
  z_stream state_{};
  std::string piece_ = std::string(limit::mib / 16, '\0');
  bool has_ended_ = false;
};

}  // namespace regbudget::tool
