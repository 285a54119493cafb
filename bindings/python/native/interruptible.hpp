// Python handles a signal only between its own steps, so long work runs beside the thread that waits for it.
#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <stdexcept>
#include <thread>

#include "module.hpp"
#include "support/progress.hpp"

namespace regbudget::python {

// Returns `work(progress)`, or raises what a signal's handler raises. The work then ends at its next report of
// progress, so it must own all that it uses.
template <class Work>
auto interruptible(Work work) {
  const auto is_abandoned = std::make_shared<std::atomic<bool>>(false);
  const tool::ProgressSink progress = [is_abandoned](std::string_view, std::size_t, std::size_t) {
    if (*is_abandoned) throw std::runtime_error{"interrupted"};
  };
  std::packaged_task<decltype(work(progress))()> task{[work = std::move(work), progress] { return work(progress); }};
  auto result = task.get_future();
  std::thread{std::move(task)}.detach();
  const auto is_done = [&] {
    const nb::gil_scoped_release unlocked;
    return result.wait_for(std::chrono::milliseconds{50}) == std::future_status::ready;
  };
  while (!is_done()) {
    if (PyErr_CheckSignals() == 0) continue;
    *is_abandoned = true;
    // Time to end the programs that it started, in case the interpreter exits next.
    result.wait_for(std::chrono::milliseconds{300});
    throw nb::python_error{};
  }
  return result.get();
}

}  // namespace regbudget::python
