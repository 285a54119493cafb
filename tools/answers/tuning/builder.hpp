// Runs the user's compiler on the device code alone, and lets it write nowhere but to a folder of ours.
#pragma once

#include "answers/tuning/variants.hpp"
#include "formats/compile_command.hpp"
#include "support/subprocess.hpp"
#include "support/temporary_folder.hpp"

namespace regbudget::tool {

struct Build {
  // A target ID, or empty for what the command says.
  std::string gpu{};
  // Without attributes, which are by the kernel's symbol.
  Recipe common{};
  std::map<std::string, ForcedAttributes> attributes{};

  std::vector<BuiltKernel> kernels{};
  // In one line, and with all that the compiler said.
  std::string error{};
  std::string message{};
  double compiler_seconds = 0;
  double own_seconds = 0;

  // Null if there is none.
  [[nodiscard]] const BuiltKernel* find(const std::string& name) const;
};

// Several threads may use it at once.
class Builder {
 public:
  // `reading` has the launch.
  Builder(BareCommand command, KernelRequest reading);

  // Fills in the results of `build`.
  void run(Build& build, double seconds, const Progress& progress) const;
  // The code object of that build.
  [[nodiscard]] std::string code_object(const Build& build, double seconds, const Progress& progress) const;

 private:
  // Refuses with the compiler's first error, and puts all that it said in `message`.
  [[nodiscard]] std::string compile(const Build& build, std::vector<std::string> step, double seconds,
                                    const Progress& progress, std::string& message) const;

  BareCommand bare_;
  KernelRequest reading_;
};

}  // namespace regbudget::tool
