// ELF through libelf, with every section checked against the file's size.
#pragma once

#include <gelf.h>

#include <array>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

namespace regbudget::tool {

inline bool is_elf(std::string_view bytes) { return bytes.starts_with(ELFMAG); }

class ElfFile {
 public:
  struct Section {
    std::string_view name;
    // Empty for a section without contents.
    std::string_view bytes;
    GElf_Shdr header;
    Elf_Scn* handle;
  };

  using SymbolVisitor = std::function<void(std::string_view, const GElf_Sym&)>;

  explicit ElfFile(std::string_view bytes);

  [[nodiscard]] const GElf_Ehdr& header() const { return header_; }
  [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }
  // Null if there is none.
  [[nodiscard]] const Section* find_section(std::string_view name) const;
  // Where the last of its headers and sections ends.
  [[nodiscard]] std::size_t size() const { return size_; }

  // The contents of the notes of this owner and type.
  [[nodiscard]] std::vector<std::string_view> notes(std::string_view owner, std::uint32_t type) const;
  // Calls `visit` with the name of each data symbol, and the bytes from it to its section's end.
  void each_object(const std::function<void(std::string_view, std::string_view)>& visit) const;
  // Calls `visit` for each function and label.
  void each_code_symbol(const SymbolVisitor& visit) const;

 private:
  // Those of the first of `tables` that the file has.
  void each_symbol(std::array<GElf_Word, 2> tables, const SymbolVisitor& visit) const;

  std::unique_ptr<Elf, decltype(&elf_end)> elf_;
  GElf_Ehdr header_{};
  std::size_t size_ = 0;
  std::vector<Section> sections_;
};

}  // namespace regbudget::tool
