#include "formats/source_files.hpp"

#include "support/bad_input.hpp"
#include "support/input_file.hpp"
#include "support/input_limits.hpp"
#include "support/text.hpp"

namespace regbudget::tool {

const std::vector<std::string>& SourceFiles::lines(const std::string& path) const {
  const std::scoped_lock lock{reading_};
  const auto [entry, is_new] = files_.try_emplace(path);
  if (!is_new) return entry->second;
  for (const std::filesystem::path& place : {std::filesystem::path{"."} / path, folder_ / file_name(path)}) {
    // Anything but a regular file has no size, and could keep us waiting.
    std::error_code absent;
    if (const std::uintmax_t size = std::filesystem::file_size(place, absent); size == 0 || size > limit::source_file)
      continue;
    try {
      InputFile file{place.string()};
      for (std::string_view text = file.text(); !text.empty();) entry->second.emplace_back(take_line(text));
      break;
    } catch (const BadInput&) {
      continue;
    }
  }
  return entry->second;
}

}  // namespace regbudget::tool
