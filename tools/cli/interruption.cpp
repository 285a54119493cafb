#include "cli/interruption.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <exception>
#include <stdexcept>

#include "cli/terminal.hpp"

namespace regbudget::tool {
namespace {

std::atomic<int> pending_signal = 0;

}  // namespace

void with_clean_interruption(const std::function<void(const ProgressSink&)>& work) {
  constexpr std::array signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  std::array<void (*)(int), signals.size()> before{};
  for (std::size_t i = 0; i < signals.size(); ++i) {
    before[i] = std::signal(signals[i], [](int number) { pending_signal = number; });
    // As under nohup.
    if (before[i] == SIG_IGN) std::signal(signals[i], SIG_IGN);
  }
  std::exception_ptr failure;
  try {
    work([](std::string_view what, std::size_t done, std::size_t total) {
      if (pending_signal != 0) throw std::runtime_error{"interrupted"};
      show_progress(what, done, total);
    });
  } catch (...) {
    failure = std::current_exception();
    show_progress("", 0, 0);
  }
  for (std::size_t i = 0; i < signals.size(); ++i) std::signal(signals[i], before[i]);
  if (pending_signal != 0) std::raise(pending_signal);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace regbudget::tool
