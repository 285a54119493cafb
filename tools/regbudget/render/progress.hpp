#pragma once

#include <chrono>
#include <mutex>
#include <string_view>

namespace regbudget::tool {

// A counter on standard error, shown only on a terminal and only once a run has lasted. Any thread may advance it.
class Progress {
 public:
  Progress(std::string_view what, std::size_t total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void advance();

 private:
  std::mutex mutex_;
  std::string_view what_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::chrono::steady_clock::time_point next_update_;
  bool shown_ = false;
};

}  // namespace regbudget::tool
