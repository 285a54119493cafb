// Tar files and compressed files, through libarchive. They can be read only from start to end.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "formats/archives.hpp"

namespace regbudget::tool {

// gzip, zstd, xz or bzip2.
bool is_compressed(std::string_view bytes);
bool is_tar(std::string_view bytes);

// Calls `visit` with one piece after another of what a compressed file holds, while it returns true.
void each_unpacked_piece(std::string_view bytes, const std::function<bool(std::string_view)>& visit);

// All that a compressed file holds.
Buffer unpack(std::string_view bytes);

// The files of a tar file, compressed or not, of which `wanted` takes the name and the first bytes. It refuses a
// damaged archive, after it has added the members before the damage.
void list_tar_members(std::string_view bytes, const std::function<bool(const std::string&, std::string_view)>& wanted,
                      std::vector<Member>& members);

}  // namespace regbudget::tool
