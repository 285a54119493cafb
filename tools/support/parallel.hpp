#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace regbudget::tool {

// How long the work on an index takes, in any unit.
using WorkSize = std::function<std::size_t(std::size_t)>;

// Calls `work` with each index below `count`, on that many `threads`, or by default on up to 8 cores. Of what they
// throw, it passes on the lowest index's. With `size`, the largest start first, so that no core ends long after the
// rest.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t threads = 0,
                  const WorkSize& size = {});

// What `make` returns for each index, in order.
template <class Make>
auto parallel_map(std::size_t count, Make make, const WorkSize& size = {}) {
  using Item = decltype(make(count));
  std::vector<std::optional<Item>> made(count);
  parallel_for(count, [&](std::size_t i) { made[i].emplace(make(i)); }, 0, size);
  std::vector<Item> items;
  items.reserve(count);
  for (std::optional<Item>& item : made) items.push_back(std::move(*item));
  return items;
}

}  // namespace regbudget::tool
