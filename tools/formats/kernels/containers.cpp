#include "formats/kernels/containers.hpp"

#include <algorithm>

#include "formats/kernels/binary.hpp"
#include "formats/kernels/decompress.hpp"
#include "formats/kernels/elf_file.hpp"
#include "formats/kernels/readers.hpp"
#include "support/input_limits.hpp"
#include "support/parallel.hpp"
#include "support/progress.hpp"

namespace regbudget::tool {
namespace {

// Code objects and compressed bundles, which can be read apart from each other.
struct Pieces {
  std::vector<std::string_view> list;
  std::string_view why_none = "it holds no GPU code";
};

constexpr std::string_view holds_ir =
    "its GPU code is not compiled yet (bitcode or SPIR-V, as with -fgpu-rdc); inspect the linked file";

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
    if (is_elf(entry)) {
      pieces.list.push_back(entry);
    } else if (entry.starts_with("BC") || id.find("spirv") != std::string_view::npos) {
      pieces.why_none = holds_ir;
    } else if (id.find("amdgcn") != std::string_view::npos) {
      refuse("the bundle's entry {} is not a code object", id.substr(0, limit::target_id));
    }
  }
  return std::max(end, bytes.size() - rest.size());
}

// Bundles stand in a row, with padding between.
void split_bundles(std::string_view bytes, Pieces& pieces) {
  constexpr std::string_view padding{"\0\n", 2};
  for (std::size_t at = bytes.find_first_not_of(padding); at != std::string_view::npos;
       at = bytes.find_first_not_of(padding, at)) {
    const std::string_view rest = bytes.substr(at);
    if (rest.starts_with(plain_magic)) {
      at += split_plain_bundle(rest, pieces);
    } else if (rest.starts_with(compressed_magic)) {
      at += pieces.list.emplace_back(rest.substr(0, compressed_size(rest))).size();
    } else {
      refuse("expected a bundle at byte {} of the GPU code; the file is corrupt", at);
    }
  }
}

void split_elf(std::string_view bytes, Pieces& pieces) {
  const ElfFile elf{bytes};
  if (elf.header().e_machine == EM_AMDGPU) {
    pieces.list.push_back(bytes);
    pieces.why_none = "the code object has no kernels";
    return;
  }
  const bool has_kpack = std::ranges::count(elf.sections(), ".rocm_kpack_ref", &ElfFile::Section::name) != 0;
  if (has_kpack) {
    pieces.why_none =
        "its GPU code was moved to .kpack archives (see its .rocm_kpack_ref section), which regbudget does not read";
  }
  for (const ElfFile::Section& section : elf.sections()) {
    if (section.name == ".llvm.offloading" || section.name.starts_with(plain_magic)) pieces.why_none = holds_ir;
    if (section.name != ".hip_fatbin") continue;
    if (section.bytes.empty() && !has_kpack)
      pieces.why_none = "it is a debug-only file: its .hip_fatbin section has no contents";
    split_bundles(section.bytes, pieces);
  }
}

void split(std::string_view bytes, Pieces& pieces) {
  if (is_elf(bytes)) {
    split_elf(bytes, pieces);
  } else if (is_archive(bytes)) {
    for (const std::string_view member : archive_members(bytes)) {
      if (is_elf(member)) split_elf(member, pieces);
    }
  } else {
    split_bundles(bytes, pieces);
  }
}

Kernels read_piece(std::string_view piece) {
  if (is_elf(piece)) return read_code_object(piece);
  Kernels kernels;
  decompress(piece, [&](std::string_view plain) {
    Pieces inner;
    split_plain_bundle(plain, inner);
    for (const std::string_view object : inner.list) {
      for (Kernel& kernel : read_code_object(object)) kernels.push_back(std::move(kernel));
    }
  });
  return kernels;
}

template <class Action>
void noting_fault(Findings& findings, Action action) {
  try {
    action();
  } catch (const BadInput& fault) {
    findings.faults.emplace_back(fault.what());
  }
}

}  // namespace

bool is_container(std::string_view bytes) {
  return is_elf(bytes) || is_archive(bytes) || bytes.starts_with(plain_magic) || bytes.starts_with(compressed_magic);
}

Findings read_container(std::string_view bytes, const ProgressSink& sink) {
  Findings all;
  Pieces pieces;
  noting_fault(all, [&] { split(bytes, pieces); });
  std::vector<Findings> found(pieces.list.size());
  std::atomic<std::size_t> count = 0;
  Progress progress{sink, "code objects", found.size()};
  parallel_for(found.size(), [&](std::size_t i) {
    if (count <= limit::kernels) noting_fault(found[i], [&] { found[i].kernels = read_piece(pieces.list[i]); });
    count += found[i].kernels.size();
    progress.advance();
  });
  if (count > limit::kernels) refuse("more than {} kernels", limit::kernels);
  all.kernels.reserve(count);
  for (Findings& piece : found) {
    for (Kernel& kernel : std::exchange(piece.kernels, {})) all.kernels.push_back(std::move(kernel));
    std::ranges::move(piece.faults, std::back_inserter(all.faults));
  }
  if (all.kernels.empty() && all.faults.empty()) throw NoGpuCode{std::string{pieces.why_none}};
  return all;
}

}  // namespace regbudget::tool
