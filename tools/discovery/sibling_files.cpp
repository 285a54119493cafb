#include "discovery/sibling_files.hpp"

#include <filesystem>

#include "support/text.hpp"

namespace regbudget::tool {

SiblingFiles::SiblingFiles(const std::vector<Member>& members) : is_disk_(false) {
  for (const Member& member : members) {
    if (member.open) members_[member.name] = &member;
  }
}

bool SiblingFiles::has(const std::string& name) const {
  std::error_code missing;
  return is_disk_ ? std::filesystem::is_regular_file(name, missing) : members_.contains(name);
}

InputFile SiblingFiles::open(const std::string& name) const {
  return is_disk_ ? InputFile{name} : InputFile{members_.at(name)->open()};
}

std::vector<std::string> SiblingFiles::beside(const std::string& name) const {
  const std::string folder = name.substr(0, name.rfind('/') + 1);
  std::vector<std::string> names;
  for (auto member = members_.lower_bound(folder); member != members_.end() && member->first.starts_with(folder);
       ++member) {
    if (!contains(member->first.substr(folder.size()), "/")) names.push_back(member->first);
  }
  if (std::error_code unreadable; is_disk_ && name != "-") {
    for (const auto& entry : std::filesystem::directory_iterator{folder.empty() ? "." : folder, unreadable})
      names.push_back(folder + entry.path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

std::shared_ptr<const TextPlace> place_among(std::shared_ptr<const SiblingFiles> siblings, const std::string& name) {
  if (name == "-") return nullptr;
  const bool is_on_disk = siblings->is_disk();
  const auto read_member = [siblings = std::move(siblings)](const std::string& path) -> Maybe<std::string> {
    for (const std::string& member : {path, "./" + path}) {
      if (siblings->has(member)) return std::string{siblings->open(member).text()};
    }
    return {};
  };
  return std::make_shared<const TextPlace>(TextPlace{name, is_on_disk, read_member});
}

std::string extension_of(const std::string& name) { return lowered(std::filesystem::path{name}.extension().string()); }

std::string with_extension(const std::string& name, const char* extension) {
  return std::filesystem::path{name}.replace_extension(extension).string();
}

}  // namespace regbudget::tool
