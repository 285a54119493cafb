// What all text for people is laid out with.
#pragma once

#include <regbudget/regbudget.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/names.hpp"
#include "support/phrases.hpp"

namespace regbudget::tool {

struct Style {
  bool coloured = false;

  [[nodiscard]] std::string headline(std::string_view text) const;
  [[nodiscard]] std::string alert(std::string_view text) const;
};

// Columns padded to their widest cell.
class Table {
 public:
  // A heading that starts with '>' makes its column right-aligned.
  explicit Table(std::vector<std::string> headings);

  template <class... Cells>
  void add(const Cells&... cells) {
    rows_.push_back({fmt::format("{}", cells)...});
  }

  void add_row(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }
  // Leaves out each column that is empty below its heading.
  Table& without_empty_columns();

  [[nodiscard]] std::string markdown() const;
  [[nodiscard]] std::string text(std::string_view indent = "") const;

 private:
  std::vector<bool> right_aligned_;
  std::vector<std::vector<std::string>> rows_;
};

// "gfx1100 (wave32, WGP mode)".
std::string target_words(const Target& target);
// "CU" or "WGP".
std::string_view unit_word(const Target& target);
// "VGPRs and LDS".
std::string limiter_words(ResourceSet limiters);
// The library's sentence.
std::string advice_words(const Target& target, const Advice& advice);
// One line for each, in red if it means that something is wrong.
std::string advice_lines(const Target& target, std::span<const Advice> advice, Style style);

}  // namespace regbudget::tool
