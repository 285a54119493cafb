#include "formats/packed.hpp"

#include <memory>

#include "formats/archive_reader.hpp"
#include "formats/gunzip.hpp"
#include "support/spool.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// lzma has no magic. This is its usual setting, a dictionary, a size that is unknown or credible, and a zero.
bool is_lzma(std::string_view bytes) {
  using namespace std::string_view_literals;
  return bytes.starts_with("]\0\0"sv) && bytes.size() > 13 && bytes.substr(3, 2) != "\0\0"sv &&
         starts_with_any(bytes.substr(10), {"\xFF\xFF\xFF\0"sv, "\0\0\0\0"sv});
}

// libarchive's own guess takes many plain binaries for lzma, and goes through layers that nobody can count.
int filter_of(std::string_view bytes) {
  if (bytes.starts_with(gzip_magic)) return ARCHIVE_FILTER_GZIP;
  // pzstd begins with a frame that is to be skipped.
  if (starts_with_any(bytes, {"\x28\xB5\x2F\xFD", "P*M\x18"})) return ARCHIVE_FILTER_ZSTD;
  if (bytes.starts_with("\xFD\x37zXZ")) return ARCHIVE_FILTER_XZ;
  if (bytes.starts_with("BZh") && bytes.size() > 4 && starts_with_any(bytes.substr(4), {"1AY&SY", "\x17rE8P\x90"}))
    return ARCHIVE_FILTER_BZIP2;
  return is_lzma(bytes) ? ARCHIVE_FILTER_LZMA : ARCHIVE_FILTER_NONE;
}

std::function<std::string_view()> uncounted_pieces(std::string_view bytes) {
  const int filter = filter_of(bytes);
  if (filter == ARCHIVE_FILTER_GZIP) return [gzip = std::make_shared<Gunzip>(bytes)] { return gzip->next_piece(); };
  const auto reader = std::make_shared<ArchiveReader>(archive_read_support_format_raw);
  archive_read_support_format_empty(reader->get());
  archive_read_append_filter(reader->get(), filter);
  reader->open(bytes);
  if (reader->next_entry() == nullptr) return [] { return std::string_view{}; };
  return [reader] { return reader->next_piece(); };
}

}  // namespace

bool is_compressed(std::string_view bytes) { return filter_of(bytes) != ARCHIVE_FILTER_NONE; }

std::function<std::string_view()> unpacked_pieces(std::string_view bytes, Expansion& expansion) {
  return [next = uncounted_pieces(bytes), &expansion] {
    const std::string_view piece = next();
    expansion.add(piece.size());
    return piece;
  };
}

Buffer unpack(const Buffer& file, Expansion& expansion) {
  if (!is_compressed(file.bytes)) return file;
  Spool spool;
  const auto next = unpacked_pieces(file.bytes, expansion);
  for (std::string_view piece = next(); !piece.empty(); piece = next()) {
    spool.append(piece);
    if (spool.size() > limit::decompressed)
      refuse("it unpacks to more than {} MiB; unpack it first", limit::decompressed / limit::mib);
  }
  return spool.finish();
}

}  // namespace regbudget::tool
