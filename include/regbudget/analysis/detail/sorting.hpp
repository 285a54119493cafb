#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

namespace regbudget::detail {

// Lowest `key` first, and equal ones in their old order. Clang warns about std::stable_sort in the library of GCC 12.
template <class T, class Key>
void sort_stably(std::vector<T>& items, Key key) {
  if (std::ranges::is_sorted(items, {}, key)) return;
  std::vector<std::pair<std::remove_cvref_t<std::invoke_result_t<Key, T&>>, std::size_t>> keyed;
  keyed.reserve(items.size());
  for (T& item : items) keyed.emplace_back(std::invoke(key, item), keyed.size());
  std::sort(keyed.begin(), keyed.end());
  std::vector<T> sorted;
  sorted.reserve(items.size());
  for (const auto& entry : keyed) sorted.push_back(std::move(items[entry.second]));
  items = std::move(sorted);
}

}  // namespace regbudget::detail
