#include "answers/tuning/builder.hpp"

#include <chrono>

#include "support/output_file.hpp"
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

}  // namespace

const BuiltKernel* Build::find(const std::string& name) const {
  const auto found = std::ranges::lower_bound(kernels, name, {}, &BuiltKernel::name);
  return found == kernels.end() || found->name != name ? nullptr : &*found;
}

Builder::Builder(BareCommand command, KernelRequest reading)
    : bare_(std::move(command)), reading_(std::move(reading)) {}

std::string Builder::compile(const Build& build, std::vector<std::string> step, double seconds,
                             const Progress& progress, std::string& message) const {
  const TemporaryFolder folder;
  const std::string output = (folder.path() / "output").string();
  std::vector<std::string> arguments(bare_.command.words.begin() + 1, bare_.command.words.end());
  const auto add = [&](std::vector<std::string> more) { std::ranges::move(more, std::back_inserter(arguments)); };
  add(build.common.arguments());
  add(std::move(step));
  add({"-o", output, "-fno-crash-diagnostics", "-fno-color-diagnostics", "-Wno-unused-command-line-argument",
       "-Wno-macro-redefined"});
  if (!bare_.is_opencl) add({"--cuda-device-only", "--no-gpu-bundle-output"});
  if (!build.gpu.empty()) add({"--offload-arch=" + build.gpu});
  std::string forced;
  for (const auto& [symbol, attributes] : build.attributes) {
    for (const auto& [key, value] : attributes) forced += fmt::format("{},{}={}\n", symbol, key, value);
  }
  if (!forced.empty()) {
    write_file((folder.path() / "attributes.csv").string(), forced);
    add({"-mllvm", "-forceattrs-csv-path=" + (folder.path() / "attributes.csv").string()});
  }
  // No later build could use what a cache kept of these.
  const Supervision supervision{bare_.command.folder,
                                {"TMPDIR=" + folder.path().string(), "CCACHE_DISABLE=1"},
                                std::chrono::duration<double>{seconds},
                                [&] { progress.repeat(); }};
  const Completed run = run_program(bare_.command.words.front(), std::move(arguments), {}, &supervision);
  message = run.errors;
  if (run.passed_limit) refuse("the compiler was stopped after {:.0f} seconds, which --timeout raises", seconds);
  if (!run.succeeded) refuse("{}", first_complaint(run.errors));
  return at_place("the compiler's output", [&] { return std::string{InputFile{output}.bytes()}; });
}

void Builder::run(Build& build, double seconds, const Progress& progress) const {
  const auto start = std::chrono::steady_clock::now();
  try {
    KernelRequest request = reading_;
    request.paths = {{"the compiler's output", buffer_of(compile(build, {"-S"}, seconds, progress, build.message))}};
    build.compiler_seconds = seconds_since(start);
    build.message.clear();
    build.kernels = built_kernels(request);
    std::ranges::sort(build.kernels, {}, &BuiltKernel::name);
    build.own_seconds = seconds_since(start) - build.compiler_seconds;
  } catch (const BadInput& error) {
    build.error = error.what();
    build.compiler_seconds = seconds_since(start);
  }
}

std::string Builder::code_object(const Build& build, double seconds, const Progress& progress) const {
  std::string message;
  return compile(build, {"-c"}, seconds, progress, message);
}

}  // namespace regbudget::tool
