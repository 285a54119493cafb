// Running another program, without a shell.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace regbudget::tool {

// A file that only its owner can read, removed afterwards.
class TemporaryFile {
 public:
  explicit TemporaryFile(std::string_view content = "");
  ~TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

struct Completed {
  bool succeeded = false;
  std::string output{};
  // The first line of its standard error, or why it could not start.
  std::string complaint{};
};

// A `program` without a slash is looked for on the PATH.
Completed run_program(const std::string& program, std::vector<std::string> arguments, std::string_view input = "");

}  // namespace regbudget::tool
