// The text of the program's source, which debug information only names.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "model/listing.hpp"

namespace regbudget::tool {

// Several threads may ask at once.
class SourceFiles {
 public:
  // A file that is not where the compiler saw it is looked for in `folder`.
  explicit SourceFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Those of one of the legend's files. Empty if it is not there, or is not the one that was compiled.
  [[nodiscard]] const std::vector<std::string>& lines(const Legend& legend, std::string_view path) const;

 private:
  struct Content {
    std::string md5;
    std::vector<std::string> lines;
  };

  [[nodiscard]] const Content& content(const std::filesystem::path& place) const;

  std::filesystem::path folder_;
  mutable std::mutex reading_;
  mutable std::map<std::string, Content> files_;
};

}  // namespace regbudget::tool
