#include "formats/source_files.hpp"

#include "support/bad_input.hpp"
#include "support/input_file.hpp"
#include "support/input_limits.hpp"
#include "support/md5.hpp"
#include "support/text.hpp"

namespace regbudget::tool {

const SourceFiles::Content& SourceFiles::content(const std::filesystem::path& place) const {
  const std::scoped_lock lock{reading_};
  const auto [entry, is_new] = files_.try_emplace(place.string());
  Content& found = entry->second;
  if (!is_new) return found;
  // Anything but a regular file has no size, and could keep us waiting.
  std::error_code absent;
  if (const std::uintmax_t size = std::filesystem::file_size(place, absent); size == 0 || size > limit::source_file)
    return found;
  try {
    InputFile file{place.string()};
    for (std::string_view text = file.text(); !text.empty();) found.lines.emplace_back(take_line(text));
    found.md5 = md5_of(file.bytes());
  } catch (const BadInput&) {
    found = {};
  }
  return found;
}

const std::vector<std::string>& SourceFiles::lines(const Legend& legend, std::string_view path) const {
  const auto recorded = legend.checksums.find(path);
  const std::string_view allowed = recorded == legend.checksums.end() ? "" : recorded->second;
  for (const std::filesystem::path& place : {std::filesystem::path{"."} / path, folder_ / file_name(path)}) {
    const Content& found = content(place);
    if (!found.lines.empty() && (allowed.empty() || contains(allowed, found.md5))) return found.lines;
  }
  static const std::vector<std::string> no_lines;
  return no_lines;
}

}  // namespace regbudget::tool
