#include "support/files.hpp"

#include <fstream>
#include <sstream>

#include "support/catch.hpp"

namespace support {

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file{path, std::ios::binary};
  INFO(path);
  REQUIRE(file.is_open());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::filesystem::path source_file(std::string_view path) { return std::filesystem::path{REGBUDGET_SOURCE_DIR} / path; }

}  // namespace support
