#include "formats/gunzip.hpp"

#include <new>

#include "support/bad_input.hpp"
#include "support/numbers.hpp"

namespace regbudget::tool {

Gunzip::Gunzip(std::string_view bytes) : input_(bytes) {
  constexpr int gzip_header = 16;
  if (inflateInit2(&state_, MAX_WBITS + gzip_header) != Z_OK) throw std::bad_alloc{};
}

std::string_view Gunzip::next_piece() {
  state_.next_out = reinterpret_cast<Bytef*>(piece_.data());
  state_.avail_out = static_cast<uInt>(piece_.size());
  while (state_.avail_out != 0 && !has_ended_) {
    const uInt available = saturate(input_.size());
    state_.next_in = reinterpret_cast<const Bytef*>(input_.data());
    state_.avail_in = available;
    const int status = inflate(&state_, Z_NO_FLUSH);
    input_.remove_prefix(available - state_.avail_in);
    if (status == Z_STREAM_END) {
      // Joined files are one file.
      has_ended_ = !input_.starts_with(gzip_magic);
      inflateReset(&state_);
    } else if (status != Z_OK) {
      refuse("it is cut short or corrupt: {}", state_.msg != nullptr ? state_.msg : "its end is missing");
    }
  }
  return {piece_.data(), piece_.size() - state_.avail_out};
}

}  // namespace regbudget::tool
