// What a caller's bug prints. Each is tried in a child process, which Windows cannot fork.
#include "support/test.hpp"

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <regbudget/analysis/function_builder.hpp>
#include <regbudget/analysis/tracker.hpp>
#include <tuple>

using namespace regbudget;

namespace {

// What `action` prints before it traps.
std::string last_words(void (*action)()) {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const pid_t child = fork();
  if (child == 0) {
    std::signal(SIGILL, SIG_DFL);
    dup2(ends[1], STDERR_FILENO);
    action();
    _exit(0);
  }
  close(ends[1]);
  int status = 0;
  waitpid(child, &status, 0);
  CHECK(status != 0);
  std::string words(256, '\0');
  const ssize_t size = read(ends[0], words.data(), words.size());
  close(ends[0]);
  return words.substr(0, static_cast<std::size_t>(size));
}

}  // namespace

TEST_CASE("a trap says why") {
  CHECK(last_words([] { std::ignore = Vgprs{1} * -1; }) == "regbudget: a count cannot be negative\n");
  CHECK(last_words([] { std::ignore = Vgprs{1} / Vgprs{}; }) == "regbudget: a count cannot be divided by 0\n");
  CHECK(last_words([] { std::ignore = *find_target("gfx1"); }) ==
        "regbudget: the result holds an error: unknown GPU\n");
  CHECK(last_words([] {
          FunctionBuilder builder;
          const ValueId value = builder.add_value({});
          builder.add_block();
          builder.add_instruction({def(value)});
          const InstructionId reader = builder.add_instruction({use(value)});
          const Liveness liveness = *analyze(*builder.build());
          DownwardTracker tracker{liveness};
          tracker.check_order();
          tracker.reset(liveness.function().instructions());
          tracker.place(reader);
        }) == "regbudget: the instruction is placed before one that it depends on\n");
}
#endif
