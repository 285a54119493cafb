// Compressed files. One layer is taken off at a time, so that each is counted.
#pragma once

#include <functional>
#include <string_view>

#include "support/expansion.hpp"
#include "support/input_file.hpp"

namespace regbudget::tool {

// gzip, zstd, xz, lzma or bzip2.
bool is_compressed(std::string_view bytes);

// Each call of the result gives the next piece of what a compressed file holds, and an empty one at the end.
std::function<std::string_view()> unpacked_pieces(std::string_view bytes, Expansion& expansion);

// All that a file holds, compressed or not.
Buffer unpack(const Buffer& file, Expansion& expansion);

}  // namespace regbudget::tool
