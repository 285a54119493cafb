#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace regbudget::tool {

// Calls `work` with each index below `count`, on up to 8 cores, and passes on what it throws.
template <class Work>
void parallel_for(std::size_t count, Work work) {
  std::atomic<std::size_t> next = 0;
  // Taking light items one at a time would have the cores fight over the counter.
  const std::size_t batch = (count / 1024) + 1;
  const auto drain = [&] {
    for (std::size_t first = next.fetch_add(batch); first < count; first = next.fetch_add(batch)) {
      for (std::size_t i = first; i < std::min(first + batch, count); ++i) work(i);
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>({count, std::thread::hardware_concurrency(), 8})) {
    helpers.push_back(std::async(std::launch::async, drain));
  }
  drain();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace regbudget::tool
