#include "support/shell_words.hpp"

// Without this, libiberty declares a basename that clashes with the C library's.
#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>

#include <memory>

#include "support/text.hpp"

namespace regbudget::tool {

std::vector<std::string> split_words(std::string_view line) {
  std::vector<std::string> words;
  // libiberty would make one empty word of nothing.
  if (trim(line).empty()) return words;
  const std::unique_ptr<char*, decltype(&freeargv)> split{buildargv(std::string{trim(line)}.c_str()), freeargv};
  for (char* const* word = split.get(); *word != nullptr; ++word) words.emplace_back(*word);
  return words;
}

std::string join_words(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    const bool is_plain = !word.empty() && word.find_first_of(" \t\n\"'\\$`!*?[]{}()<>|&;#~") == std::string::npos;
    std::string quoted;
    for (const char c : word) quoted += c == '\'' ? std::string{R"('\'')"} : std::string{c};
    line += is_plain ? word : "'" + quoted + "'";
  }
  return line;
}

}  // namespace regbudget::tool
