#include "formats/kernels/elf_file.hpp"

#include <algorithm>
#include <cstring>

#include "formats/kernels/binary.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

template <class T>
T* checked(T* result) {
  if (result == nullptr) refuse("the ELF file is cut short or corrupt: {}", elf_errmsg(-1));
  return result;
}

Elf* open_elf(std::string_view bytes) {
  [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
  // libelf only reads the image.
  return checked(elf_memory(const_cast<char*>(bytes.data()), bytes.size()));
}

// Names may overlap, so each is cut to a length that keeps the work in proportion to the file.
std::string_view string_at(std::string_view table, std::uint64_t offset, std::size_t longest) {
  const std::string_view rest = table.substr(std::min<std::uint64_t>(offset, table.size()), longest);
  return rest.substr(0, rest.find('\0'));
}

}  // namespace

ElfFile::ElfFile(std::string_view bytes) : elf_(open_elf(bytes), elf_end) {
  checked(gelf_getehdr(elf_.get(), &header_));
  slice(bytes, header_.e_shoff, std::uint64_t{header_.e_shnum} * header_.e_shentsize, "the table of sections");
  std::size_t count = 0;
  std::size_t names = 0;
  if (elf_getshdrnum(elf_.get(), &count) != 0 || (count > 0 && elf_getshdrstrndx(elf_.get(), &names) != 0))
    checked<Elf>(nullptr);
  size_ = count == 0 ? bytes.size()
                     : std::clamp<std::size_t>(header_.e_shoff + (count * header_.e_shentsize), 1, bytes.size());
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < count; ++i) {
    Section section{{}, {}, {}, checked(elf_getscn(elf_.get(), i))};
    checked(gelf_getshdr(section.handle, &section.header));
    if (section.header.sh_type != SHT_NOBITS && i > 0)
      section.bytes = slice(bytes, section.header.sh_offset, section.header.sh_size, "a section");
    total += section.bytes.size();
    if (!section.bytes.empty()) size_ = std::max<std::size_t>(size_, section.header.sh_offset + section.bytes.size());
    if (total > bytes.size()) refuse("the sections overlap; the file is corrupt");
    sections_.push_back(section);
  }
  if (count > 0 && names >= count) refuse("the table of section names is missing; the file is corrupt");
  for (Section& section : sections_) section.name = string_at(sections_[names].bytes, section.header.sh_name, 64);
}

const ElfFile::Section* ElfFile::find_section(std::string_view name) const {
  const auto found = std::ranges::find(sections_, name, &Section::name);
  return found == sections_.end() ? nullptr : &*found;
}

std::vector<std::string_view> ElfFile::notes(std::string_view owner, std::uint32_t type) const {
  std::vector<std::string_view> found;
  for (const Section& section : sections_) {
    if (section.header.sh_type != SHT_NOTE || section.bytes.empty()) continue;
    Elf_Data* data = checked(elf_getdata(section.handle, nullptr));
    for (std::size_t offset = 0; offset < data->d_size;) {
      GElf_Nhdr note;
      std::size_t name = 0;
      std::size_t contents = 0;
      offset = gelf_getnote(data, offset, &note, &name, &contents);
      if (offset == 0) refuse("a note runs past the end of its section; the file is corrupt");
      if (note.n_type == type && string_at(section.bytes, name, note.n_namesz) == owner)
        found.push_back(slice(section.bytes, contents, note.n_descsz, "a note"));
    }
  }
  return found;
}

void ElfFile::each_symbol(std::array<GElf_Word, 2> tables, const SymbolVisitor& visit) const {
  constexpr std::size_t longest_name = 1 << 16;
  const bool has_first =
      std::ranges::any_of(sections_, [&](const Section& section) { return section.header.sh_type == tables[0]; });
  for (const Section& table : sections_) {
    if (table.header.sh_type != tables[has_first ? 0 : 1] || table.header.sh_link >= sections_.size()) continue;
    Elf_Data* data = checked(elf_getdata(table.handle, nullptr));
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      if (symbol.st_shndx < sections_.size())
        visit(string_at(sections_[table.header.sh_link].bytes, symbol.st_name, longest_name), symbol);
    }
  }
}

void ElfFile::each_object(const std::function<void(std::string_view, std::string_view)>& visit) const {
  // A stripped file keeps only the dynamic table, which has the kernels too.
  each_symbol({SHT_DYNSYM, SHT_SYMTAB}, [&](std::string_view name, const GElf_Sym& symbol) {
    if (GELF_ST_TYPE(symbol.st_info) != STT_OBJECT) return;
    const Section& home = sections_[symbol.st_shndx];
    visit(name, home.bytes.substr(std::min<std::uint64_t>(symbol.st_value - home.header.sh_addr, home.bytes.size())));
  });
}

void ElfFile::each_code_symbol(const SymbolVisitor& visit) const {
  each_symbol({SHT_SYMTAB, SHT_DYNSYM}, [&](std::string_view name, const GElf_Sym& symbol) {
    if (!name.empty() && (sections_[symbol.st_shndx].header.sh_flags & SHF_EXECINSTR) != 0) visit(name, symbol);
  });
}

}  // namespace regbudget::tool
