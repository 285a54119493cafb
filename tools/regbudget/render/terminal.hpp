// Output for people.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <regbudget/count.hpp>
#include <string>
#include <string_view>
#include <vector>

template <class Kind>
struct fmt::formatter<regbudget::Count<Kind>> : fmt::formatter<std::uint32_t> {
  template <class Context>
  auto format(regbudget::Count<Kind> count, Context& context) const {
    return fmt::formatter<std::uint32_t>::format(count.value(), context);
  }
};

namespace regbudget::tool {

// Users' text with control codes and invalid UTF-8 escaped, so that it cannot drive a terminal.
std::string printable(std::string_view text);

// Coloured only if standard output is a terminal and NO_COLOR is unset or empty.
std::string headline(std::string_view text);
std::string alert(std::string_view text);

// Throws std::system_error if standard output cannot be written.
void flush_output();

// One line on standard error.
void report_error(std::string_view message);

// Columns padded to their widest cell.
class Table {
 public:
  // A heading that starts with '>' makes its column right-aligned.
  explicit Table(std::vector<std::string> headings);

  template <class... Cells>
  void add(const Cells&... cells) {
    rows_.push_back({fmt::format("{}", cells)...});
  }

  [[nodiscard]] std::string text(std::string_view indent = "") const;
  void print(std::string_view indent = "") const { fmt::print("{}", text(indent)); }

 private:
  std::vector<bool> right_aligned_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace regbudget::tool
