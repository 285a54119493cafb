// The command with which the user builds a file.
#pragma once

#include <string>
#include <vector>

namespace regbudget::tool {

struct CompileCommand {
  // The program and its arguments.
  std::vector<std::string> words{};
  // Where it runs, or empty for the working folder.
  std::string folder{};
};

// The one for `file` in the compile_commands.json that `build` is or holds.
CompileCommand find_compile_command(const std::string& build, const std::string& file);

// A command without what makes it write files or choose a step, and without its GPUs.
struct BareCommand {
  CompileCommand command;
  // Target IDs. There are none if the compiler finds them itself, or takes them from -mcpu.
  std::vector<std::string> gpus{};
  bool is_opencl = false;
  // Clang 23 generates the code of such a command at the link.
  bool may_use_lto = true;
};

BareCommand bare_command(const CompileCommand& given);

}  // namespace regbudget::tool
