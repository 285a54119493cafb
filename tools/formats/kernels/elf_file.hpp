// ELF through libelf, with every section checked against the file's size.
#pragma once

#include <gelf.h>

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

namespace regbudget::tool {

inline bool is_elf(std::string_view bytes) { return bytes.starts_with(ELFMAG); }
inline bool is_archive(std::string_view bytes) { return bytes.starts_with("!<arch>\n"); }

// The members of a static library.
std::vector<std::string_view> archive_members(std::string_view bytes);

class ElfFile {
 public:
  struct Section {
    std::string_view name;
    // Empty for a section without contents.
    std::string_view bytes;
    GElf_Shdr header;
    Elf_Scn* handle;
  };

  explicit ElfFile(std::string_view bytes);

  [[nodiscard]] const GElf_Ehdr& header() const { return header_; }
  [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }

  // The contents of the notes of this owner and type.
  [[nodiscard]] std::vector<std::string_view> notes(std::string_view owner, std::uint32_t type) const;
  // Calls `visit` with the name of each data symbol, and the bytes from it to its section's end.
  void each_object(const std::function<void(std::string_view, std::string_view)>& visit) const;

 private:
  std::unique_ptr<Elf, decltype(&elf_end)> elf_;
  GElf_Ehdr header_{};
  std::vector<Section> sections_;
};

}  // namespace regbudget::tool
