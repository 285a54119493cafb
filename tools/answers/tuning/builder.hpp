// Runs the user's compiler on the device code alone, and lets it write nowhere but to a folder of ours.
#pragma once

#include <filesystem>

#include "answers/tuning/build.hpp"
#include "formats/compile_command.hpp"
#include "formats/driver_jobs.hpp"
#include "support/subprocess.hpp"

namespace regbudget::tool {

// Several threads may use it at once.
class Builder {
 public:
  // `reading` has the launch. It asks the driver what `command` does, and throws CompilerFails if that fails.
  Builder(CompileCommand command, KernelRequest reading, double seconds, const Progress& progress);

  [[nodiscard]] const DeviceCode& device() const { return device_; }

  // Fills in the results of `build`.
  void run(Build& build, double seconds, const Progress& progress) const;
  // The code object of that build.
  [[nodiscard]] std::string code_object(const Build& build, double seconds, const Progress& progress) const;

 private:
  [[nodiscard]] Supervision supervision(const std::filesystem::path& folder, double seconds,
                                        const Progress& progress) const;
  [[nodiscard]] std::vector<DriverJob> jobs_with(const std::vector<std::string>& arguments,
                                                 const std::filesystem::path& folder,
                                                 const Supervision& supervision) const;
  [[nodiscard]] std::string compile(const Build& build, const char* step, double seconds,
                                    const Progress& progress) const;

  CompileCommand command_;
  KernelRequest reading_;
  DeviceCode device_;
};

}  // namespace regbudget::tool
