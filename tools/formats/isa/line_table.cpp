// Neither llvm-objdump nor libdw gives the checksums. The layout is that of section 6.2.4 of DWARF 5.
#include "formats/isa/line_table.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>
#include <vector>

#include "formats/kernels/binary.hpp"
#include "support/text.hpp"

namespace regbudget::tool::isa {
namespace {

constexpr std::string_view line_table = "a line table";

std::string_view take_bytes(std::string_view& bytes, std::uint64_t size) {
  const std::string_view taken = slice(bytes, 0, size, line_table);
  bytes.remove_prefix(size);
  return taken;
}

std::uint64_t take_leb128(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const std::uint64_t byte = take_integer(bytes, 1, line_table);
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) break;
  }
  return value;
}

// Removes a list of folders or files, and adds its checksums. False if it has none.
bool take_entries(std::string_view& header, std::set<std::string_view>& checksums) {
  constexpr std::uint64_t string = 0x08, udata = 0x0F, data16 = 0x1E, line_strp = 0x1F;  // NOLINT(*-isolate-*)
  std::vector<std::uint64_t> forms(take_integer(header, 1, line_table));
  for (std::uint64_t& form : forms) {
    take_leb128(header);
    form = take_leb128(header);
  }
  for (std::uint64_t left = take_leb128(header); left > 0 && !forms.empty(); --left) {
    for (const std::uint64_t form : forms) {
      if (form == data16) {
        checksums.insert(take_bytes(header, 16));
      } else if (form == udata) {
        take_leb128(header);
      } else if (form == string || form == line_strp) {
        take_bytes(header, form == string ? std::min(header.find('\0'), header.size()) + 1 : 4);
      } else {
        refuse("{} has an unknown form", line_table);
      }
    }
  }
  return std::ranges::count(forms, data16) != 0;
}

}  // namespace

std::string source_checksums(const ElfFile& elf) {
  const ElfFile::Section* section = elf.find_section(".debug_line");
  if (section == nullptr || (section->header.sh_flags & SHF_COMPRESSED) != 0) return {};
  std::set<std::string_view> checksums;
  try {
    for (std::string_view rest = section->bytes; !rest.empty();) {
      const std::uint64_t size = take_integer(rest, 4, line_table);
      std::string_view header = take_bytes(rest, size);
      if (take_integer(header, 2, line_table) != 5) return {};
      // The sizes, the header's length and the parameters of the line program, and then a byte for each opcode.
      take_bytes(header, 11);
      take_bytes(header, take_integer(header, 1, line_table) - 1);
      take_entries(header, checksums);
      if (!take_entries(header, checksums)) return {};
    }
  } catch (const BadInput&) {
    return {};
  }
  std::string text;
  for (const std::string_view checksum : checksums) {
    for (const char byte : checksum) text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    text += ' ';
  }
  return text;
}

}  // namespace regbudget::tool::isa
