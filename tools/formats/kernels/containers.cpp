#include "formats/kernels/containers.hpp"

#include <algorithm>

#include "formats/kernels/binary.hpp"
#include "formats/kernels/coff.hpp"
#include "formats/kernels/decompress.hpp"
#include "formats/kernels/elf_file.hpp"
#include "formats/kernels/readers.hpp"
#include "support/input_limits.hpp"
#include "support/parallel.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

constexpr std::string_view offload_magic = "\x10\xFF\x10\xAD";

// Code objects and compressed bundles, which can be read apart from each other, and what else turned up.
struct Pieces {
  Expansion* expansion;
  std::vector<std::string_view> list{};
  Findings rest{};
};

// LLVM's bitcode, bare or wrapped, and SPIR-V.
bool is_ir(std::string_view bytes) {
  return starts_with_any(bytes, {"BC\xC0\xDE", "\xDE\xC0\x17\x0B", "\x03\x02\x23\x07"});
}

void note_ir(Pieces& pieces) {
  Findings::add_once(pieces.rest.skipped,
                     "its code is not compiled yet (bitcode or SPIR-V, as with -fgpu-rdc); inspect the linked file");
}

// `label` says which GPU it is for, among other things.
void add_image(std::string_view image, std::string_view label, Pieces& pieces) {
  if (is_elf(image)) {
    pieces.list.push_back(image);
  } else if (is_ir(image) || contains(label, "spirv")) {
    note_ir(pieces);
  } else if (contains_any(label, {"amdgcn", "amdgpu"})) {
    pieces.rest.faults.push_back(fmt::format("the entry {} is not a code object", label.substr(0, limit::target_id)));
  }
}

// The format of clang's offload packager. Returns its size.
std::size_t split_offload_binary(std::string_view bytes, Pieces& pieces) {
  constexpr std::string_view what = "an offload binary";
  constexpr std::uint64_t entry_size = 40;
  std::string_view header = bytes.substr(offload_magic.size());
  const std::uint64_t version = take_integer(header, 4, what);
  if (version < 1 || version > 2) refuse("an offload binary has the unknown version {}", version);
  bytes = slice(bytes, 0, std::max<std::uint64_t>(take_integer(header, 8, what), 32), what);
  const std::uint64_t first = take_integer(header, 8, what);
  // Version 1 has one entry, and gives its size in place of their number.
  const std::uint64_t count = version == 1 ? 1 : take_integer(header, 8, what);
  if (count > limit::bundle_entries) refuse("an offload binary claims {} entries; the file is corrupt", count);
  std::uint64_t total = 0;
  for (std::string_view entries = slice(bytes, first, count * entry_size, what); !entries.empty();) {
    entries.remove_prefix(24);
    const std::uint64_t offset = take_integer(entries, 8, what);
    const std::string_view image = slice(bytes, offset, take_integer(entries, 8, what), what);
    total += image.size();
    if (total > bytes.size()) refuse("the images of an offload binary overlap; the file is corrupt");
    if (!image.empty()) {
      add_image(image, contains(bytes.substr(0, std::min<std::uint64_t>(offset, 4096)), "amdg") ? "for amdgcn" : "",
                pieces);
    }
  }
  return bytes.size();
}

// Returns the bundle's size.
std::size_t split_plain_bundle(std::string_view bytes, Pieces& pieces) {
  constexpr std::string_view what = "a bundle's header";
  std::string_view rest = bytes.substr(plain_magic.size());
  const std::uint64_t count = take_integer(rest, 8, what);
  if (count > limit::bundle_entries) refuse("a bundle claims {} entries; the file is corrupt", count);
  std::size_t end = 0;
  std::size_t total = 0;
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t offset = take_integer(rest, 8, what);
    const std::uint64_t size = take_integer(rest, 8, what);
    const std::uint64_t id_size = take_integer(rest, 8, what);
    const std::string_view id = slice(rest, 0, id_size, what);
    rest.remove_prefix(id.size());
    if (size == 0) continue;
    const std::string_view entry = slice(bytes, offset, size, "a bundle's entry");
    end = std::max(end, offset + size);
    total += size;
    if (total > end) refuse("a bundle's entries overlap; the file is corrupt");
    add_image(entry, id, pieces);
  }
  return std::max(end, bytes.size() - rest.size());
}

// Returns the size of the bundle or offload binary at the start of `bytes`, or 0 if there is none.
std::size_t split_bundle(std::string_view bytes, Pieces& pieces) {
  if (bytes.starts_with(plain_magic)) return split_plain_bundle(bytes, pieces);
  if (bytes.starts_with(offload_magic)) return split_offload_binary(bytes, pieces);
  if (!bytes.starts_with(compressed_magic)) return 0;
  return pieces.list.emplace_back(bytes.substr(0, compressed_size(bytes, *pieces.expansion))).size();
}

std::string_view without_padding(std::string_view bytes) {
  return bytes.substr(std::min(bytes.find_first_not_of(std::string_view{"\0\n", 2}), bytes.size()));
}

// A section of a host file. Windows cuts the names in a DLL to 8 letters.
void split_section(std::string_view name, std::string_view bytes, Pieces& pieces) {
  if (name.starts_with(plain_magic) && !contains(name, "host-")) add_image(bytes, name, pieces);
  if (!is_one_of(name, {".hip_fatbin", ".hip_fat", ".llvm.offloading", ".llvm.offloading.relocatable", ".llvm.of"}))
    return;
  if (bytes.empty()) {
    Findings::add_once(pieces.rest.skipped,
                       fmt::format("it is a debug-only file: its {} section has no contents", name));
  }
  for (std::string_view rest = without_padding(bytes); !rest.empty();) {
    std::size_t size = split_bundle(rest, pieces);
    if (size == 0 && is_elf(rest)) size = pieces.list.emplace_back(rest.substr(0, ElfFile{rest}.size())).size();
    if (size == 0)
      refuse("expected a bundle at byte {} of the GPU code; the file is corrupt", bytes.size() - rest.size());
    rest = without_padding(rest.substr(size));
  }
}

using Sections = std::vector<std::pair<std::string_view, std::string_view>>;

// A library whose code was moved to .kpack archives keeps an emptied section for it.
void split_sections(const Sections& sections, Pieces& pieces) {
  const auto reference = std::ranges::find_if(
      sections, [](const auto& section) { return is_one_of(section.first, {".rocm_kpack_ref", ".kpackrf"}); });
  if (reference != sections.end()) {
    pieces.rest.references.push_back(read_kpack_reference(reference->second));
    return;
  }
  for (const auto& [name, contents] : sections) split_section(name, contents, pieces);
}

// Files may have been joined, so this goes on after the end of each.
void split(std::string_view bytes, Pieces& pieces) {
  if (is_ir(bytes)) note_ir(pieces);
  if (is_coff(bytes)) split_sections(coff_sections(bytes), pieces);
  if (is_ir(bytes) || is_coff(bytes)) return;
  // Signatures and installers put other things behind a host file.
  bool after_host = false;
  for (std::string_view rest = bytes; !rest.empty();) {
    std::size_t size = split_bundle(rest, pieces);
    if (size == 0 && is_elf(rest)) {
      const ElfFile elf{rest};
      size = elf.size();
      after_host = elf.header().e_machine != EM_AMDGPU;
      if (!after_host) pieces.list.push_back(rest.substr(0, size));
      Sections sections;
      sections.reserve(elf.sections().size());
      for (const ElfFile::Section& section : elf.sections()) sections.emplace_back(section.name, section.bytes);
      split_sections(sections, pieces);
    }
    if (size == 0 && after_host) return;
    if (size == 0)
      refuse("what follows byte {} is no bundle or code object; the file is corrupt", bytes.size() - rest.size());
    rest = without_padding(rest.substr(size));
  }
}

Findings read_object(std::string_view object, const ReadOptions& options) {
  Findings found = read_code_object(object);
  options.keep_code(object, found.kernels);
  return found;
}

Findings read_piece(std::string_view piece, const ReadOptions& options) {
  if (is_elf(piece)) return read_object(piece, options);
  Pieces inner{options.expansion.get()};
  decompress(piece, *options.expansion, [&](std::string_view plain) {
    split_plain_bundle(plain, inner);
    for (const std::string_view object : inner.list)
      inner.rest.attempt([&] { inner.rest.add(read_object(object, options)); });
  });
  return std::move(inner.rest);
}

}  // namespace

bool is_container(std::string_view bytes) {
  return is_elf(bytes) || is_coff(bytes) || is_ir(bytes) ||
         starts_with_any(bytes, {plain_magic, compressed_magic, offload_magic});
}

Findings read_container(std::string_view bytes, const ReadOptions& options) {
  Pieces pieces{options.expansion.get()};
  Findings& all = pieces.rest;
  all.attempt([&] { split(bytes, pieces); });
  std::vector<Findings> found(pieces.list.size());
  std::atomic<std::size_t> count = 0;
  Progress progress{options.progress, "code objects", found.size()};
  parallel_for(found.size(), [&](std::size_t i) {
    if (count <= limit::kernels) found[i].attempt([&] { found[i] = read_piece(pieces.list[i], options); });
    count += found[i].kernels.size();
    progress.advance();
  });
  if (count > limit::kernels) refuse("more than {} kernels", limit::kernels);
  all.kernels.reserve(count);
  for (Findings& piece : found) all.add(std::move(piece));
  // Most libraries have a source file without kernels.
  if (!all.kernels.empty()) std::erase(all.skipped, no_kernels);
  return std::move(all);
}

}  // namespace regbudget::tool
