#include "support/text_decoder.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <utility>

#include "support/bad_input.hpp"
#include "support/text.hpp"

namespace regbudget::tool {

std::string_view TextDecoder::decode(std::string_view bytes) {
  if (!std::exchange(started_, true) && !consume(bytes, "\xEF\xBB\xBF") &&
      (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(converter) == -1) refuse("this system's iconv cannot read UTF-16");
    from_utf16_.reset(converter, iconv_close);
  }
  if (!from_utf16_) return bytes;

  pending_ += bytes;
  text_.resize(2 * pending_.size());
  char* in = pending_.data();
  char* out = text_.data();
  std::size_t unread = pending_.size();
  std::size_t room = text_.size();
  if (iconv(from_utf16_.get(), &in, &unread, &out, &room) == SIZE_MAX && errno == EILSEQ)
    refuse("the text is not valid UTF-16");
  pending_.erase(0, pending_.size() - unread);
  return {text_.data(), out};
}

}  // namespace regbudget::tool
