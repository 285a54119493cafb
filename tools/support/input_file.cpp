#include "support/input_file.hpp"

#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "support/bad_input.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool {
namespace {

[[noreturn]] void refuse_for_errno() { refuse("{}", std::generic_category().message(errno)); }

void check_size(std::size_t size) {
  if (size > limit::text_file) refuse("more than {} MiB of text or piped input", limit::text_file / limit::mib);
}

}  // namespace

InputFile::InputFile(const std::string& path) {
  const std::shared_ptr<std::FILE> file{path == "-" ? stdin : std::fopen(path.c_str(), "rb"), [](std::FILE* open) {
                                          if (open != nullptr && open != stdin) std::fclose(open);
                                        }};
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0) refuse_for_errno();
  if (S_ISREG(status.st_mode) && status.st_size > 0) {
    const auto size = static_cast<std::size_t>(status.st_size);
    void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0);
    if (start == MAP_FAILED) refuse_for_errno();
    mapping_.reset(start, [size](void* mapped) { munmap(mapped, size); });
    bytes_ = {static_cast<const char*>(start), size};
    return;
  }
  std::string chunk(limit::mib / 16, '\0');
  while (const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    check_size(piped_.size() + size);
    piped_.append(chunk, 0, size);
  }
  if (std::ferror(file.get()) != 0) refuse_for_errno();
  bytes_ = piped_;
}

std::string_view InputFile::text() {
  check_size(bytes_.size());
  return decoder_.decode(bytes_);
}

}  // namespace regbudget::tool
