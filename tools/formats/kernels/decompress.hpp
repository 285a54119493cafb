// The compressed form of an offload bundle.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "support/expansion.hpp"

namespace regbudget::tool {

inline constexpr std::string_view plain_magic = "__CLANG_OFFLOAD_BUNDLE__";
inline constexpr std::string_view compressed_magic = "CCOB";

// The size of the compressed bundle at the start of `bytes`. Its payload may hold the magic, so searching will not do.
std::size_t compressed_size(std::string_view bytes, Expansion& expansion);

// Calls `use` with the plain bundle, and returns the bytes read.
std::size_t decompress(std::string_view bytes, Expansion& expansion, const std::function<void(std::string_view)>& use);

}  // namespace regbudget::tool
