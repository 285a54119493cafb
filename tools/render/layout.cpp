#include "render/layout.hpp"

#include <algorithm>
#include <regbudget/words.hpp>

namespace regbudget::tool {

std::string Style::headline(std::string_view text) const {
  return coloured ? fmt::format("\x1b[1m{}\x1b[0m", text) : std::string{text};
}

std::string Style::alert(std::string_view text) const {
  return coloured ? fmt::format("\x1b[1;31m{}\x1b[0m", text) : std::string{text};
}

Table::Table(std::vector<std::string> headings) {
  for (std::string& heading : headings) {
    right_aligned_.push_back(heading.starts_with('>'));
    if (right_aligned_.back()) heading.erase(0, 1);
  }
  rows_.push_back(std::move(headings));
}

Table& Table::without_empty_columns() {
  for (std::size_t i = right_aligned_.size(); i-- > 0;) {
    if (std::any_of(rows_.begin() + 1, rows_.end(), [&](const auto& row) { return i < row.size() && !row[i].empty(); }))
      continue;
    const auto column = static_cast<std::ptrdiff_t>(i);
    right_aligned_.erase(right_aligned_.begin() + column);
    for (auto& row : rows_) {
      if (i < row.size()) row.erase(row.begin() + column);
    }
  }
  return *this;
}

std::string Table::markdown() const {
  std::string lines;
  for (const auto& row : rows_) {
    lines += fmt::format("| {} |\n", fmt::join(row, " | "));
    if (&row != &rows_.front()) continue;
    for (const bool right : right_aligned_) lines += right ? "|--:" : "|---";
    lines += "|\n";
  }
  return lines;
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

std::string target_words(const Target& target) {
  std::string text = fmt::format("{} (wave{}", target.name(), target.wave_size());
  if (target.gpu().has_wgp) text += fmt::format(", {} mode", unit_word(target));
  if (const auto block = target.mode().dynamic_vgpr_block; block != 0)
    text += fmt::format(", dynamic VGPR blocks of {}", block);
  if (target.mode().rules != Mode{}.rules) text += fmt::format(", {} rules", name(target.mode().rules));
  if (!target.mode().trap_handler) text += ", no trap handler";
  return text + ")";
}

std::string_view unit_word(const Target& target) { return target.wgp_mode() ? "WGP" : "CU"; }

std::string limiter_words(ResourceSet limiters) {
  std::array<char, words_buffer_size> buffer{};
  return {buffer.data(), describe(limiters, buffer)};
}

std::string advice_words(const Target& target, const Advice& advice) {
  std::array<char, words_buffer_size> buffer{};
  describe(target, advice, buffer);
  return buffer.data();
}

std::string advice_lines(const Target& target, std::span<const Advice> advice, Style style) {
  using enum AdviceCode;
  constexpr std::array warnings{cannot_launch, above_launch_bound,   attribute_ignored, attribute_adjusted,
                                waves_missed,  copies_between_banks, spills_to_memory,  tight,
                                spilled,       expected_overrun,     beyond_allocation};
  std::string text;
  for (const Advice& item : advice) {
    const std::string words = advice_words(target, item);
    text += (std::ranges::count(warnings, item.code) != 0 ? style.alert(words) : words) + "\n";
  }
  return text;
}

}  // namespace regbudget::tool
