#include "discovery/kpacks.hpp"

#include <glob.h>

#include <filesystem>
#include <span>

#include "support/text.hpp"

namespace regbudget::tool {

std::vector<Member> Kpacks::take(const std::string& id, const std::function<Buffer()>& open,
                                 const std::string& binary) {
  const auto [known, is_new] = archives_.try_emplace(id);
  Archive& archive = known->second;
  for (KpackEntry& entry : is_new ? list_kpack(open(), *expansion_) : std::vector<KpackEntry>{}) {
    const std::string& name = *binaries_.insert(entry.binary).first;
    archive.by_binary.emplace(name, std::move(entry));
  }
  auto [entry, end] = binary.empty() ? std::pair{archive.by_binary.begin(), archive.by_binary.end()}
                                     : archive.by_binary.equal_range(binary);
  std::vector<Member> members;
  for (; entry != end; ++entry) {
    if (archive.taken.insert(entry->second.ordinal).second) members.push_back(entry->second.member);
  }
  return members;
}

std::vector<std::string> find_kpacks(const std::string& path, const KpackReference& reference) {
  namespace fs = std::filesystem;
  // The runtime starts from the library's own folder, and not from that of a link to it.
  std::error_code absent;
  const fs::path folder = fs::canonical(path, absent).parent_path();
  std::vector<std::string> archives;
  for (std::string search_path : reference.search_paths) {
    std::ranges::replace(search_path, '\\', '/');
    const std::string whole = (folder / search_path).lexically_normal().string();
    std::string pattern;
    for (std::string_view rest = whole; !rest.empty();) {
      if (consume(rest, "@GFXARCH@")) {
        pattern += '*';
        continue;
      }
      if (contains("*?[\\", rest.substr(0, 1))) pattern += '\\';
      pattern += rest.front();
      rest.remove_prefix(1);
    }
    glob_t matches{};
    glob(pattern.c_str(), 0, nullptr, &matches);
    for (const char* match : std::span{matches.gl_pathv, matches.gl_pathc}) {
      if (fs::is_regular_file(match, absent))
        archives.push_back(fs::path{path}.is_absolute() ? match : fs::proximate(match, absent).string());
    }
    globfree(&matches);
  }
  return archives;
}

}  // namespace regbudget::tool
