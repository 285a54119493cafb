#include "support/output_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>

#include "support/bad_input.hpp"

namespace regbudget::tool {

namespace fs = std::filesystem;

void require_distinct(const std::string& output, const std::vector<std::string>& inputs) {
  std::error_code missing;
  for (const std::string& input : inputs) {
    if (fs::equivalent(output, input == "-" ? "/dev/stdin" : input, missing))
      refuse("{}: the output would overwrite the input", output);
  }
}

void write_file(const std::string& path, std::string_view content) {
  std::error_code error;
  // A device or a pipe cannot be replaced by renaming.
  const bool in_place = fs::is_other(path, error);
  const fs::path final_path = in_place ? fs::path{path} : fs::weakly_canonical(path, error);
  const fs::path draft = in_place ? path : fmt::format("{}.{}.tmp", final_path.string(), getpid());
  std::ofstream file{draft, std::ios::binary};
  file << content;
  file.close();
  error.assign(file ? 0 : errno, std::generic_category());
  if (!error && !in_place) fs::rename(draft, final_path, error);
  if (!error) return;
  std::error_code ignored;
  if (!in_place) fs::remove(draft, ignored);
  refuse("cannot write {}: {}", path, error.message());
}

}  // namespace regbudget::tool
