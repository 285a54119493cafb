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
  const auto drain = [&] {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>({count, std::thread::hardware_concurrency(), 8})) {
    helpers.push_back(std::async(std::launch::async, drain));
  }
  drain();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace regbudget::tool
