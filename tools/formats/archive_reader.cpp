#include "formats/archive_reader.hpp"

#include <utility>

#include "support/bad_input.hpp"
#include "support/text.hpp"

namespace regbudget::tool {

void ArchiveReader::open(std::string_view bytes) {
  require(archive_read_open_memory(get(), start_of(bytes), bytes.size()) == ARCHIVE_OK);
}

void ArchiveReader::open(std::function<std::string_view()> source) {
  source_ = std::move(source);
  const auto read = [](archive*, void* data, const void** start) -> la_ssize_t {
    ArchiveReader& self = *static_cast<ArchiveReader*>(data);
    try {
      const std::string_view piece = self.source_();
      *start = piece.data();
      return static_cast<la_ssize_t>(piece.size());
    } catch (...) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  require(archive_read_open(get(), this, nullptr, read, nullptr) == ARCHIVE_OK);
}

archive_entry* ArchiveReader::next_entry() {
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(get(), &entry);
  // A warning is about a name or an attribute. ARCHIVE_RETRY ranks above it, but would drop a member.
  require(status >= ARCHIVE_OK || status == ARCHIVE_WARN);
  return status == ARCHIVE_EOF ? nullptr : entry;
}

std::string_view ArchiveReader::next_piece(std::size_t most) {
  if (piece_.size() < most) piece_.resize(most);
  const la_ssize_t size = archive_read_data(get(), piece_.data(), most);
  require(size >= 0);
  return {piece_.data(), static_cast<std::size_t>(size)};
}

void ArchiveReader::require(bool succeeded) const {
  if (failure_) std::rethrow_exception(failure_);
  if (succeeded) return;
  const char* cause = archive_error_string(get());
  refuse("it is cut short or corrupt{}{}", cause == nullptr ? "" : ": ", cause == nullptr ? "" : trim(cause));
}

}  // namespace regbudget::tool
