#include "discovery/exclusion.hpp"

#include <fnmatch.h>

#include <filesystem>

namespace regbudget::tool {

bool is_excluded(const Source& source, const std::vector<std::string>& patterns) {
  const auto plain = [](const std::filesystem::path& path) {
    std::string text = path.lexically_normal().string();
    if (text.ends_with('/')) text.pop_back();
    return text;
  };
  for (const std::string& typed : patterns) {
    const std::string path = plain(source.file + "/" + source.member);
    const std::string pattern = plain(typed);
    // It may begin at any folder.
    for (std::size_t start = 0; start < path.size(); start = std::min(path.find('/', start), path.size()) + 1) {
      if (fnmatch(pattern.c_str(), &path[start], FNM_LEADING_DIR) == 0) return true;
    }
  }
  return false;
}

}  // namespace regbudget::tool
