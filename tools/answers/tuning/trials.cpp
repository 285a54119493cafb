#include "answers/tuning/trials.hpp"

#include <fmt/ranges.h>

#include <charconv>
#include <cmath>

#include "answers/tuning/response_file.hpp"
#include "support/shell_words.hpp"
#include "support/subprocess.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

struct Trial {
  const Build* build;
  std::vector<double> times{};
  std::string error{};

  [[nodiscard]] Maybe<Timing> timing() const {
    if (!error.empty()) return {};
    std::vector<double> sorted = times;
    std::ranges::sort(sorted);
    return Timing{(sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2, sorted.back() - sorted.front()};
  }
};

std::string_view last_line(std::string_view output) {
  const std::string_view text = trim(output);
  return trim(text.substr(text.rfind('\n') + 1));
}

Maybe<double> last_number(std::string_view output) {
  const std::string_view line = last_line(output);
  double number = 0;
  const auto [end, error] = std::from_chars(start_of(line), end_of(line), number);
  return error == std::errc{} && end == end_of(line) && std::isfinite(number) ? number : Maybe<double>{};
}

class Script {
 public:
  Script(const TrialRequest& request, const DeviceCode& device) : request_(&request), device_(&device) {}

  // The first run is the original's, and shows how long the script takes and whether it prints its time.
  double time_of(const Build& build, const Progress& progress) {
    const TemporaryFolder scratch;
    const Supervision supervision{"",
                                  {"REGBUDGET_FLAGS=" + flags_of(build), "TMPDIR=" + scratch.path().string()},
                                  std::chrono::duration<double>{request_->timeout ? *request_->timeout : limit_},
                                  [&] { progress.repeat(); }};
    const auto start = std::chrono::steady_clock::now();
    const Completed run =
        run_program(request_->words.front(), {request_->words.begin() + 1, request_->words.end()}, {}, &supervision);
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (run.passed_limit) {
      throw CompilerFails{fmt::format("the script was stopped after {:.0f} seconds, which --timeout raises", seconds),
                          run.errors};
    }
    if (const std::string_view said = last_line(run.errors); !run.succeeded) {
      throw CompilerFails{fmt::format("the script fails{}{}", said.empty() ? "" : ": ", said.substr(0, 200)),
                          run.errors};
    }
    const Maybe<double> printed = last_number(run.output);
    if (!prints_time) {
      prints_time = printed.has_value();
      limit_ = std::max(20.0, 10 * seconds);
    }
    if (*prints_time && !printed) throw CompilerFails{"the script printed no time", run.errors};
    return *prints_time ? *printed : seconds;
  }

  Maybe<bool> prints_time;

 private:
  [[nodiscard]] std::string flags_of(const Build& build) {
    if (build.is_as_given()) return "";
    // With a path of its own, each build differs from the others for a build system too.
    const std::filesystem::path path =
        folder_.path() / std::to_string(numbers_.try_emplace(&build, numbers_.size()).first->second);
    const std::vector<std::string> words = recipe_arguments(*device_, build, path);
    if (const std::string line = join_words(words); line == fmt::format("{}", fmt::join(words, " "))) return line;
    // The script would split a word that has blanks.
    write_response_file(path, *device_, {&build});
    return "@" + path.string();
  }

  const TrialRequest* request_;
  const DeviceCode* device_;
  TemporaryFolder folder_;
  std::map<const Build*, std::size_t> numbers_;
  double limit_ = INFINITY;
};

// The first is the original, which stands for that of every GPU.
std::vector<Trial> trials_worth_running(const Builds& builds, std::vector<const Build*> wanted,
                                        const TuneAnswer& result) {
  for (const KernelTuning& kernel : result.kernels) {
    for (const Variant& variant : kernel.variants) {
      if (variant.is_worth_having) wanted.push_back(&builds[variant.build]);
    }
  }
  std::vector<Trial> trials{{&builds.front()}};
  for (const Build& build : builds) {
    if (!build.is_as_given() && std::ranges::count(wanted, &build) != 0) trials.push_back({&build});
  }
  return trials;
}

void add_measurements(const Builds& builds, const std::vector<Trial>& trials, const Trial& fastest,
                      KernelTuning& kernel) {
  kernel.best = 0;
  for (Variant& variant : kernel.variants) {
    const Build& build = builds[variant.build];
    const auto own = build.is_as_given() ? trials.begin() : std::ranges::find(trials, &build, &Trial::build);
    if (own != trials.end()) {
      variant.measured = own->timing();
      variant.run_error = own->error;
      variant.is_worth_having = variant.is_worth_having && own->error.empty();
    }
    if (!variant.built || build.gpu != fastest.build->gpu || variant.recipe != fastest.build->recipe_for(kernel.name) ||
        build.is_as_given())
      continue;
    kernel.best = static_cast<std::size_t>(&variant - kernel.variants.data());
    variant.measured = fastest.timing();
    variant.run_error.clear();
    variant.is_worth_having = true;
  }
}

}  // namespace

const Build* run_trials(const TrialRequest& request, const DeviceCode& device, const Builds& builds,
                        const std::vector<const Build*>& also, TuneAnswer& result) {
  std::vector<Trial> trials = trials_worth_running(builds, also, result);
  Script script{request, device};
  Progress progress{request.progress, "runs of the script", trials.size() * request.repeats};
  // In turn, so that a GPU which warms up does not favour the first.
  for (std::uint32_t round = 0; round < request.repeats; ++round) {
    for (Trial& trial : trials) {
      try {
        if (trial.error.empty()) trial.times.push_back(script.time_of(*trial.build, progress));
      } catch (const CompilerFails& failure) {
        if (&trial == trials.data())
          throw CompilerFails{fmt::format("--run: with no flag added, {}", failure.what()), failure.message};
        trial.error = failure.what();
      }
      progress.advance();
    }
  }
  const Timing original = *trials.front().timing();
  const Trial* fastest = trials.data();
  for (const Trial& trial : trials) {
    const Maybe<Timing> timing = trial.timing();
    if (timing && is_faster(*timing, original) && timing->median < fastest->timing()->median) fastest = &trial;
  }
  for (KernelTuning& kernel : result.kernels) add_measurements(builds, trials, *fastest, kernel);
  result.is_measured = true;
  result.times_builds = script.prints_time == false;
  if (result.times_builds) {
    result.notes.emplace_back(
        "the script's last line is no bare number, so the times are its own seconds, which include the build");
  }
  return fastest == trials.data() ? nullptr : fastest->build;
}

}  // namespace regbudget::tool
