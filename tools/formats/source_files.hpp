// The text of the program's source, which debug information only names.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace regbudget::tool {

// Several threads may ask at once.
class SourceFiles {
 public:
  // A file that is not where the compiler saw it is looked for in `folder`.
  explicit SourceFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Empty if the file is not there.
  [[nodiscard]] const std::vector<std::string>& lines(const std::string& path) const;

 private:
  std::filesystem::path folder_;
  mutable std::mutex reading_;
  mutable std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace regbudget::tool
