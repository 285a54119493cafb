#include "formats/packed.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <exception>
#include <memory>
#include <optional>

#include "formats/gunzip.hpp"
#include "support/bad_input.hpp"
#include "support/input_limits.hpp"
#include "support/spool.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

void require_within(std::uint64_t size, std::size_t most) {
  if (size > most) refuse("it unpacks to more than {} GiB; unpack it first", most / limit::mib / 1024);
}

class Unpacker {
 public:
  enum class Form : std::uint8_t { tar, one_file };

  Unpacker(std::string_view bytes, Form form) : reader_(archive_read_new(), archive_read_free) {
    for (const auto support : {archive_read_support_filter_zstd, archive_read_support_filter_xz,
                               archive_read_support_filter_bzip2, archive_read_support_format_empty,
                               form == Form::tar ? archive_read_support_format_tar : archive_read_support_format_raw}) {
      support(reader_.get());
    }
    require(bytes.starts_with(gzip_magic)
                ? archive_read_open(reader_.get(), &gzip_.emplace(bytes), nullptr, read_gzip, nullptr)
                : archive_read_open_memory(reader_.get(), start_of(bytes), bytes.size()));
  }

  // Null after the last.
  archive_entry* next_entry() {
    archive_entry* entry = nullptr;
    if (require(archive_read_next_header(reader_.get(), &entry)) != ARCHIVE_EOF) return entry;
    // The checksum comes after the padding of a tar file.
    for (std::uint64_t padding = 0; gzip_;) {
      const std::size_t size = gzip_->next_piece().size();
      if (size == 0) break;
      require_within(padding += size, limit::decompressed);
    }
    require(ARCHIVE_OK);
    return nullptr;
  }

  // Of the current entry, and empty at its end.
  std::string_view next_piece() {
    const la_ssize_t size = archive_read_data(reader_.get(), piece_.data(), piece_.size());
    require(size < 0 ? ARCHIVE_FATAL : ARCHIVE_OK);
    return {piece_.data(), static_cast<std::size_t>(size)};
  }

 private:
  static la_ssize_t read_gzip(archive* /*reader*/, void* gzip, const void** start) {
    const std::string_view piece = static_cast<Gunzip*>(gzip)->next_piece();
    *start = piece.data();
    return static_cast<la_ssize_t>(piece.size());
  }

  // It only warns of a name that the locale cannot spell.
  int require(int status) {
    const char* cause = gzip_ ? gzip_->fault() : nullptr;
    if (status >= ARCHIVE_WARN && cause == nullptr) return status;
    if (cause == nullptr) cause = archive_error_string(reader_.get());
    refuse("it is cut short or corrupt{}{}", cause == nullptr ? "" : ": ", cause == nullptr ? "" : cause);
  }

  std::optional<Gunzip> gzip_;
  std::unique_ptr<archive, decltype(&archive_read_free)> reader_;
  std::string piece_ = std::string(limit::mib / 16, '\0');
};

}  // namespace

bool is_compressed(std::string_view bytes) {
  return starts_with_any(bytes, {gzip_magic, "\x28\xB5\x2F\xFD", "\xFD\x37zXZ"}) ||
         (bytes.starts_with("BZh") && bytes.size() > 10 && bytes.substr(4).starts_with("1AY&SY"));
}

bool is_tar(std::string_view bytes) { return bytes.size() > 262 && bytes.substr(257, 5) == "ustar"; }

void each_unpacked_piece(std::string_view bytes, const std::function<bool(std::string_view)>& visit) {
  Unpacker unpacker{bytes, Unpacker::Form::one_file};
  if (unpacker.next_entry() == nullptr) return;
  std::uint64_t size = 0;
  for (std::string_view piece = unpacker.next_piece(); !piece.empty() && visit(piece); piece = unpacker.next_piece())
    require_within(size += piece.size(), limit::untarred);
}

Buffer unpack(std::string_view bytes) {
  Spool spool;
  each_unpacked_piece(bytes, [&](std::string_view piece) {
    require_within(spool.size() + piece.size(), limit::decompressed);
    spool.append(piece);
    return true;
  });
  return spool.finish();
}

void list_tar_members(std::string_view bytes, const std::function<bool(const std::string&, std::string_view)>& wanted,
                      std::vector<Member>& members) {
  Unpacker unpacker{bytes, Unpacker::Form::tar};
  Spool spool;
  const auto all = std::make_shared<Buffer>();
  std::exception_ptr damage;
  try {
    std::uint64_t total = 0;
    while (archive_entry* entry = unpacker.next_entry()) {
      // Each header takes a block too.
      require_within(total += 512 + static_cast<std::uint64_t>(archive_entry_size(entry)), limit::untarred);
      if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr) continue;
      const char* path = archive_entry_pathname(entry);
      std::string_view name = path == nullptr ? "(no name)" : path;
      consume(name, "./");
      std::string_view piece = unpacker.next_piece();
      if (!wanted(std::string{name}, piece)) continue;
      const std::size_t start = spool.size();
      for (; !piece.empty(); piece = unpacker.next_piece()) spool.append(piece);
      members.push_back({std::string{name}, [all, start, size = spool.size() - start](std::size_t) {
                           return Buffer{all->bytes.substr(start, size), all->owner};
                         }});
    }
  } catch (const BadInput&) {
    damage = std::current_exception();
  }
  *all = spool.finish();
  if (damage) std::rethrow_exception(damage);
}

}  // namespace regbudget::tool
