#include "support/subprocess.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <system_error>

#include "support/input_file.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool {
namespace {

constexpr int child_streams = 4;

class UnnamedFile {
 public:
  explicit UnnamedFile(std::string_view content = "") {
    const int made = memfd_create("regbudget", MFD_CLOEXEC);
    // Above the child's own numbers, so that giving it one stream cannot close another.
    number_ = made < 0 ? made : fcntl(made, F_DUPFD_CLOEXEC, child_streams);
    const bool is_written = number_ >= 0 && (std::ofstream{path(), std::ios::binary} << content << std::flush);
    const int cause = errno;
    close(made);
    if (is_written) return;
    close(number_);
    throw std::system_error{cause, std::generic_category(), "a file in memory"};
  }
  ~UnnamedFile() { close(number_); }
  UnnamedFile(const UnnamedFile&) = delete;
  UnnamedFile& operator=(const UnnamedFile&) = delete;

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] std::string content() const { return std::string{InputFile{path()}.bytes()}; }

 private:
  [[nodiscard]] std::string path() const { return "/dev/fd/" + std::to_string(number_); }

  int number_ = -1;
};

void limit_child(pid_t child) {
  for (const auto& [resource, most] : {std::pair{RLIMIT_CORE, std::size_t{0}},
                                       {RLIMIT_CPU, limit::assembler_seconds},
                                       {RLIMIT_FSIZE, limit::text_file}}) {
    const rlimit both{most, most};
    prlimit(child, resource, &both, nullptr);
  }
}

}  // namespace

Completed run_program(const std::string& program, std::vector<std::string> arguments, const Feed& feed) {
  // With files for its streams, neither side ever waits for the other to read.
  const std::array<UnnamedFile, child_streams> streams{UnnamedFile{feed.input}, UnnamedFile{}, UnnamedFile{},
                                                       UnnamedFile{feed.attachment}};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; const UnnamedFile& file : streams)
    posix_spawn_file_actions_adddup2(&actions, file.number(), stream++);
  arguments.insert(arguments.begin(), program);
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& argument) { return argument.data(); });
  pid_t child = 0;
  // This process may ignore the signal that ends a child at its limit.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  const int error = posix_spawnp(&child, program.c_str(), &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return {.errors = std::generic_category().message(error)};
  if (feed.is_limited) limit_child(child);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  const bool is_stopped = WIFSIGNALED(status) && (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGXFSZ);
  return {status == 0, is_stopped, status == 0 ? streams[1].content() : "", streams[2].content()};
}

}  // namespace regbudget::tool
