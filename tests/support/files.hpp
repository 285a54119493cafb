// Reads the files that tests keep.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace support {

std::string read_file(const std::filesystem::path& path);

// A file of the source tree, from its root.
std::filesystem::path source_file(std::string_view path);

}  // namespace support
