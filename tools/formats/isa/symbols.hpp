// The symbols by which hand-written assembly names its registers, as in v[tile+4:tile+7].
#pragma once

#include <algorithm>
#include <cstdint>
#include <regbudget/base/maybe.hpp>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace regbudget::tool::isa {

// Names whose meaning a later line of the file may change.
template <class Key, class Meaning>
class Timeline {
 public:
  // Lines must come in order.
  void set(const Key& key, std::uint32_t line, Meaning meaning) {
    history_[key].emplace_back(line, std::move(meaning));
  }

  // Its last meaning before `line`, or else its first one, since the assembler reads ahead. Null if it has none.
  [[nodiscard]] const Meaning* find(const Key& key, std::uint32_t line) const {
    const auto found = history_.find(key);
    if (found == history_.end()) return nullptr;
    const auto later = std::ranges::upper_bound(found->second, line, {}, &Entry::first);
    return &(later == found->second.begin() ? later : std::prev(later))->second;
  }

 private:
  using Entry = std::pair<std::uint32_t, Meaning>;

  std::unordered_map<Key, std::vector<Entry>> history_;
};

using Symbols = Timeline<std::string_view, Maybe<std::int32_t>>;

// The value at `line` of an expression of numbers, symbols, parentheses, +, - and *. Nothing for any other.
Maybe<std::int32_t> evaluate(std::string_view expression, const Symbols& symbols, std::uint32_t line);

}  // namespace regbudget::tool::isa
