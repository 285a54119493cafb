// Which remedies does the compiler really turn into waves?
#pragma once

#include "answers/tuning/variants.hpp"

namespace regbudget::tool {

struct TuneRequest {
  // The compiler and its arguments; or with `build`, the one file to look up in its compile_commands.json.
  std::vector<std::string> command;
  std::string build;
  // Each is NAME=A,B,...
  std::vector<std::string> defines;
  std::string name;
  Maybe<Threads> workgroup;
  Maybe<Bytes> dynamic_lds;
  Project project;
  // The plug-in to try, or empty for the one that is installed with this program.
  std::string plugin;
  // The response file to write, or empty.
  std::string output;
  // A command that builds and runs the program, or empty, and how often to run it for each recipe.
  std::string script;
  MaybeNumber repeats;
  // A folder for the code objects of the variants that are worth having, or empty.
  std::string keep;
  // Builds at once, and seconds for each build or run.
  MaybeNumber jobs;
  MaybeNumber timeout;
  // It is called often, and ends the run by throwing.
  ProgressSink progress;
};

// Throws CompilerFails if the command, or the script, fails as it was given.
TuneAnswer answer(const TuneRequest& request);

}  // namespace regbudget::tool
