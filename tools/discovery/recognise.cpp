#include "discovery/recognise.hpp"

#include "formats/ar.hpp"
#include "formats/archives.hpp"
#include "formats/isa/assembler.hpp"
#include "formats/kernels/containers.hpp"
#include "formats/kernels/database.hpp"
#include "formats/kernels/readers.hpp"
#include "formats/kernels/tables.hpp"
#include "formats/kernels/triton.hpp"
#include "formats/packed.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

constexpr std::string_view exclude_remedy = "or leave it out with --exclude";

// 7-Zip, RAR, LZ4, RPM, lzip, lzop, compress, cpio and SquashFS.
bool is_other_archive(std::string_view bytes) {
  return starts_with_any(bytes, {"7z\xBC\xAF", "Rar!\x1A", "\x04\x22\x4D\x18", "\x02\x21\x4C\x18", "\xED\xAB\xEE\xDB",
                                 "LZIP\x01", "\x89LZO", "\x1F\x9D\x90", "070701", "070702", "070707", "hsqs"});
}

bool is_compressor_suffix(std::string_view extension) {
  return is_one_of(extension, {".gz", ".zst", ".xz", ".lzma", ".bz2"});
}

// Without the version of "libk.so.1.2", or the suffix of a compressor.
std::string telling_extension(std::string name) {
  const auto tells_nothing = [](const std::string& extension) {
    return is_compressor_suffix(extension) ||
           (extension.size() > 1 && extension.find_first_not_of("0123456789", 1) == std::string::npos);
  };
  while (tells_nothing(extension_of(name))) name = with_extension(name, "");
  return extension_of(name);
}

bool has_archive_name(const std::string& name) {
  return is_one_of(telling_extension(name),
                   {".zip", ".whl", ".conda", ".tar", ".tgz", ".tzst", ".txz", ".tlz", ".tbz", ".tbz2"});
}

// A linker script, or an object of macOS, WebAssembly or Go.
bool is_foreign_binary(std::string_view head) {
  return starts_with_any(head,
                         {"\xCF\xFA\xED\xFE", "\xCE\xFA\xED\xFE", "\xCA\xFE\xBA\xBE", {"\0asm", 4}, "go object"}) ||
         contains_any(head, {"GROUP", "INPUT"});
}

// Refuses a file that no reader took, if it stands for one that may hold kernels.
void refuse_stand_in(const std::string& name, std::string_view head, bool is_binary) {
  if (is_other_archive(head)) refuse("it is an archive of a sort that is not opened; unpack it, {}", exclude_remedy);
  const std::string extension = telling_extension(name);
  if (!should_hold_kernels(name, false) && !has_archive_name(name) && !is_one_of(extension, {".exe", ".db"})) return;
  if (starts_with_any(head, {"version https://git-lfs", "/annex/objects/"}))
    refuse("it is only a pointer of Git LFS or git-annex; fetch the file, {}", exclude_remedy);
  // A zip file without members is whole.
  if (head.starts_with("PK\x05\x06")) return;
  if (has_archive_name(name)) refuse("it is not the archive that its name promises; get it again, {}", exclude_remedy);
  if (is_binary || head.empty() || is_foreign_binary(head)) return;
  if (is_one_of(extension, {".o", ".so", ".dll", ".a"}) ||
      (extension != ".db" && head.find_first_not_of('\0') == std::string_view::npos))
    refuse("it is not the binary that its name promises; build it again, {}", exclude_remedy);
}

Findings read_text_file(InputFile& file, const std::string& name, const isa::AssemblerOptions& assembler) {
  if (const std::string head = file.head();
      trim(head).starts_with('{') && contains(head.substr(0, 100), "\"rocprofiler-sdk-tool\""))
    refuse("the JSON of rocprofv3 is not read; run it with --output-format rocpd or csv");
  if (Findings found = read_analyzer_table(file, file_name(with_extension(name, ""))); !found.empty()) return found;
  if (extension_of(name) == ".json" && is_triton_record(file.head()))
    return {.faults = {"it is a record of Triton's, but the code that belongs beside it is missing"}};
  return read_text(file.text(), extension_of(name) == ".inc" ? nullptr : &assembler);
}

}  // namespace

bool is_text(std::string_view bytes) {
  return starts_with_any(bytes, {"\xFF\xFE", "\xFE\xFF"}) || !contains(bytes.substr(0, 64), {"\0", 1});
}

bool is_any_archive(std::string_view bytes) {
  return is_ar(bytes) || is_zip(bytes) || is_kpack(bytes) || is_compressed(bytes) || is_tar(bytes);
}

bool may_hold_kernels(std::string_view head) {
  return is_text(head) || is_container(head) || is_any_archive(head) || is_database(head) || is_database_log(head);
}

void refuse_unread(InputFile& file, const std::string& name, bool is_named, bool was_compressed) {
  if (!was_compressed && is_compressor_suffix(extension_of(name)))
    refuse("it is not the compressed file that its name promises; get it again, {}", exclude_remedy);
  // Manuals and scripts quote such headers too.
  if (is_text(file.bytes()) && (is_named || is_one_of(telling_extension(name), {".csv", ".tsv"})))
    refuse_table_past_limits(file);
}

bool should_hold_kernels(const std::string& name, bool always) {
  const std::string extension = telling_extension(name);
  if (is_one_of(extension, {".hsaco", ".co", ".amdgcn", ".hipfb", ".kpack"})) return true;
  return !always && is_one_of(extension, {".o", ".obj", ".so", ".dll", ".a", ".lib", ".whl", ".s"});
}

Findings read_kernel_file(InputFile& file, const std::string& name, const std::shared_ptr<const TextPlace>& place,
                          const ReadOptions& options) {
  const std::string_view bytes = file.bytes();
  Findings found;
  if (bytes.empty() && should_hold_kernels(name, false)) refuse("it is empty");
  if (is_container(bytes)) {
    found = read_container(bytes, options);
  } else if (is_text(bytes) && !bytes.empty()) {
    isa::AssemblerOptions assembler = options.assembler;
    assembler.place = place;
    found = read_text_file(file, name, assembler);
    if (options.wants_code && !found.kernels.empty() && !found.kernels.front().dispatches &&
        contains_any(file.text(), {"s_endpgm", ".long", ".include"}))
      options.keep_code(file.text(), found.kernels);
    for (Kernel& kernel : found.kernels) kernel.place = kernel.code ? place : nullptr;
  }
  if (found.empty()) refuse_stand_in(name, bytes.substr(0, 4096), is_container(bytes));
  if (found.empty() && should_hold_kernels(name, true))
    refuse("it holds no GPU code, although its name says so; the file may be corrupt");
  return found;
}

}  // namespace regbudget::tool
