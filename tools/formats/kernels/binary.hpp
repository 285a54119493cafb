// Reading from bytes that may lie about their sizes.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/bad_input.hpp"

namespace regbudget::tool {

inline std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size, std::string_view what) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    refuse("{} runs past the end; the file is cut short or corrupt", what);
  return bytes.substr(offset, size);
}

// Removes and returns a little-endian number of `size` bytes.
inline std::uint64_t take_integer(std::string_view& bytes, std::size_t size, std::string_view what) {
  const std::string_view field = slice(bytes, 0, size, what);
  bytes.remove_prefix(size);
  std::uint64_t value = 0;
  for (std::size_t i = size; i-- > 0;) value = (value << 8) | static_cast<unsigned char>(field[i]);
  return value;
}

}  // namespace regbudget::tool
