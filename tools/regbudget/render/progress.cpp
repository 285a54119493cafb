#include "render/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace regbudget::tool {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds interval{200};

Progress::Progress(std::string_view what, std::size_t total)
    : what_(what),
      total_(total),
      next_update_(isatty(STDERR_FILENO) == 1 ? Clock::now() + interval : Clock::time_point::max()) {}

Progress::~Progress() {
  if (shown_) std::fputs("\r\x1b[K", stderr);
}

void Progress::advance() {
  const std::scoped_lock lock{mutex_};
  ++done_;
  if (Clock::now() < next_update_) return;
  next_update_ = Clock::now() + interval;
  shown_ = true;
  fmt::print(stderr, "\r\x1b[KRead {} of {} {}", done_, total_, what_);
}

}  // namespace regbudget::tool
