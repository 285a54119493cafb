#include "cli/process.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <new>

#include "cli/command_line.hpp"
#include "cli/terminal.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool {
namespace {

// The last defence, for input that is within every other limit. Mapped files do not count.
void cap_memory() {
  // A sanitizer reserves terabytes of address space.
#ifndef REGBUDGET_SANITIZED
  rlimit heap{};
  if (getrlimit(RLIMIT_DATA, &heap) != 0) return;
  heap.rlim_cur = std::min<rlim_t>(heap.rlim_cur, rlim_t{4096} * limit::mib);
  setrlimit(RLIMIT_DATA, &heap);
#endif
}

// Each function's analysis frees what the next one needs. By default glibc hands that back to the system every time.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_TRIM_THRESHOLD, 32 * limit::mib);
  mallopt(M_MMAP_THRESHOLD, 8 * limit::mib);
#endif
}

// The next file to be opened would take the number of a closed stream, and get its messages.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

}  // namespace

int run_process(int argc, const char* const* argv) {
  occupy_closed_streams();
  // Past a quota on size, a write then fails as it does on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  cap_memory();
  keep_freed_memory();
  try {
    const int status = run_command_line(argc, argv);
    flush_output();
    return status;
  } catch (const std::bad_alloc&) {
    report_error("out of memory");
  } catch (const std::exception& error) {
    report_error(error.what());
  }
  return exit_bad_input;
}

}  // namespace regbudget::tool
