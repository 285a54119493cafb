#include "support/spool.hpp"

#include <cerrno>
#include <system_error>

#include "support/temporary_folder.hpp"

namespace regbudget::tool {
namespace {

void require_spooled(bool succeeded) {
  if (!succeeded) throw std::system_error{errno, std::generic_category(), "cannot write a temporary file"};
}

}  // namespace

Spool::Spool() {
  // std::tmpfile ignores TMPDIR. The file outlasts its folder while it is open.
  const TemporaryFolder folder;
  std::FILE* file = std::fopen((folder.path() / "spool").c_str(), "w+be");
  require_spooled(file != nullptr);
  file_.reset(file, std::fclose);
}

void Spool::append(std::string_view bytes) {
  require_spooled(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
  size_ += bytes.size();
}

Buffer Spool::finish() {
  require_spooled(std::fflush(file_.get()) == 0);
  return InputFile{"/dev/fd/" + std::to_string(fileno(file_.get()))}.buffer();
}

}  // namespace regbudget::tool
