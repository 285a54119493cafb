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

}  // namespace regbudget::tool
