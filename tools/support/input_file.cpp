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
    buffer_ = {{static_cast<const char*>(start), size},
               std::shared_ptr<void>{start, [size](void* mapped) { munmap(mapped, size); }}};
    is_mapped_ = true;
    return;
  }
  std::string piped;
  std::string chunk(limit::mib / 16, '\0');
  while (const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    check_size(piped.size() + size);
    piped.append(chunk, 0, size);
  }
  if (std::ferror(file.get()) != 0) refuse_for_errno();
  buffer_ = buffer_of(std::move(piped));
}

InputFile::InputFile(Pieces pieces) : pieces_(std::move(pieces)) {
  pieces_([&](std::string_view first) {
    buffer_ = buffer_of(std::string{first});
    return false;
  });
}

std::string_view InputFile::text() {
  check_size(bytes().size());
  if (!decoder_) text_ = (decoder_ = std::make_shared<TextDecoder>())->decode(bytes());
  return text_;
}

std::string InputFile::head() const { return std::string{TextDecoder{}.decode(bytes().substr(0, limit::text_head))}; }

void InputFile::each_piece(const std::function<void(std::string_view)>& visit) const {
  TextDecoder decoder;
  if (pieces_) {
    pieces_([&](std::string_view piece) {
      visit(decoder.decode(piece));
      return true;
    });
    return;
  }
  for (std::size_t at = 0; at < bytes().size(); at += limit::mib) {
    const std::string_view piece = bytes().substr(at, limit::mib);
    visit(decoder.decode(piece));
    if (is_mapped_) madvise(const_cast<char*>(piece.data()), piece.size(), MADV_DONTNEED);
  }
}

std::size_t size_on_disk(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
}

Buffer buffer_of(std::string bytes) {
  const auto owner = std::make_shared<const std::string>(std::move(bytes));
  return {*owner, owner};
}

}  // namespace regbudget::tool
