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
#include <thread>

#include "support/input_file.hpp"
#include "support/input_limits.hpp"
#include "support/text.hpp"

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

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::vector<std::string> environment_with(std::vector<std::string> own) {
  const auto name_of = [](std::string_view entry) { return before_any(entry, "="); };
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    if (std::ranges::count(own, name_of(*entry), name_of) == 0) own.emplace_back(*entry);
  }
  return own;
}

int wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

// Returns once the leader of the group has ended or its time is up, and then says whether it was in time.
bool supervise(pid_t leader, const Supervision& supervision) {
  // The cap on our own heap is not meant for a compiler, and one that crashes must leave no core in the user's folder.
  rlimit heap{};
  getrlimit(RLIMIT_DATA, &heap);
  heap.rlim_cur = heap.rlim_max;
  prlimit(leader, RLIMIT_DATA, &heap, nullptr);
  const rlimit no_core{};
  prlimit(leader, RLIMIT_CORE, &no_core, nullptr);
  const auto start = std::chrono::steady_clock::now();
  // It is not reaped here, so its number still stands for its group afterwards.
  for (siginfo_t ended{};
       waitid(P_PID, static_cast<id_t>(leader), &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0;) {
    if (std::chrono::steady_clock::now() - start > supervision.time_limit) return false;
    if (supervision.watch) supervision.watch();
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
  return true;
}

}  // namespace

Completed run_program(const std::string& program, std::vector<std::string> arguments, const Feed& feed,
                      const Supervision* supervision) {
  // With files for its streams, neither side ever waits for the other to read.
  const std::array<UnnamedFile, child_streams> streams{UnnamedFile{feed.input}, UnnamedFile{}, UnnamedFile{},
                                                       UnnamedFile{feed.attachment}};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; const UnnamedFile& file : streams)
    posix_spawn_file_actions_adddup2(&actions, file.number(), stream++);
  arguments.insert(arguments.begin(), program);
  if (supervision != nullptr && !supervision->folder.empty())
    posix_spawn_file_actions_addchdir_np(&actions, supervision->folder.c_str());
  std::vector<std::string> environment =
      environment_with(supervision != nullptr ? supervision->environment : std::vector<std::string>{});
  pid_t child = 0;
  // This process may ignore the signal that ends a child at its limit.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(
      &attributes, supervision != nullptr ? POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP : POSIX_SPAWN_SETSIGDEF);
  const int error = posix_spawnp(&child, program.c_str(), &actions, &attributes, pointers_to(arguments).data(),
                                 pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return {.errors = program + ": " + std::generic_category().message(error)};
  if (feed.is_limited) limit_child(child);
  bool is_in_time = true;
  try {
    is_in_time = supervision == nullptr || supervise(child, *supervision);
  } catch (...) {
    kill(-child, SIGKILL);
    wait_for(child);
    throw;
  }
  if (supervision != nullptr) kill(-child, SIGKILL);
  const int status = wait_for(child);
  const bool is_stopped = !is_in_time || (feed.is_limited && WIFSIGNALED(status) &&
                                          (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGXFSZ));
  return {status == 0, is_stopped, status == 0 ? streams[1].content() : "", streams[2].content()};
}

}  // namespace regbudget::tool
