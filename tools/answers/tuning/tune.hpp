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
  // A folder for the code objects of the variants that are worth having, or empty.
  std::string keep;
  // Builds at once, and seconds for each.
  MaybeNumber jobs;
  MaybeNumber timeout;
  // It is called often, and ends the run by throwing.
  ProgressSink progress;
};

// The command as it was given fails.
struct OriginalFails : BadInput {
  OriginalFails(const std::string& why, std::string said) : BadInput{why}, compiler_message(std::move(said)) {}
  std::string compiler_message;
};

TuneAnswer answer(const TuneRequest& request);

}  // namespace regbudget::tool
