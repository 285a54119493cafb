#include "formats/kernels/coff.hpp"

#include "formats/kernels/binary.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

using namespace std::string_view_literals;

std::uint64_t coff_field(std::string_view bytes, std::uint64_t offset, std::size_t size) {
  std::string_view field = slice(bytes, offset, size, "a COFF header");
  return take_integer(field, size, "");
}

// An object has no magic, only its machine: x86-64 or ARM64.
bool is_coff_machine(std::string_view bytes) { return starts_with_any(bytes, {"\x64\x86", "\x64\xAA"}); }
// What /bigobj writes, with room for more sections.
bool is_big_object(std::string_view bytes) { return bytes.starts_with("\0\0\xFF\xFF\x02\0"sv); }

bool is_image(std::string_view bytes) {
  if (!bytes.starts_with("MZ") || bytes.size() < 64) return false;
  return bytes.substr(std::min<std::uint64_t>(coff_field(bytes, 60, 4), bytes.size())).starts_with("PE\0\0"sv);
}

}  // namespace

bool is_coff(std::string_view bytes) {
  return is_image(bytes) || is_big_object(bytes) ||
         (is_coff_machine(bytes) && bytes.size() >= 20 && coff_field(bytes, 16, 2) == 0);
}

std::vector<std::pair<std::string_view, std::string_view>> coff_sections(std::string_view bytes) {
  constexpr std::uint64_t entry_size = 40;
  const bool image = is_image(bytes);
  const bool big = is_big_object(bytes);
  const std::uint64_t header = image ? coff_field(bytes, 60, 4) + 4 : 0;
  const std::uint64_t count = big ? coff_field(bytes, 44, 4) : coff_field(bytes, header + 2, 2);
  const std::uint64_t symbols = big ? 48 : header + 8;
  const std::uint64_t strings = coff_field(bytes, symbols, 4) + (coff_field(bytes, symbols + 4, 4) * (big ? 20 : 18));
  const std::string_view table = slice(bytes, big ? 56 : header + 20 + coff_field(bytes, header + 16, 2),
                                       count * entry_size, "the table of sections");
  std::vector<std::pair<std::string_view, std::string_view>> sections;
  for (std::uint64_t entry = 0; entry < table.size(); entry += entry_size) {
    std::string_view name = table.substr(entry, 8);
    // A longer name is "/" and its offset among the strings.
    if (const auto offset = name.starts_with('/') ? leading_number(name.substr(1)) : Maybe<std::uint32_t>{}) {
      slice(bytes, strings + *offset, 1, "a section's name");
      name = bytes.substr(strings + *offset, 64);
    }
    const std::uint64_t start = coff_field(table, entry + 20, 4);
    std::uint64_t size = start == 0 ? 0 : coff_field(table, entry + 16, 4);
    if (image) size = std::min(size, coff_field(table, entry + 8, 4));
    sections.emplace_back(before_any(name, "\0"sv), slice(bytes, start, size, "a section"));
  }
  return sections;
}

}  // namespace regbudget::tool
