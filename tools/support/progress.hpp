#pragma once

#include <atomic>
#include <functional>
#include <string_view>

namespace regbudget::tool {

// Hears how far a long read has come. Any thread may call it, and it may be empty.
using ProgressSink = std::function<void(std::string_view what, std::size_t done, std::size_t total)>;

class Progress {
 public:
  Progress(const ProgressSink& sink, std::string_view what, std::size_t total)
      : sink_(&sink), what_(what), total_(total) {}

  void advance() {
    if (*sink_) (*sink_)(what_, ++done_, total_);
  }

  // Gives the sink a chance to end the work, by throwing.
  void repeat() const {
    if (*sink_) (*sink_)(what_, done_, total_);
  }

 private:
  const ProgressSink* sink_;
  std::string_view what_;
  std::size_t total_;
  std::atomic<std::size_t> done_ = 0;
};

}  // namespace regbudget::tool
