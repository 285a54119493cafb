#include "formats/ar.hpp"

#include <ar.h>

#include <cstddef>

#include "formats/kernels/binary.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

constexpr std::string_view thin_magic = "!<thin>\n";
constexpr std::size_t longest_member_name = 4096;

}  // namespace

bool is_ar(std::string_view bytes) { return starts_with_any(bytes, {ARMAG, thin_magic}); }

// The forms differ only in where the name is.
void list_ar_members(const Buffer& archive, std::vector<Member>& members) {
  const std::string_view bytes = archive.bytes;
  constexpr std::string_view what = "an archive member";
  std::string_view long_names;
  for (std::uint64_t at = SARMAG; at < bytes.size(); at += at % 2) {
    const std::string_view header = slice(bytes, at, sizeof(ar_hdr), what);
    std::string_view digits = header.substr(offsetof(ar_hdr, ar_size), sizeof(ar_hdr::ar_size));
    const Maybe<std::uint64_t> size = take_number<std::uint64_t>(digits);
    if (!size || !header.ends_with(ARFMAG)) refuse("the archive is corrupt");
    std::string_view name = trim(header.substr(0, sizeof(ar_hdr::ar_name)));
    const bool is_table = is_one_of(name, {"/", "//", "/SYM64/", "/<ECSYMBOLS>/"});
    const bool is_elsewhere = bytes.starts_with(thin_magic) && !is_table;
    std::string_view content = is_elsewhere ? std::string_view{} : slice(bytes, at + header.size(), *size, what);
    at += header.size() + content.size();
    if (name == "//") long_names = content;
    if (is_table) continue;
    if (consume(name, "#1/")) {
      name = slice(content, 0, leading_number(name).value_or(0), what);
      content.remove_prefix(name.size());
    } else if (consume(name, "/")) {
      name = long_names.substr(std::min<std::size_t>(leading_number(name).value_or(0), long_names.size()));
    }
    name = before_any(name.substr(0, longest_member_name), {"\n\0", 2});
    if (name.ends_with('/')) name.remove_suffix(1);
    if (name.starts_with("__.SYMDEF")) continue;
    members.push_back({std::string{name}, nullptr});
    if (!is_elsewhere) members.back().open = [piece = Buffer{content, archive.owner}] { return piece; };
  }
}

}  // namespace regbudget::tool
