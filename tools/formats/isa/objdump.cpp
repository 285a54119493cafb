#include "formats/isa/objdump.hpp"

#include <cstdlib>
#include <filesystem>
#include <map>

#include "formats/isa/inlined_calls.hpp"
#include "formats/kernels/elf_file.hpp"
#include "support/bad_input.hpp"
#include "support/subprocess.hpp"
#include "support/text.hpp"

namespace regbudget::tool::isa {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view program = "llvm-objdump";

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// The flags that choose `names`. llvm-objdump stops at the next symbol, so the labels inside them are chosen too.
std::vector<std::string> symbol_flags(const ElfFile& elf, const std::unordered_set<std::string_view>& names,
                                      Disassembly& out) {
  std::multimap<std::tuple<std::uint32_t, std::uint64_t, bool>, std::string_view> in_order;
  elf.each_code_symbol([&](std::string_view name, const GElf_Sym& symbol) {
    const bool is_label = GELF_ST_TYPE(symbol.st_info) == STT_NOTYPE && !names.contains(name);
    in_order.emplace(std::tuple{symbol.st_shndx, symbol.st_value, is_label}, name);
    if (!is_label) out.function_names.insert(name);
  });
  std::vector<std::string> flags;
  std::size_t length = 0;
  bool is_chosen = false;
  for (const auto& [place, name] : in_order) {
    if (!std::get<2>(place)) is_chosen = names.contains(name);
    if (!is_chosen) continue;
    // A command line has its limits, and the flag takes a comma for a separator.
    constexpr std::size_t longest = 100'000;
    length += name.size() + 32;
    if (length > longest || contains(name, ",")) return {"--disassemble"};
    flags.push_back(fmt::format("--disassemble-symbols={}", name));
  }
  if (flags.empty()) refuse("the code object has no symbol for '{}'", *names.begin());
  return flags;
}

}  // namespace

std::vector<std::string> find_disassemblers(const std::string& chosen) {
  if (!chosen.empty()) return {chosen};
  // The plain name first, then the newest version.
  std::multimap<std::uint32_t, std::string, std::greater<>> found;
  const std::string path = environment("PATH");
  for (std::string_view folders = path; !folders.empty();) {
    std::error_code unreadable;
    for (fs::directory_iterator entry{take_until(folders, ':'), unreadable}; !unreadable && entry != end(entry);
         entry.increment(unreadable)) {
      std::string_view name = file_name(entry->path().native());
      if (!consume(name, program)) continue;
      const Maybe<std::uint32_t> version = consume(name, "-") ? take_number(name) : UINT32_MAX;
      if (version && name.empty()) found.emplace(*version, entry->path().string());
    }
  }
  for (const std::string& rocm : {environment("ROCM_PATH"), std::string{"/opt/rocm"}}) {
    std::error_code unreadable;
    if (const fs::path own = fs::path{rocm} / "llvm/bin" / program; !rocm.empty() && fs::exists(own, unreadable))
      found.emplace(0, own.string());
  }
  if (found.empty()) {
    refuse(
        "a binary needs llvm-objdump, and there is none on the PATH or in ROCm; install LLVM (apt-get install llvm), "
        "name one with --objdump, or give the assembly");
  }
  std::vector<std::string> programs;
  programs.reserve(found.size());
  for (auto& [version, file] : found) programs.push_back(std::move(file));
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
                        const std::vector<std::string>& disassemblers) {
  const ElfFile elf{object};
  Disassembly result;
  std::vector<std::string> flags = symbol_flags(elf, names, result);
  // This flag is slow on a large object.
  const bool has_lines = elf.find_section(".debug_line") != nullptr;
  if (has_lines) flags.emplace_back("--line-numbers");
  // Before the link, only a relocation says whom a call is for.
  if (elf.header().e_type == ET_REL) flags.emplace_back("--reloc");
  const TemporaryFile file{object};
  flags.push_back(file.path());
  std::string failure;
  // An LLVM that is older than the GPU fails, or prints bytes in place of instructions.
  for (const std::string& disassembler : disassemblers) {
    const Completed run = run_program(disassembler, flags);
    if (!run.succeeded || !contains(run.output, "// ")) {
      failure = fmt::format("{} cannot disassemble it: {}", disassembler, run.complaint);
      continue;
    }
    const bool is_whole = !contains_any(run.output, {"\t.long ", "<unknown>"});
    if (!is_whole && !result.text.empty()) continue;
    // Addresses mean something only once the sections have their places.
    result.text = has_lines && elf.header().e_type != ET_REL ? with_inlined_calls(run.output, disassembler, file.path())
                                                             : run.output;
    if (is_whole) break;
  }
  if (result.text.empty()) refuse("{}; name a newer one with --objdump", failure);
  return result;
}

}  // namespace regbudget::tool::isa
