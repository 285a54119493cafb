#include "render/terminal.hpp"

#include <unicode/utf8.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace regbudget::tool {
namespace {

std::string styled(std::string_view code, std::string_view text) {
  static const bool coloured = [] {
    const char* no_color = std::getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) == 1 && (no_color == nullptr || *no_color == '\0');
  }();
  return coloured ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string{text};
}

// C0 and C1 controls, the overrides that reorder a line, and the two code points that XML forbids.
bool is_control(UChar32 c) {
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) ||
         c == 0xfffe || c == 0xffff;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t start = next;
    UChar32 c = 0;
    U8_NEXT(bytes, next, text.size(), c);  // NOLINT(bugprone-inc-dec-in-conditions): inside ICU's macro.
    for (std::size_t i = start; i < next; ++i) {
      if (is_control(c)) {
        result += fmt::format("\\x{:02x}", bytes[i]);
      } else {
        result += text[i];
      }
    }
  }
  return result;
}

std::string headline(std::string_view text) { return styled("1", text); }
std::string alert(std::string_view text) { return styled("1;31", text); }

void flush_output() {
  if (std::fflush(stdout) != 0) throw std::system_error{errno, std::generic_category(), "cannot write the output"};
}

void report_error(std::string_view message) {
  // A message may quote input of any length.
  constexpr std::size_t longest = 1000;
  std::fflush(stdout);
  fmt::print(stderr, "regbudget: {}{}\n", printable(message.substr(0, longest)), message.size() > longest ? "..." : "");
}

Table::Table(std::vector<std::string> headings) {
  for (std::string& heading : headings) {
    right_aligned_.push_back(heading.starts_with('>'));
    if (right_aligned_.back()) heading.erase(0, 1);
  }
  rows_.push_back(std::move(headings));
}

std::string Table::text(std::string_view indent) const {
  std::string lines;
  std::vector<std::size_t> widths(right_aligned_.size());
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const auto& row : rows_) {
    std::string line{indent};
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(i + 1 == row.size() && !right_aligned_[i] ? 0 : widths[i] - row[i].size(), ' ');
      line += (right_aligned_[i] ? padding + row[i] : row[i] + padding) + "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    lines += line + '\n';
  }
  return lines;
}

}  // namespace regbudget::tool
