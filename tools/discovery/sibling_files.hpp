// Files that lie together, on the disk or in one archive. Some forms need a file beside them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/member.hpp"
#include "model/kernel.hpp"

namespace regbudget::tool {

class SiblingFiles {
 public:
  // The disk.
  SiblingFiles() = default;
  explicit SiblingFiles(const std::vector<Member>& members);

  [[nodiscard]] bool is_disk() const { return is_disk_; }
  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] InputFile open(const std::string& name) const;
  // The names in the folder of `name`, in order.
  [[nodiscard]] std::vector<std::string> beside(const std::string& name) const;

 private:
  bool is_disk_ = true;
  std::map<std::string, const Member*> members_;
};

// Where the file `name` of `siblings` finds what it includes. Null for standard input.
std::shared_ptr<const TextPlace> place_among(std::shared_ptr<const SiblingFiles> siblings, const std::string& name);

// In lower case and with its dot, or empty.
std::string extension_of(const std::string& name);
std::string with_extension(const std::string& name, const char* extension);

}  // namespace regbudget::tool
