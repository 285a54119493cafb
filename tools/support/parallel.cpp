#include "support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <numeric>
#include <thread>
#include <utility>

namespace regbudget::tool {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t threads,
                  const WorkSize& size) {
  std::vector<std::size_t> order(size ? count : 0);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, size);
  // Work that is shared out already keeps to its own thread.
  thread_local bool is_sharing = false;
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> end = count;
  std::exception_ptr failure;
  std::mutex failing;
  // Taking light items one at a time would have the cores fight over the counter.
  const std::size_t batch = (count / 1024) + 1;
  const auto drain = [&] {
    const bool was_sharing = std::exchange(is_sharing, is_sharing || count > 1);
    for (std::size_t first = next.fetch_add(batch); first < count; first = next.fetch_add(batch)) {
      for (std::size_t turn = first; turn < std::min(first + batch, count); ++turn) {
        const std::size_t i = size ? order[turn] : turn;
        try {
          if (i < end) work(i);
        } catch (...) {
          const std::scoped_lock lock{failing};
          if (i < end) failure = std::current_exception();
          end = std::min<std::size_t>(end, i);
        }
      }
    }
    is_sharing = was_sharing;
  };
  static const std::size_t cores = std::min(std::thread::hardware_concurrency(), 8U);
  std::vector<std::jthread> helpers;
  while (!is_sharing && helpers.size() + 1 < std::min(count, threads != 0 ? threads : cores))
    helpers.emplace_back(drain);
  drain();
  helpers.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace regbudget::tool
