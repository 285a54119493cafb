#include "discovery/folder.hpp"

#include <filesystem>
#include <set>

#include "discovery/recognise.hpp"

namespace regbudget::tool {

Folder walk_folder(const std::string& top) {
  namespace fs = std::filesystem;
  Folder found;
  // Real folders come first, so that a file keeps its own name.
  std::set<std::pair<bool, fs::path>> folders{{false, top}};
  std::set<fs::path> walked;
  while (!folders.empty()) {
    const auto [is_linked, folder] = folders.extract(folders.begin()).value();
    if (std::error_code unreadable; !walked.insert(fs::canonical(folder, unreadable)).second && !unreadable) continue;
    std::error_code error;
    for (fs::directory_iterator entry{folder, error}; !error && entry != end(entry); entry.increment(error)) {
      std::error_code broken;
      const fs::file_status status = entry->status(broken);
      const std::string path = entry->path().string();
      if (fs::is_directory(status)) folders.emplace(is_linked || entry->is_symlink(broken), path);
      if (fs::is_regular_file(status)) found.files.push_back(path);
      // A link that leads to itself leads nowhere. One without an extension may have led to a folder.
      if (!fs::exists(status) && broken != std::errc::too_many_symbolic_link_levels &&
          (should_hold_kernels(path, false) || extension_of(path).empty() || broken == std::errc::permission_denied))
        found.unreadable.push_back({path, broken.message()});
    }
    if (error) found.unreadable.push_back({folder.string(), error.message()});
  }
  std::ranges::sort(found.files);
  return found;
}

}  // namespace regbudget::tool
