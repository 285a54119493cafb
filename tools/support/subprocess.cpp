#include "support/subprocess.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "support/bad_input.hpp"
#include "support/input_file.hpp"
#include "support/text.hpp"

namespace regbudget::tool {

TemporaryFile::TemporaryFile(std::string_view content)
    : path_((std::filesystem::temp_directory_path() / "regbudget-XXXXXX").string()) {
  const int file = mkostemp(path_.data(), O_CLOEXEC);
  if (file < 0) throw std::system_error{errno, std::generic_category(), path_};
  close(file);
  if (!(std::ofstream{path_, std::ios::binary} << content << std::flush)) {
    const int cause = errno;
    unlink(path_.c_str());
    throw std::system_error{cause, std::generic_category(), path_};
  }
}

TemporaryFile::~TemporaryFile() { unlink(path_.c_str()); }

Completed run_program(const std::string& program, std::vector<std::string> arguments, std::string_view input) {
  // With files for its streams, neither side ever waits for the other to read.
  const std::array streams{TemporaryFile{input}, TemporaryFile{}, TemporaryFile{}};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; const TemporaryFile& file : streams)
    posix_spawn_file_actions_addopen(&actions, stream++, file.path().c_str(), O_RDWR, 0);
  arguments.insert(arguments.begin(), program);
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& argument) { return argument.data(); });
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return {.complaint = std::generic_category().message(error)};
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  const InputFile errors{streams[2].path()};
  const std::string_view complaint = before_any(trim(errors.bytes()), "\n").substr(0, 200);
  return {status == 0, std::string{InputFile{streams[1].path()}.text()},
          std::string{complaint.empty() ? "it printed no code" : complaint}};
}

}  // namespace regbudget::tool
