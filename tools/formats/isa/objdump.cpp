#include "formats/isa/objdump.hpp"

#include <cstring>

#include "formats/isa/inlined_calls.hpp"
#include "formats/isa/line_table.hpp"
#include "formats/isa/llvm_programs.hpp"
#include "formats/kernels/elf_file.hpp"
#include "support/bad_input.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"

namespace regbudget::tool::isa {
namespace {

// llvm-objdump stops at each label, and prints only one of those at an address, which may hide a function. So the
// labels lose their names, and branches are followed by their distances.
std::string without_labels(std::string_view object, const ElfFile& elf,
                           const std::unordered_set<std::string_view>& kept) {
  std::string bytes{object};
  for (const ElfFile::Section& table : elf.sections()) {
    if ((table.header.sh_type != SHT_SYMTAB && table.header.sh_type != SHT_DYNSYM) ||
        table.header.sh_link >= elf.sections().size())
      continue;
    const std::string_view names = elf.sections()[table.header.sh_link].bytes;
    for (std::size_t at = 0; at + sizeof(Elf64_Sym) <= table.bytes.size(); at += sizeof(Elf64_Sym)) {
      Elf64_Sym symbol;
      std::memcpy(&symbol, &table.bytes[at], sizeof symbol);
      if (ELF64_ST_TYPE(symbol.st_info) != STT_NOTYPE || symbol.st_shndx == SHN_UNDEF) continue;
      std::string_view name = names.substr(std::min<std::size_t>(symbol.st_name, names.size()), 1 << 16);
      if (!kept.contains(take_until(name, '\0')))
        std::memset(&bytes[table.header.sh_offset + at], 0, sizeof symbol.st_name);
    }
  }
  return bytes;
}

// The flags that choose `names`.
std::vector<std::string> symbol_flags(const ElfFile& elf, const std::unordered_set<std::string_view>& names,
                                      Disassembly& out) {
  std::vector<std::string> flags;
  std::size_t length = 0;
  bool has_comma = false;
  elf.each_code_symbol([&](std::string_view name, const GElf_Sym& symbol) {
    if (GELF_ST_TYPE(symbol.st_info) != STT_NOTYPE || names.contains(name)) out.function_names.insert(name);
    if (!names.contains(name)) return;
    length += name.size() + 32;
    has_comma = has_comma || contains(name, ",");
    flags.push_back(fmt::format("--disassemble-symbols={}", name));
  });
  if (flags.empty()) refuse("the code object has no symbol for '{}'", *names.begin());
  // A command line has its limits, and the flag takes a comma for a separator.
  constexpr std::size_t longest = 100'000;
  if (length > longest || has_comma) return {"--disassemble"};
  return flags;
}

struct Printed {
  std::string text;
  std::string disassembler;
};

Printed run_disassemblers(std::string_view object, std::vector<std::string> flags,
                          const std::vector<std::string>& disassemblers, bool is_wave64) {
  // Otherwise a mask of 64 lanes is printed as one SGPR from gfx10 on.
  if (is_wave64) flags.emplace_back("--mattr=-wavefrontsize32,+wavefrontsize64");
  flags.emplace_back(attachment_path);
  Printed best;
  std::string failure;
  // An LLVM that is older than the GPU fails, or prints bytes in place of instructions.
  for (const std::string& disassembler : disassemblers) {
    Completed run = run_program(disassembler, flags, {.attachment = object});
    if (!run.succeeded || !contains(run.output, "// ")) {
      const std::string_view complaint = before_any(trim(run.errors), "\n").substr(0, 200);
      failure = fmt::format("{} cannot disassemble it: {}", disassembler,
                            complaint.empty() ? "it printed no code" : complaint);
      continue;
    }
    const bool is_whole = !contains_any(run.output, {"\t.long ", "<unknown>"});
    if (is_whole || best.text.empty()) best = {std::move(run.output), disassembler};
    if (is_whole) break;
  }
  if (best.text.empty()) refuse("{}; name a newer one with --objdump", failure);
  return best;
}

}  // namespace

std::vector<std::string> find_disassemblers(const std::string& chosen) {
  if (!chosen.empty()) return {chosen};
  std::vector<std::string> programs = find_llvm_programs("llvm-objdump");
  if (programs.empty()) {
    refuse(
        "a binary needs llvm-objdump, and there is none on the PATH or in ROCm; install LLVM (apt-get install llvm), "
        "name one with --objdump, or give the assembly");
  }
  return programs;
}

std::unordered_set<std::string_view> called_functions(std::string_view object) {
  const ElfFile elf{object};
  std::unordered_set<std::string_view> names;
  elf.each_code_symbol([&](std::string_view name, const GElf_Sym& symbol) {
    if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC) names.insert(name);
  });
  elf.each_object([&](std::string_view name, std::string_view) {
    if (name.ends_with(".kd")) names.erase(name.substr(0, name.size() - 3));
  });
  return names;
}

Disassembly disassemble(std::string_view object, const std::unordered_set<std::string_view>& names,
                        const std::vector<std::string>& disassemblers, bool is_wave64) {
  const ElfFile elf{object};
  Disassembly result;
  std::vector<std::string> flags = symbol_flags(elf, names, result);
  // This flag is slow on a large object.
  const bool has_lines = elf.find_section(".debug_line") != nullptr;
  if (has_lines) flags.emplace_back("--line-numbers");
  // Before the link, only a relocation says whom a call is for.
  if (elf.header().e_type == ET_REL) flags.emplace_back("--reloc");
  Printed printed = run_disassemblers(without_labels(object, elf, names), std::move(flags), disassemblers, is_wave64);
  // Addresses mean something only once the sections have their places.
  result.text = has_lines && elf.header().e_type != ET_REL
                    ? with_inlined_calls(printed.text, printed.disassembler, object)
                    : std::move(printed.text);
  result.checksums = source_checksums(elf);
  return result;
}

std::string disassemble_whole(std::string_view object, const std::unordered_set<std::string_view>& names,
                              const std::vector<std::string>& disassemblers, bool is_wave64) {
  return run_disassemblers(without_labels(object, ElfFile{object}, names), {"--disassemble", "--disassemble-zeroes"},
                           disassemblers, is_wave64)
      .text;
}

}  // namespace regbudget::tool::isa
