// Three rounds of builds: the file as it is, each remedy alone, and pairs of those that look promising.
#include "answers/tuning/tune.hpp"

#include <deque>
#include <filesystem>
#include <thread>

#include "answers/tuning/remedies.hpp"
#include "answers/tuning/tally.hpp"
#include "support/output_file.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// Each choice of one value for every macro, after the command's own.
std::vector<std::vector<std::string>> macro_settings(const std::vector<std::string>& defines) {
  std::vector<std::vector<std::string>> settings{{}};
  for (const std::string& define : defines) {
    std::string_view values = define;
    const std::string_view name = trim(take_until(values, '='));
    if (name.empty() || trim(values).empty()) refuse("--define: '{}' is not NAME=A,B,...", define);
    std::vector<std::vector<std::string>> longer;
    while (!values.empty()) {
      const std::string flag = fmt::format("-D{}={}", name, trim(take_until(values, ',')));
      for (const std::vector<std::string>& setting : settings) longer.emplace_back(setting).push_back(flag);
      if (longer.size() > limit::macro_settings)
        refuse("--define: more than {} settings together", limit::macro_settings);
    }
    settings = std::move(longer);
  }
  if (!defines.empty()) settings.emplace(settings.begin());
  return settings;
}

CompileCommand command_of(const TuneRequest& request) {
  if (request.build.empty()) {
    if (request.command.empty()) refuse("give the command that builds the file after --, or -p BUILD and the file");
    return {request.command};
  }
  if (request.command.size() != 1) refuse("with -p, give one file");
  return find_compile_command(request.build, request.command.front());
}

class Tuner {
 public:
  Tuner(const TuneRequest& request, const BareCommand& command)
      : request_(&request),
        aim_{request.name, request.workgroup},
        builder_(command, {.workgroup = request.workgroup ? exactly(*request.workgroup) : Maybe<Range<Threads>>{},
                           .dynamic_lds = request.dynamic_lds}),
        seconds_(request.timeout.value_or(600)) {}

  void build_all(const std::vector<std::string>& gpus, const std::vector<std::vector<std::string>>& settings) {
    for (const std::string& gpu : gpus) builds.push_back({gpu});
    run_from(0, "builds as given");
    double slowest = 0;
    for (const Build& original : builds) {
      if (!original.error.empty()) {
        throw OriginalFails{"the command as given fails: " + original.error,
                            original.message == original.error ? "" : original.message};
      }
      slowest = std::max(slowest, original.compiler_seconds);
    }
    for (const auto& setting : std::span{settings}.subspan(1)) {
      for (const std::string& gpu : gpus) builds.push_back({gpu, {.defines = setting}});
    }
    run_from(gpus.size(), "settings of the macros");
    for (const Build& original : builds)
      slowest = std::max(slowest, original.error.empty() ? original.compiler_seconds : 0);
    if (!request_->timeout) seconds_ = std::max(20.0, 10 * slowest);

    const std::size_t originals = builds.size();
    std::vector<std::vector<const Build*>> singles(originals);
    for (std::size_t i = 0; i < originals; ++i) {
      for (Build& build : single_remedies(builds[i], aim_))
        singles[i].push_back(&builds.emplace_back(std::move(build)));
    }
    run_from(originals, "remedies");
    const std::size_t first_pair = builds.size();
    for (std::size_t i = 0; i < originals; ++i) {
      std::ranges::move(paired_remedies(builds[i], singles[i], aim_, limit::builds - 1 - singles[i].size()),
                        std::back_inserter(builds));
    }
    run_from(first_pair, "pairs of remedies");
  }

  // No file that is there is replaced, since it may be the user's.
  void keep_code_objects(TuneAnswer& result) const {
    std::map<std::size_t, std::string> paths;
    std::size_t number = 0;
    for (KernelTuning& kernel : result.kernels) {
      for (Variant& variant : kernel.variants) {
        if (!variant.built || (!variant.is_worth_having && &variant != kernel.variants.data())) continue;
        std::string& path = paths[variant.build];
        while (path.empty() || std::filesystem::exists(path))
          path = (std::filesystem::path{request_->keep} / fmt::format("variant-{}.hsaco", number++)).string();
        variant.kept = path;
      }
    }
    const std::vector<std::pair<std::size_t, std::string>> list(paths.begin(), paths.end());
    Progress progress{request_->progress, "code objects", list.size()};
    parallel_for(
        list.size(),
        [&](std::size_t i) {
          at_place("--keep", [&] {
            write_file(list[i].second, builder_.code_object(builds[list[i].first], seconds_, progress));
          });
          progress.advance();
        },
        jobs());
  }

  // Those of the command as given come first. Adding one moves no other.
  std::deque<Build> builds;

 private:
  [[nodiscard]] std::size_t jobs() const { return request_->jobs.value_or(std::thread::hardware_concurrency()); }

  void run_from(std::size_t first, std::string_view what) {
    Progress progress{request_->progress, what, builds.size() - first};
    parallel_for(
        builds.size() - first,
        [&](std::size_t i) {
          builder_.run(builds[first + i], seconds_, progress);
          progress.advance();
        },
        jobs());
  }

  const TuneRequest* request_;
  Aim aim_;
  Builder builder_;
  double seconds_;
};

}  // namespace

TuneAnswer answer(const TuneRequest& request) {
  if (request.jobs == 0U || request.timeout == 0U) refuse("--jobs and --timeout must be at least 1");
  if (request.workgroup) require_valid(validate(gfx900, Usage{.workgroup = exactly(*request.workgroup)}));
  const std::vector<std::vector<std::string>> settings = macro_settings(request.defines);
  const BareCommand command = bare_command(command_of(request));
  if (std::error_code error;
      !request.keep.empty() && !std::filesystem::create_directories(request.keep, error) && error)
    refuse("--keep: {}: {}", request.keep, error.message());
  Tuner tuner{request, command};
  tuner.build_all(command.gpus.empty() ? std::vector<std::string>{""} : command.gpus, settings);
  TuneAnswer result = tally_builds(tuner.builds, request.name);
  result.language = command.is_opencl ? Language::opencl : Language::hip;
  const Rules rules = tuner.builds.front().kernels.front().target->mode().rules;
  if (!command.is_opencl && command.may_use_lto && (rules == Rules::llvm23 || rules == Rules::llvm24)) {
    result.notes.emplace_back(
        "from clang 23 on the link may generate the code; with -fno-offload-lto it is generated as it was here");
  }
  const auto any_kernel = [&](bool FinishedKernel::* fact) {
    return std::ranges::any_of(tuner.builds.front().kernels,
                               [&](const BuiltKernel& kernel) { return kernel.finished.*fact; });
  };
  if (any_kernel(&FinishedKernel::size_assumed))
    result.notes.emplace_back("the launch size is assumed from each kernel's bound; --workgroup sets it");
  if (any_kernel(&FinishedKernel::has_unknown_lds)) {
    result.notes.emplace_back(
        "a kernel uses LDS and declares none, so it may gain no wave; --dynamic-lds gives the size");
  }
  if (!request.keep.empty()) tuner.keep_code_objects(result);
  return result;
}

}  // namespace regbudget::tool
