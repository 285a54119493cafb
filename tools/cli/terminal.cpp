#include "cli/terminal.hpp"

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <utility>

namespace regbudget::tool {
namespace {

void require_written(bool written) {
  if (!written) throw std::system_error{errno, std::generic_category(), "cannot write the output"};
}

// A failed flush drops what was buffered, so the next one would succeed.
int output_error = 0;

void flush_quietly() {
  if (std::fflush(stdout) != 0) output_error = errno;
}

}  // namespace

Style output_style() {
  const char* no_color = std::getenv("NO_COLOR");
  return {isatty(STDOUT_FILENO) == 1 && (no_color == nullptr || *no_color == '\0')};
}

void print_output(std::string_view text) {
  require_written(std::fwrite(text.data(), 1, text.size(), stdout) == text.size());
}

void flush_output() {
  flush_quietly();
  errno = output_error;
  require_written(output_error == 0);
}

void print_aside(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void report_error(std::string_view message) {
  // A message may quote input of any length.
  constexpr std::size_t longest = 1000;
  flush_quietly();
  print_aside(
      fmt::format("regbudget: {}{}\n", printable(message.substr(0, longest)), message.size() > longest ? "..." : ""));
}

void show_progress(std::string_view what, std::size_t done, std::size_t total) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds interval{200};
  static const bool on_terminal = isatty(STDERR_FILENO) == 1;
  static Clock::time_point next_update = Clock::now() + interval;
  static bool shown = false;
  static std::mutex mutex;
  if (!on_terminal) return;
  const std::scoped_lock lock{mutex};
  if (done == total) {
    if (std::exchange(shown, false)) std::fputs("\r\x1b[K", stderr);
  } else if (Clock::now() >= next_update) {
    next_update = Clock::now() + interval;
    shown = true;
    constexpr std::size_t width = 20;
    print_aside(
        fmt::format("\r\x1b[K[{:<{}}] {} of {} {}", std::string(width * done / total, '#'), width, done, total, what));
  }
}

}  // namespace regbudget::tool
