#include "formats/driver_jobs.hpp"

#include "support/bad_input.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// Empty if `job` has no such option.
std::string_view job_value(const DriverJob& job, std::string_view option) {
  const auto found = std::ranges::find(job, option);
  return job.end() - found > 1 ? std::string_view{found[1]} : "";
}

bool job_has(const DriverJob& job, std::string_view prefix) {
  return std::ranges::any_of(job, [&](const std::string& word) { return word.starts_with(prefix); });
}

std::string job_target_id(const DriverJob& job) {
  std::string id{job_value(job, "-target-cpu")};
  for (const std::string feature : {"sramecc", "xnack"}) {
    for (const char sign : {'+', '-'}) {
      if (std::ranges::count(job, sign + feature) != 0) id += ':' + feature + sign;
    }
  }
  return id;
}

}  // namespace

std::vector<DriverJob> read_driver_jobs(std::string_view printed) {
  std::vector<DriverJob> jobs;
  while (!printed.empty()) {
    if (const std::string_view line = take_line(printed); line.starts_with(" \"")) jobs.push_back(split_words(line));
  }
  if (jobs.empty()) refuse("it prints no job for -###, so it is neither clang nor a wrapper around it");
  return jobs;
}

DeviceCode device_code_of(const std::vector<DriverJob>& jobs) {
  DeviceCode device;
  for (const DriverJob& job : jobs) {
    const std::string_view triple = job_value(job, "-triple");
    device.has_spirv = device.has_spirv || triple.starts_with("spirv");
    if (!triple.starts_with("amdg") || !job_has(job, "-x")) continue;
    if (job.back() == "-") refuse("the source must be a file, since it is built many times");
    if (job_has(job, "-fgpu-rdc") || job_has(job, "-fopenmp-is-target-device"))
      refuse("with -fgpu-rdc or OpenMP only the link makes the code; leave that out to tune this file alone");
    const std::string gpu = job_has(job, "-fcuda-is-device") ? job_target_id(job) : "";
    if (std::ranges::count(device.gpus, gpu) == 0) device.gpus.push_back(gpu);
    device.is_opencl = device.is_opencl || job_value(job, "-x").starts_with("cl");
    device.uses_lto = device.uses_lto || job_has(job, "-flto=");
    device.saves_temps = device.saves_temps || job_has(job, "-save-temps");
    device.has_plugin = device.has_plugin || std::ranges::any_of(job, [](const std::string& word) {
                          return word.ends_with("regbudget-llvm.so");
                        });
  }
  if (device.gpus.empty()) refuse("it makes no machine code for an AMD GPU");
  return device;
}

void redirect_side_outputs(DriverJob& job, const std::string& path) {
  for (std::size_t i = 1; i < job.size(); ++i) {
    if (is_one_of(job[i - 1], {"-dependency-file", "-dependency-dot", "-header-include-file", "-module-dependency-dir",
                               "-opt-record-file", "-serialize-diagnostic-file", "-diagnostic-log-file",
                               "-split-dwarf-output", "-stack-usage-file"}))
      job[i] = path;
    const std::string_view option =
        std::string_view{job[i]}.substr(std::min(job[i].find_first_not_of('-'), job[i].size()));
    if (starts_with_any(option, {"ftime-trace=", "stats-file=", "coverage-notes-file=", "fthin-link-bitcode=",
                                 "pass-remarks-output=", "info-output-file=", "Map="}))
      job[i].replace(job[i].find('=') + 1, std::string::npos, path);
  }
}

}  // namespace regbudget::tool
