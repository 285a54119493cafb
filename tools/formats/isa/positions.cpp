#include "formats/isa/positions.hpp"

#include <ranges>

#include "support/input_limits.hpp"

namespace regbudget::tool::isa {
namespace {

// Removes and returns a final ":NUMBER".
MaybeNumber take_last_number(std::string_view& text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return {};
  std::string_view digits = text.substr(colon + 1);
  const MaybeNumber number = take_number(digits);
  if (!number || !digits.empty()) return {};
  text = text.substr(0, colon);
  return number;
}

}  // namespace

std::uint32_t Positions::of_directive(const Statement& loc) {
  if (contains(loc.comment, "@[")) return of_chain(loc.comment, loc.line);
  std::string_view rest = loc.rest();
  const std::string* path = document_->files.find(take_number(rest).value_or(none), loc.line);
  return path == nullptr ? of_chain(loc.comment, loc.line) : add(*path, leading_number(trim(rest)).value_or(0), none);
}

std::uint32_t Positions::of_chain(std::string_view chain, std::uint32_t at_line) {
  const auto [known, is_new] = chains_.try_emplace(chain, none);
  if (!is_new) return known->second;
  std::vector<std::pair<std::string_view, std::uint32_t>> calls;
  for (; !chain.empty() && calls.size() < limit::inlined_calls; chain = after(chain, " @[ ")) {
    std::string_view path = chain.substr(0, std::min(chain.find(" @[ "), chain.find(" ]")));
    const MaybeNumber last = take_last_number(path);
    if (!last) return none;
    const std::uint32_t line = take_last_number(path).value_or(*last);
    // The comment leaves out the folder that .file has.
    const std::string* whole = document_->files_by_name.find(std::string{file_name(path)}, at_line);
    calls.emplace_back(whole != nullptr && whole->ends_with(path) ? *whole : path, line);
  }
  for (const auto& [path, line] : std::views::reverse(calls)) known->second = add(path, line, known->second);
  return known->second;
}

std::uint32_t Positions::add(std::string_view path, std::uint32_t line, std::uint32_t caller) {
  const auto [file, is_new_file] = files_.try_emplace(path, size_of(legend_->files));
  if (is_new_file) {
    const std::string& name = legend_->files.emplace_back(path);
    const auto own = document_->checksums.find(name);
    legend_->checksums.emplace(name, own == document_->checksums.end() ? document_->all_checksums : own->second);
  }
  const auto [position, is_new] = positions_.try_emplace({file->second, line, caller}, size_of(legend_->positions));
  if (is_new) legend_->positions.push_back({file->second, line, caller});
  return position->second;
}

}  // namespace regbudget::tool::isa
