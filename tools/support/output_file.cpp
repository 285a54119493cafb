#include "support/output_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>

#include "support/bad_input.hpp"

namespace regbudget::tool {

namespace fs = std::filesystem;

namespace {

// The second step follows a link that the first only uncovers, as in "none/../link".
fs::path final_place(const std::string& path) {
  std::error_code error;
  const fs::path place = fs::weakly_canonical(fs::weakly_canonical(fs::absolute(path, error), error), error);
  return place.empty() ? fs::path{path} : place;
}

}  // namespace

bool is_standard_output(std::string_view path) {
  return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1" || path == "/proc/self/fd/1";
}

void require_distinct(const std::string& output, const std::vector<std::string>& inputs) {
  if (output.empty()) return;
  std::error_code missing;
  // As write_file finds it, also through a folder that does not exist.
  const fs::path written = is_standard_output(output) ? "/dev/stdout" : final_place(output);
  for (const std::string& input : inputs) {
    if (fs::is_regular_file(written, missing) && fs::equivalent(written, input == "-" ? "/dev/stdin" : input, missing))
      refuse("{}: the output would overwrite the input", output);
  }
}

void write_file(const std::string& path, std::string_view content) {
  std::error_code error;
  // A device or a pipe cannot be replaced by renaming.
  const bool in_place = fs::is_other(path, error);
  const fs::path final_path = in_place ? fs::path{path} : final_place(path);
  const fs::path draft = in_place ? path : fmt::format("{}.{}.tmp", final_path.string(), getpid());
  std::ofstream file{draft, std::ios::binary};
  if (std::error_code absent; !in_place && fs::exists(final_path, absent))
    fs::permissions(draft, fs::status(final_path, absent).permissions(), absent);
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
