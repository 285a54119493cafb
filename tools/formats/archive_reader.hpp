// libarchive's reader, which goes once from start to end. Whatever it fails at is refused.
#pragma once

#include <archive.h>

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "support/input_limits.hpp"

namespace regbudget::tool {

class ArchiveReader {
 public:
  // Takes one of the functions archive_read_support_format_*.
  explicit ArchiveReader(int (*support_format)(archive*)) { support_format(get()); }
  ArchiveReader(const ArchiveReader&) = delete;
  ArchiveReader& operator=(const ArchiveReader&) = delete;

  [[nodiscard]] archive* get() const { return reader_.get(); }

  void open(std::string_view bytes);
  // `source` gives one piece after another, and an empty one at the end.
  void open(std::function<std::string_view()> source);

  // Null after the last.
  archive_entry* next_entry();
  // Of the current entry. It is empty at the end, and lasts until the next call.
  std::string_view next_piece(std::size_t most = piece_size);

 private:
  static constexpr std::size_t piece_size = limit::mib / 16;

  void require(bool succeeded) const;

  std::function<std::string_view()> source_;
  // What the source threw, which must not pass through C.
  std::exception_ptr failure_;
  std::string piece_;
  std::unique_ptr<archive, decltype(&archive_read_free)> reader_{archive_read_new(), archive_read_free};
};

}  // namespace regbudget::tool
