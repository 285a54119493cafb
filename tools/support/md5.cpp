#include "support/md5.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstdint>

// libiberty has it, but does not install its header.
extern "C" void* md5_buffer(const char* buffer, std::size_t length, void* digest);

namespace regbudget::tool {

std::string md5_of(std::string_view bytes) {
  alignas(std::uint32_t) std::array<std::uint8_t, 16> digest{};
  md5_buffer(bytes.data(), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace regbudget::tool
