#include "formats/kpack.hpp"

#include <msgpack/unpack.hpp>
#include <span>

#include "formats/kernels/binary.hpp"
#include "formats/packed.hpp"
#include "support/input_limits.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

constexpr std::string_view kpack_contents = "the table of a .kpack archive";

// One value of MessagePack. Asking for what it is not refuses the file.
class Packed {
 public:
  explicit Packed(const msgpack::object& object) : object_(&object) {}

  [[nodiscard]] std::string_view text() const { return {as(msgpack::type::STR).str.ptr, object_->via.str.size}; }
  [[nodiscard]] std::uint64_t number() const { return as(msgpack::type::POSITIVE_INTEGER).u64; }
  [[nodiscard]] std::span<const msgpack::object> items() const {
    return {as(msgpack::type::ARRAY).array.ptr, object_->via.array.size};
  }
  [[nodiscard]] std::span<const msgpack::object_kv> members() const {
    return {as(msgpack::type::MAP).map.ptr, object_->via.map.size};
  }

  [[nodiscard]] const msgpack::object* find(std::string_view key) const {
    const auto all = members();
    const auto found =
        std::ranges::find(all, key, [](const msgpack::object_kv& member) { return Packed{member.key}.text(); });
    return found == all.end() ? nullptr : &found->val;
  }

  Packed operator[](std::string_view key) const {
    const msgpack::object* found = find(key);
    if (found == nullptr) refuse("its .kpack data has no '{}'; the file is corrupt", key);
    return Packed{*found};
  }

 private:
  [[nodiscard]] const msgpack::object::union_type& as(msgpack::type::object_type type) const {
    if (object_->type != type) refuse("its .kpack data has a value of the wrong type; the file is corrupt");
    return object_->via;
  }

  const msgpack::object* object_;
};

msgpack::object_handle unpack_message(std::string_view bytes) {
  // A list takes its memory on its word, before its items are read.
  const std::size_t most = std::min(bytes.size(), limit::kernels);
  constexpr std::size_t deepest = 8;
  try {
    return msgpack::unpack(start_of(bytes), bytes.size(), nullptr, nullptr, {most, most, most, most, most, deepest});
  } catch (const msgpack::unpack_error&) {
    refuse("its .kpack data is cut short or corrupt");
  }
}

// The bytes of each ordinal.
std::vector<std::string_view> blobs_of(std::string_view archive, const Packed& contents, bool is_packed) {
  constexpr std::string_view what = "an entry of a .kpack archive";
  std::vector<std::string_view> blobs;
  if (!is_packed) {
    for (const msgpack::object& blob : contents["blobs"].items())
      blobs.push_back(slice(archive, Packed{blob}["offset"].number(), Packed{blob}["size"].number(), what));
    return blobs;
  }
  std::string_view rest = archive.substr(slice(archive, 0, contents["zstd_offset"].number(), what).size());
  const std::uint64_t count = take_integer(rest, 4, what);
  if (count > limit::kernels) refuse("it has more than {} entries", limit::kernels);
  while (blobs.size() < count) {
    const std::uint64_t size = take_integer(rest, 4, what);
    rest.remove_prefix(blobs.emplace_back(slice(rest, 0, size, what)).size());
  }
  return blobs;
}

}  // namespace

std::vector<KpackEntry> list_kpack(const Buffer& archive, Expansion& expansion) {
  std::string_view header = archive.bytes.substr(4);
  if (const std::uint64_t version = take_integer(header, 4, kpack_contents); version != 1)
    refuse("it is a .kpack archive of version {}, and this release reads 1", version);
  const std::size_t offset = slice(archive.bytes, 0, take_integer(header, 8, kpack_contents), kpack_contents).size();
  const msgpack::object_handle message = unpack_message(archive.bytes.substr(offset));
  const Packed contents{*message};
  const std::string_view scheme =
      contents.find("compression_scheme") != nullptr ? contents["compression_scheme"].text() : "none";
  const bool is_packed = scheme == "zstd-per-kernel";
  if (!is_packed && scheme != "none") refuse("its entries are packed by the unknown scheme '{}'", scheme.substr(0, 40));
  const std::vector<std::string_view> blobs = blobs_of(archive.bytes, contents, is_packed);
  std::vector<KpackEntry> entries;
  for (const auto& [key, targets] : contents["toc"].members()) {
    const std::string_view path = Packed{key}.text().substr(0, 4096);
    for (const auto& [target, entry] : Packed{targets}.members()) {
      const std::uint64_t ordinal = Packed{entry}["ordinal"].number();
      if (ordinal >= blobs.size()) refuse("{} names an entry that is not there; the file is corrupt", kpack_contents);
      const auto open = [blob = Buffer{blobs[ordinal], archive.owner}, &expansion] {
        // Entries may overlap.
        expansion.add(blob.bytes.size());
        return unpack(blob, expansion);
      };
      entries.push_back({std::string{path.substr(0, path.rfind('#'))},
                         {fmt::format("{}/{}", path, Packed{target}.text().substr(0, limit::target_id)), open},
                         ordinal});
    }
  }
  if (entries.size() > limit::kernels) refuse("it has more than {} entries", limit::kernels);
  return entries;
}

KpackReference read_kpack_reference(std::string_view section) {
  const msgpack::object_handle message = unpack_message(section);
  KpackReference reference{std::string{Packed{*message}["kernel_name"].text()}, {}};
  for (const msgpack::object& path : Packed{*message}["kpack_search_paths"].items())
    reference.search_paths.emplace_back(Packed{path}.text());
  if (reference.search_paths.size() > limit::bundle_entries)
    refuse("it names more than {} .kpack archives", limit::bundle_entries);
  return reference;
}

}  // namespace regbudget::tool
