#include "answers/tuning/builder.hpp"

#include <chrono>

#include "answers/tuning/response_file.hpp"
#include "support/shell_words.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::string first_complaint(std::string_view errors) {
  if (contains_any(errors, {"PLEASE submit a bug report", "failed due to signal"})) return "the compiler crashed";
  std::string_view first;
  while (!errors.empty()) {
    const std::string_view line = trim(take_line(errors));
    if (contains(line, "error: ")) return std::string{after(line, "error: ").substr(0, 200)};
    if (first.empty()) first = line;
  }
  return first.empty() ? "the compiler failed without a word" : std::string{first.substr(0, 200)};
}

// Returns what it printed as errors.
std::string run_job(const DriverJob& job, const Supervision& supervision) {
  const Completed run = run_program(job.front(), {job.begin() + 1, job.end()}, {}, &supervision);
  if (run.passed_limit)
    refuse("the compiler was stopped after {:.0f} seconds, which --timeout raises", supervision.time_limit.count());
  if (!run.succeeded) throw CompilerFails{first_complaint(run.errors), run.errors};
  return run.errors;
}

}  // namespace

Builder::Builder(CompileCommand command, KernelRequest reading, double seconds, const Progress& progress)
    : command_(std::move(command)), reading_(std::move(reading)) {
  // CMake puts the first before the source, and no flag could follow it. The second would win over -c.
  std::erase_if(command_.words, [](const std::string& word) { return word == "--" || word == "-S"; });
  if (command_.words.empty()) refuse("the command is empty");
  const TemporaryFolder folder;
  device_ = device_code_of(jobs_with({"-c"}, folder.path(), supervision(folder.path(), seconds, progress)));
  // The driver sorts them, and users expect the order of their command.
  std::ranges::stable_sort(device_.gpus, {},
                           [line = join_words(command_.words)](const std::string& gpu) { return line.find(gpu); });
}

Supervision Builder::supervision(const std::filesystem::path& folder, double seconds, const Progress& progress) const {
  return {command_.folder,
          {"TMPDIR=" + folder.string(), "CCACHE_DISABLE=1"},
          std::chrono::duration<double>{seconds},
          [&progress] { progress.repeat(); }};
}

std::vector<DriverJob> Builder::jobs_with(const std::vector<std::string>& arguments,
                                          const std::filesystem::path& folder, const Supervision& supervision) const {
  DriverJob driver = command_.words;
  driver.insert(driver.end(), arguments.begin(), arguments.end());
  // The driver removes these two files even when it runs no job.
  driver.insert(driver.end(),
                {"-MJ", (folder / "entry").string(), "--serialize-diagnostics", (folder / "diagnostics").string()});
  driver.insert(driver.end(), {"-fno-color-diagnostics", "-Wno-unused-command-line-argument", "-###"});
  return read_driver_jobs(run_job(driver, supervision));
}

std::string Builder::compile(const Build& build, const char* step, double seconds, const Progress& progress) const {
  const TemporaryFolder folder;
  const std::string output = (folder.path() / "output").string();
  std::vector<std::string> arguments = recipe_arguments(device_, build, folder.path() / "recipe");
  arguments.insert(arguments.end(), {step, "-o", output, "-fverbose-asm", "-Wno-macro-redefined"});
  if (device_.saves_temps) arguments.emplace_back("-save-temps=obj");
  if (device_.uses_lto) arguments.emplace_back(build.gpu.empty() ? "-fno-lto" : "-fno-offload-lto");
  if (!build.gpu.empty()) {
    arguments.insert(arguments.end(), {"--cuda-device-only", "--no-gpu-bundle-output", "--no-offload-arch=all",
                                       "--offload-arch=" + build.gpu});
  }
  const Supervision limits = supervision(folder.path(), seconds, progress);
  for (DriverJob& job : jobs_with(arguments, folder.path(), limits)) {
    redirect_side_outputs(job, (folder.path() / "aside").string());
    run_job(job, limits);
  }
  return at_place("the compiler's output", [&] { return std::string{InputFile{output}.bytes()}; });
}

void Builder::run(Build& build, double seconds, const Progress& progress) const {
  const auto start = std::chrono::steady_clock::now();
  try {
    KernelRequest request = reading_;
    request.paths = {{"the compiler's output", buffer_of(compile(build, "-S", seconds, progress))}};
    build.compiler_seconds = seconds_since(start);
    build.kernels = built_kernels(request);
    for (BuiltKernel& kernel : build.kernels)
      kernel.attempt.unrolls_less = std::ranges::count(build.common.flags, unrolling_flag) != 0;
    std::ranges::sort(build.kernels, {}, &BuiltKernel::name);
    build.own_seconds = seconds_since(start) - build.compiler_seconds;
  } catch (const BadInput& error) {
    build.error = error.what();
    if (const auto* failure = dynamic_cast<const CompilerFails*>(&error)) build.message = failure->message;
    build.compiler_seconds = seconds_since(start);
  }
}

std::string Builder::code_object(const Build& build, double seconds, const Progress& progress) const {
  return compile(build, "-c", seconds, progress);
}

}  // namespace regbudget::tool
