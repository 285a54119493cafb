#include "formats/archives.hpp"

#include <archive_entry.h>

#include <clocale>
#include <exception>
#include <map>
#include <memory>

#include "formats/archive_reader.hpp"
#include "formats/packed.hpp"
#include "support/spool.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

constexpr std::size_t tar_block = 512;

// libarchive spells names in the thread's locale, and drops those of a zip file that it cannot spell.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = uselocale(utf8);
  }
  ~Utf8Locale() { uselocale(before_); }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  locale_t before_;
};

std::string member_name(const char* path) {
  std::string_view name = path == nullptr ? "(no name)" : path;
  consume(name, "./");
  return std::string{name};
}

class MemberSpool {
 public:
  MemberSpool(MemberTest wanted, Expansion& expansion) : wanted_(wanted), expansion_(&expansion) {}

  // Takes the reader's current entry.
  Member add_file(const std::string& name, ArchiveReader& reader) {
    const std::size_t start = spool_.size();
    std::string_view piece = reader.next_piece(4096);
    const bool is_wanted = wanted_(piece);
    for (; !piece.empty(); piece = is_wanted ? reader.next_piece() : "") {
      expansion_->add(piece.size());
      spool_.append(piece);
    }
    return member_at(name, {start, spool_.size() - start});
  }

  Member add_link(const std::string& name, const std::string& target) {
    const auto found = places_.find(target);
    if (found == places_.end()) refuse("it is a hard link to {}, which is not in the archive", target);
    expansion_->add(found->second.size);
    return member_at(name, found->second);
  }

  // Only now can the members be opened.
  void finish() { *all_ = spool_.finish(); }

 private:
  struct Place {
    std::size_t start;
    std::size_t size;
  };

  Member member_at(const std::string& name, Place place) {
    places_[name] = place;
    return {name, [all = all_, place] { return Buffer{all->bytes.substr(place.start, place.size), all->owner}; }};
  }

  MemberTest wanted_;
  Expansion* expansion_;
  Spool spool_;
  std::map<std::string, Place> places_;
  std::shared_ptr<Buffer> all_ = std::make_shared<Buffer>();
};

void add_entries(ArchiveReader& reader, MemberSpool& spool, const Expansion& expansion, std::vector<Member>& members) {
  while (archive_entry* entry = reader.next_entry()) {
    const char* target = archive_entry_hardlink(entry);
    if (target == nullptr && archive_entry_filetype(entry) != AE_IFREG) continue;
    const std::string name = member_name(archive_entry_pathname(entry));
    try {
      if (archive_entry_is_encrypted(entry) != 0) refuse("it is encrypted; unpack the archive first");
      members.push_back(target == nullptr ? spool.add_file(name, reader) : spool.add_link(name, member_name(target)));
    } catch (const BadInput& fault) {
      // Only in a zip file can the members behind damaged data be found.
      if (expansion.is_past_limit() || (target == nullptr && archive_format(reader.get()) != ARCHIVE_FORMAT_ZIP)) throw;
      members.push_back({name, [fault]() -> Buffer { throw BadInput{fault}; }});
    }
  }
}

// libarchive reports a clean end wherever a tar file is cut between two members, or after a label.
void require_end_marker(archive* reader) {
  if (archive_file_count(reader) == 0) refuse("it has no members, and may be cut short");
  if (archive_filter_bytes(reader, 0) - archive_read_header_position(reader) < la_int64_t{tar_block})
    refuse("it is cut short: the mark that ends a tar file is missing");
}

}  // namespace

bool is_tar(std::string_view bytes) {
  // libarchive would take any file that begins with zeros, and none whose first header is damaged.
  if (bytes.size() <= 262 || bytes.front() == '\0') return false;
  return bytes.substr(257, 5) == "ustar" ||
         archive_read_open_memory(ArchiveReader{archive_read_support_format_tar}.get(), start_of(bytes),
                                  bytes.size()) == ARCHIVE_OK;
}

void list_members(std::string_view bytes, MemberTest wanted, Expansion& expansion, std::vector<Member>& members) {
  const Utf8Locale locale;
  // The reader that seeks goes by the table at the end, and so notices a cut.
  ArchiveReader reader{is_zip(bytes) ? archive_read_support_format_zip_seekable : archive_read_support_format_tar};
  // This also reads on to the checksum of a compressed file.
  if (!is_zip(bytes)) archive_read_set_options(reader.get(), "read_concatenated_archives");
  is_compressed(bytes) ? reader.open(unpacked_pieces(bytes, expansion)) : reader.open(bytes);
  MemberSpool spool{wanted, expansion};
  std::exception_ptr damage;
  try {
    add_entries(reader, spool, expansion, members);
    if (!is_zip(bytes)) require_end_marker(reader.get());
  } catch (const BadInput&) {
    damage = std::current_exception();
  }
  spool.finish();
  if (damage) std::rethrow_exception(damage);
}

}  // namespace regbudget::tool
