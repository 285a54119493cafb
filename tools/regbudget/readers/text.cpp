#include "readers/text.hpp"

#include <unicode/ucnv.h>

#include <algorithm>
#include <array>

#include "bad_input.hpp"

namespace regbudget::tool {

std::string_view TextDecoder::decode(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  if (!std::exchange(started_, true)) {
    std::int32_t mark = 0;
    const auto head = static_cast<std::int32_t>(std::min<std::size_t>(bytes.size(), 4));
    if (const char* encoding = ucnv_detectUnicodeSignature(bytes.empty() ? "" : bytes.data(), head, &mark, &status)) {
      bytes.remove_prefix(static_cast<std::size_t>(mark));
      from_.reset(ucnv_open(encoding, &status), ucnv_close);
      to_.reset(ucnv_open("UTF-8", &status), ucnv_close);
    }
  }
  if (!from_ || bytes.empty()) return bytes;

  std::array<UChar, 1024> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_write = pivot.data();
  text_.resize((3 * bytes.size()) + 8);
  char* out = text_.data();
  const char* in = bytes.data();
  ucnv_convertEx(to_.get(), from_.get(), &out, out + text_.size(), &in, in + bytes.size(), pivot.data(), &pivot_read,
                 &pivot_write, pivot.data() + pivot.size(), 0, 0, &status);
  if (U_FAILURE(status) != 0) refuse("cannot decode the text: {}", u_errorName(status));
  return {text_.data(), out};
}

}  // namespace regbudget::tool
