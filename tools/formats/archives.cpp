#include "formats/archives.hpp"

#include <ar.h>
#include <minizip/unzip.h>

#include <cstddef>

#include "formats/kernels/binary.hpp"
#include "support/input_limits.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

constexpr std::string_view thin_magic = "!<thin>\n";
constexpr std::size_t longest_member_name = 4096;

// No light library reads the GNU, BSD and thin forms, and they differ only in where the name is.
void list_ar_members(const Buffer& archive, std::vector<Member>& members) {
  const std::string_view bytes = archive.bytes;
  constexpr std::string_view what = "an archive member";
  std::string_view long_names;
  for (std::uint64_t at = SARMAG; at < bytes.size(); at += at % 2) {
    const std::string_view header = slice(bytes, at, sizeof(ar_hdr), what);
    std::string_view digits = header.substr(offsetof(ar_hdr, ar_size), sizeof(ar_hdr::ar_size));
    const Maybe<std::uint64_t> size = take_number<std::uint64_t>(digits);
    if (!size || !header.ends_with(ARFMAG)) refuse("the archive is corrupt");
    std::string_view name = trim(header.substr(0, sizeof(ar_hdr::ar_name)));
    const bool is_table = is_one_of(name, {"/", "//", "/SYM64/", "/<ECSYMBOLS>/"});
    const bool is_elsewhere = bytes.starts_with(thin_magic) && !is_table;
    std::string_view content = is_elsewhere ? std::string_view{} : slice(bytes, at + header.size(), *size, what);
    at += header.size() + content.size();
    if (name == "//") long_names = content;
    if (is_table) continue;
    if (consume(name, "#1/")) {
      name = slice(content, 0, leading_number(name).value_or(0), what);
      content.remove_prefix(name.size());
    } else if (consume(name, "/")) {
      name = long_names.substr(std::min<std::size_t>(leading_number(name).value_or(0), long_names.size()));
    }
    name = before_any(name.substr(0, longest_member_name), {"\n\0", 2});
    if (name.ends_with('/')) name.remove_suffix(1);
    if (name.starts_with("__.SYMDEF")) continue;
    members.push_back({std::string{name}, nullptr});
    if (!is_elsewhere) members.back().open = [piece = Buffer{content, archive.owner}](std::size_t) { return piece; };
  }
}

// minizip on bytes in memory.
class Zip {
 public:
  explicit Zip(Buffer archive) : archive_(std::move(archive)) {
    zlib_filefunc64_def io{};
    io.opaque = this;
    io.zopen64_file = [](void* self, const void*, int) { return self; };
    io.zclose_file = io.zerror_file = [](void*, void*) { return 0; };
    io.ztell64_file = [](void* self, void*) -> ZPOS64_T { return static_cast<Zip*>(self)->at_; };
    io.zread_file = [](void* self, void*, void* out, uLong size) -> uLong {
      Zip& zip = *static_cast<Zip*>(self);
      const std::size_t copied = zip.archive_.bytes.copy(static_cast<char*>(out), size, zip.at_);
      zip.at_ += copied;
      return copied;
    };
    io.zseek64_file = [](void* self, void*, ZPOS64_T offset, int origin) -> long {
      Zip& zip = *static_cast<Zip*>(self);
      if (origin != ZLIB_FILEFUNC_SEEK_SET)
        offset += origin == ZLIB_FILEFUNC_SEEK_END ? zip.archive_.bytes.size() : zip.at_;
      if (offset > zip.archive_.bytes.size()) return -1;
      zip.at_ = offset;
      return 0;
    };
    file_.reset(unzOpen2_64("", &io), unzClose);
    if (!file_) refuse("the zip file is cut short or corrupt");
  }

  [[nodiscard]] unzFile file() const { return file_.get(); }

  [[nodiscard]] Buffer extract(unz64_file_pos place, std::uint64_t size, std::size_t wanted) const {
    const bool whole = wanted >= size;
    if (whole && size > limit::decompressed)
      refuse("it unpacks to more than {} MiB; unpack the archive first", limit::decompressed / limit::mib);
    if (unzGoToFilePos64(file(), &place) != UNZ_OK || unzOpenCurrentFile(file()) != UNZ_OK)
      refuse("it is corrupt, or packed by a method that is not read; unpack the archive first");
    std::string bytes;
    for (int count = 1; count > 0 && bytes.size() < std::min<std::uint64_t>(size, wanted);) {
      const std::size_t done = bytes.size();
      bytes.resize(std::min<std::uint64_t>({size, wanted, done + (16 * limit::mib)}));
      count = unzReadCurrentFile(file(), bytes.data() + done, static_cast<unsigned>(bytes.size() - done));
      bytes.resize(done + static_cast<std::size_t>(std::max(count, 0)));
    }
    if (unzCloseCurrentFile(file()) != UNZ_OK || bytes.size() < std::min<std::uint64_t>(size, wanted))
      refuse("it is corrupt or encrypted");
    return buffer_of(std::move(bytes));
  }

 private:
  Buffer archive_;
  std::size_t at_ = 0;
  std::shared_ptr<void> file_;
};

void list_zip_members(const Buffer& archive, std::vector<Member>& members) {
  const auto zip = std::make_shared<Zip>(archive);
  std::uint64_t total = 0;
  std::string name(longest_member_name, '\0');
  for (int status = unzGoToFirstFile(zip->file()); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(zip->file())) {
    unz_file_info64 info{};
    unz64_file_pos place{};
    if (status != UNZ_OK || unzGetFilePos64(zip->file(), &place) != UNZ_OK ||
        unzGetCurrentFileInfo64(zip->file(), &info, name.data(), name.size(), nullptr, 0, nullptr, 0) != UNZ_OK) {
      refuse("the zip file is cut short or corrupt");
    }
    total += std::min<std::uint64_t>(info.uncompressed_size, limit::unzipped + 1);
    if (total > limit::unzipped) {
      members.clear();
      refuse("it unpacks to more than {} GiB", limit::unzipped / limit::mib / 1024);
    }
    const auto open = [zip, place, size = info.uncompressed_size](std::size_t wanted) {
      return zip->extract(place, size, wanted);
    };
    if (std::string own = name.substr(0, info.size_filename); !own.ends_with('/'))
      members.push_back({std::move(own), open});
  }
}

}  // namespace

bool is_archive(std::string_view bytes) { return starts_with_any(bytes, {ARMAG, thin_magic, "PK\x03\x04"}); }

void list_members(const Buffer& archive, std::vector<Member>& members) {
  archive.bytes.starts_with("PK") ? list_zip_members(archive, members) : list_ar_members(archive, members);
}

}  // namespace regbudget::tool
