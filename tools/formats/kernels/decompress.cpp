#include "formats/kernels/decompress.hpp"

#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <span>

#include "formats/kernels/binary.hpp"
#include "support/input_limits.hpp"
#include "support/numbers.hpp"

namespace regbudget::tool {
namespace {

struct Header {
  bool is_zstd = false;
  // 0 in version 1, which does not say.
  std::uint64_t total_size = 0;
  std::uint64_t plain_size = 0;
  std::string_view payload;
};

Header read_header(std::string_view bytes) {
  constexpr std::string_view what = "a compressed bundle";
  std::string_view rest = bytes.substr(slice(bytes, 0, compressed_magic.size(), what).size());
  const std::uint64_t version = take_integer(rest, 2, what);
  const std::uint64_t method = take_integer(rest, 2, what);
  if (version < 1 || version > 3) refuse("a compressed bundle has the unknown version {}", version);
  if (method > 1) refuse("a compressed bundle has the unknown method {}", method);
  const std::size_t width = version == 3 ? 8 : 4;
  Header header{method == 1, version == 1 ? 0 : take_integer(rest, width, what), take_integer(rest, width, what), {}};
  take_integer(rest, 8, what);
  const std::size_t header_size = bytes.size() - rest.size();
  if (version != 1 && header.total_size < header_size)
    refuse("{} is smaller than its header; the file is corrupt", what);
  header.payload = version == 1 ? rest : slice(rest, 0, header.total_size - header_size, what);
  if (header.plain_size > limit::decompressed) {
    refuse("a compressed bundle claims {} bytes, over the limit of {} MiB", header.plain_size,
           limit::decompressed / limit::mib);
  }
  return header;
}

// Either method, a buffer at a time.
class Stream {
 public:
  explicit Stream(const Header& header) : input_(header.payload) {
    if (header.is_zstd) {
      zstd_.reset(ZSTD_createDCtx(), ZSTD_freeDCtx);
      // The bundler asks for long windows, up to the size of the data.
      ZSTD_DCtx_setParameter(zstd_.get(), ZSTD_d_windowLogMax, 30);
    } else {
      if (inflateInit(&zlib_state_) != Z_OK) throw std::bad_alloc{};
      zlib_.reset(&zlib_state_, inflateEnd);
    }
  }

  [[nodiscard]] const char* position() const { return input_.data(); }

  // Returns how much of `out` it filled, which is less than all only at the end of the data.
  std::size_t read(std::span<char> out) {
    std::size_t filled = 0;
    while (!ended_ && filled < out.size()) {
      const auto [taken, made] = zstd_ ? step_zstd(out.subspan(filled)) : step_zlib(out.subspan(filled));
      if (taken == 0 && made == 0 && !ended_) refuse("a compressed bundle is cut short");
      input_.remove_prefix(taken);
      filled += made;
    }
    return filled;
  }

 private:
  std::pair<std::size_t, std::size_t> step_zstd(std::span<char> out) {
    ZSTD_inBuffer from{input_.data(), input_.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t status = ZSTD_decompressStream(zstd_.get(), &to, &from);
    if (ZSTD_isError(status) != 0) refuse("a compressed bundle is corrupt: {}", ZSTD_getErrorName(status));
    ended_ = status == 0;
    return {from.pos, to.pos};
  }

  std::pair<std::size_t, std::size_t> step_zlib(std::span<char> out) {
    const uInt available = saturate(input_.size());
    zlib_->next_in = reinterpret_cast<const Bytef*>(input_.data());
    zlib_->avail_in = available;
    zlib_->next_out = reinterpret_cast<Bytef*>(out.data());
    zlib_->avail_out = static_cast<uInt>(out.size());
    const int status = inflate(zlib_.get(), Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
      refuse("a compressed bundle is corrupt: {}", zError(status));
    ended_ = status == Z_STREAM_END;
    return {available - zlib_->avail_in, out.size() - zlib_->avail_out};
  }

  std::string_view input_;
  std::shared_ptr<ZSTD_DCtx> zstd_;
  z_stream zlib_state_{};
  std::shared_ptr<z_stream> zlib_;
  bool ended_ = false;
};

}  // namespace

std::size_t compressed_size(std::string_view bytes, Expansion& expansion) {
  const Header header = read_header(bytes);
  return header.total_size != 0 ? header.total_size : decompress(bytes, expansion, [](std::string_view) {});
}

std::size_t decompress(std::string_view bytes, Expansion& expansion, const std::function<void(std::string_view)>& use) {
  const Header header = read_header(bytes);
  // Large ones take turns, so that the limit on memory does not grow with the cores.
  static std::mutex large;
  const auto turn =
      header.plain_size > limit::decompressed / 32 ? std::unique_lock{large} : std::unique_lock<std::mutex>{};

  // The start shows most bombs for what they are, before any memory is spent on the claimed size.
  Stream stream{header};
  std::string start(plain_magic.size(), '\0');
  stream.read(start);
  if (start != plain_magic || header.plain_size < start.size()) refuse("the compressed data is not a bundle");
  expansion.add(header.plain_size);
  // Not cleared, so that a false size touches no pages. The spare byte catches data that runs over.
  const auto buffer =
      std::make_unique_for_overwrite<char[]>(header.plain_size + 1);  // NOLINT(modernize-avoid-c-arrays)
  std::ranges::copy(start, buffer.get());
  const std::size_t size =
      start.size() + stream.read(std::span{buffer.get(), header.plain_size + 1}.subspan(start.size()));
  if (size != header.plain_size)
    refuse("a compressed bundle does not have the size that it claims, {} bytes", header.plain_size);
  use({buffer.get(), size});
  return static_cast<std::size_t>(stream.position() - bytes.data());
}

}  // namespace regbudget::tool
