#include "discovery/recognise.hpp"

#include <filesystem>

#include "formats/isa/assembler.hpp"
#include "formats/kernels/containers.hpp"
#include "formats/kernels/readers.hpp"
#include "formats/kernels/tables.hpp"
#include "formats/kernels/triton.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// gzip, zstd, xz, bzip2 and tar.
bool is_other_archive(std::string_view bytes) {
  return starts_with_any(bytes, {"\x1F\x8B", "\x28\xB5\x2F\xFD", "\xFD\x37zXZ", "BZh91AY"}) ||
         (bytes.size() > 262 && bytes.substr(257, 5) == "ustar");
}

// rocprofv3 gives the files of one process the same prefix.
std::vector<Agent> agents_beside(const SiblingFiles& siblings, const std::string& name) {
  std::vector<Agent> agents;
  std::vector<std::string> tables = siblings.beside(name);
  std::erase_if(tables, [](const std::string& other) {
    return !lowered(other).ends_with("agent_info.csv") && !lowered(other).ends_with("sysinfo.csv");
  });
  const auto own = std::ranges::find_if(tables, [&](const std::string& other) {
    const std::string prefix = other.substr(0, lowered(other).rfind("agent_info.csv"));
    return prefix.ends_with('_') && name.starts_with(prefix);
  });
  if (own != tables.end()) tables = {std::string{*own}};
  for (const std::string& table : tables) {
    std::ranges::move(at_place(file_name(table), [&] { return read_agents(siblings.open(table)); }),
                      std::back_inserter(agents));
  }
  return agents;
}

Findings read_text_file(InputFile& file, const std::string& name, const SiblingFiles& siblings,
                        isa::AssemblerOptions assembler) {
  if (is_profiler_table(file)) return read_profiler_table(file, agents_beside(siblings, name));
  if (Findings found = read_analyzer_table(file, file_name(with_extension(name, ""))); !found.empty()) return found;
  if (extension_of(name) == ".json" && is_triton_record(file.head()))
    return {.faults = {"it is a record of Triton's, but the code that belongs beside it is missing"}};
  assembler.folder = std::filesystem::path{name}.parent_path().string();
  return read_text(file.text(), [&](std::string_view text) { return isa::expand(text, assembler); });
}

}  // namespace

bool is_text(std::string_view bytes) {
  return starts_with_any(bytes, {"\xFF\xFE", "\xFE\xFF"}) || !contains(bytes.substr(0, 64), {"\0", 1});
}

bool may_hold_kernels(std::string_view head) {
  return is_text(head) || is_container(head) || is_archive(head) || is_other_archive(head) || head.starts_with("KPAK");
}

bool should_hold_kernels(const std::string& name, bool always) {
  std::string extension = extension_of(name);
  if (is_one_of(extension, {".gz", ".zst", ".xz", ".bz2"})) extension = extension_of(with_extension(name, ""));
  if (is_one_of(extension, {".hsaco", ".co", ".amdgcn", ".hipfb", ".kpack"})) return true;
  return !always && (is_one_of(extension, {".o", ".obj", ".so", ".dll", ".a", ".lib", ".whl", ".s"}) ||
                     contains(file_name(name), ".so."));
}

Findings read_kernel_file(InputFile& file, const std::string& name, const SiblingFiles& siblings,
                          const ReadOptions& options) {
  const std::string_view bytes = file.bytes();
  Findings found;
  if (bytes.empty() && should_hold_kernels(name, false)) refuse("it is empty");
  if (is_container(bytes)) {
    found = read_container(bytes, options);
  } else if (bytes.starts_with("KPAK") || extension_of(name) == ".kpack") {
    refuse("it is a .kpack archive, which is not read; inspect the library from before it was packed");
  } else if (is_other_archive(bytes)) {
    (should_hold_kernels(name, false) ? found.faults : found.skipped)
        .emplace_back("it is a compressed file or a tar archive, which is not opened; unpack it first");
  } else if (is_text(bytes) && !bytes.empty()) {
    found = read_text_file(file, name, siblings, options.assembler);
    if (options.wants_code && !found.kernels.empty() && contains_any(file.text(), {"s_endpgm", ".long", ".include"}))
      options.keep_code(file.text(), found.kernels);
  }
  if (found.empty() && should_hold_kernels(name, true))
    refuse("it holds no GPU code, although its name says so; the file may be corrupt");
  return found;
}

}  // namespace regbudget::tool
