// The jobs that clang's driver prints for -###. They spell in one way what a command can say in many.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace regbudget::tool {

// A program and its arguments.
using DriverJob = std::vector<std::string>;

std::vector<DriverJob> read_driver_jobs(std::string_view printed);

// What a command does for AMD GPUs.
struct DeviceCode {
  // Target IDs. A command that has no host's side, as for OpenCL, has one that is empty.
  std::vector<std::string> gpus{};
  bool is_opencl = false;
  // The link generates the code.
  bool uses_lto = false;
  bool saves_temps = false;
  bool has_plugin = false;
  bool has_spirv = false;
};

// Refuses jobs that do not make the finished code of one file.
DeviceCode device_code_of(const std::vector<DriverJob>& jobs);

// Makes `job` write to `path` all that it writes on the side, such as dependencies and records.
void redirect_side_outputs(DriverJob& job, const std::string& path);

}  // namespace regbudget::tool
