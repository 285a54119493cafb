#include "formats/isa/llvm_programs.hpp"

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <set>

#include "support/text.hpp"

namespace regbudget::tool::isa {
namespace {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

std::vector<std::string> find_llvm_programs(std::string_view name) {
  namespace fs = std::filesystem;
  std::multimap<std::uint32_t, std::string, std::greater<>> found;
  const std::string path = environment("PATH");
  for (std::string_view folders = path; !folders.empty();) {
    std::error_code unreadable;
    for (fs::directory_iterator entry{take_until(folders, ':'), unreadable}; !unreadable && entry != end(entry);
         entry.increment(unreadable)) {
      std::string_view rest = file_name(entry->path().native());
      if (!consume(rest, name)) continue;
      const Maybe<std::uint32_t> version = consume(rest, "-") ? take_number(rest) : UINT32_MAX;
      if (version && rest.empty()) found.emplace(*version, entry->path().string());
    }
  }
  for (const std::string& rocm : {environment("ROCM_PATH"), std::string{"/opt/rocm"}}) {
    std::error_code unreadable;
    if (const fs::path own = fs::path{rocm} / "llvm/bin" / name; !rocm.empty() && fs::exists(own, unreadable))
      found.emplace(0, own.string());
  }
  std::vector<std::string> programs;
  // Most of the names are links to a few files.
  std::set<fs::path> seen;
  for (auto& [version, file] : found) {
    if (std::error_code broken; seen.insert(fs::canonical(file, broken)).second) programs.push_back(std::move(file));
  }
  return programs;
}

std::string program_beside(const std::string& program, std::string_view own, std::string_view other) {
  const std::size_t at = program.rfind(own);
  return at == std::string::npos ? "" : std::string{program}.replace(at, own.size(), other);
}

}  // namespace regbudget::tool::isa
