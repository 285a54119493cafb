// Four rounds of builds: the file as it is, each remedy alone, pairs of those that look promising, and one recipe for
// all.
#include "answers/tuning/tune.hpp"

#include <filesystem>
#include <thread>

#include "answers/tuning/builder.hpp"
#include "answers/tuning/file_recipe.hpp"
#include "answers/tuning/remedies.hpp"
#include "answers/tuning/response_file.hpp"
#include "answers/tuning/tally.hpp"
#include "answers/tuning/trials.hpp"
#include "support/output_file.hpp"
#include "support/parallel.hpp"
#include "support/phrases.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// For a build of which nothing is known yet.
constexpr std::uint32_t first_seconds = 600;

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
  if (request.build.empty() && request.command.empty())
    refuse("give the command that builds the file after --, or -p BUILD and the file");
  if (!request.build.empty() && request.command.size() != 1) refuse("with -p, give one file");
  CompileCommand command = request.build.empty() ? CompileCommand{request.command}
                                                 : find_compile_command(request.build, request.command.front());
  if (request.output.empty()) return command;
  if (is_standard_output(request.output)) refuse("--output needs a file, since the attributes go beside it");
  if (std::error_code absent;
      !std::filesystem::is_directory(std::filesystem::absolute(request.output).parent_path(), absent))
    refuse("--output: the folder of {} does not exist", request.output);
  const auto path_of = [&](std::string_view word) {
    consume(word, "@");
    return (std::filesystem::path{command.folder} / word).string();
  };
  // The new recipe takes the place of an earlier one, so it must not build on it.
  std::erase_if(command.words,
                [&](const std::string& word) { return word.starts_with('@') && is_recipe_file(path_of(word)); });
  for (const std::string& word : command.words) require_distinct(request.output, {path_of(word)});
  return command;
}

std::string plugin_to_try(const TuneRequest& request) {
  namespace fs = std::filesystem;
  std::error_code absent;
  if (!request.plugin.empty()) {
    if (!fs::exists(request.plugin, absent)) refuse("--plugin: {}: No such file or directory", request.plugin);
    return fs::absolute(request.plugin).lexically_normal().string();
  }
  const fs::path own = fs::read_symlink("/proc/self/exe", absent).parent_path();
  for (const fs::path& folder :
       {own, own / REGBUDGET_LIBRARY_FOLDER, fs::path{"/usr/local/lib"}, fs::path{"/usr/lib"}}) {
    if (const fs::path path = fs::canonical(folder / "regbudget-llvm.so", absent); !absent) return path.string();
  }
  return "";
}

class Tuner {
 public:
  Tuner(const TuneRequest& request, const Builder& builder)
      : request_(&request),
        aim_{request.name, builder.device().has_plugin ? "" : plugin_to_try(request)},
        builder_(&builder),
        seconds_(request.timeout.value_or(first_seconds)) {}

  void build_all(const std::vector<std::vector<std::string>>& settings) {
    const std::vector<std::string>& gpus = builder_->device().gpus;
    for (const std::string& gpu : gpus) builds.push_back({gpu});
    run_from(0, "builds as given");
    double slowest = 0;
    for (const Build& original : builds) {
      if (!original.error.empty()) throw CompilerFails{original.error, original.message};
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
    for (std::size_t i = 0; i < originals; ++i) {
      if (i < gpus.size() || !note_idle_macros(builds[i]))
        std::ranges::move(single_remedies(builds[i], aim_), std::back_inserter(builds));
    }
    run_from(originals, "remedies");
    drop_foreign_plugin();
    const std::size_t first_pair = builds.size();
    for (std::size_t i = 0; i < originals; ++i) {
      std::vector<const Build*> singles;
      for (std::size_t j = originals; j < first_pair; ++j) {
        if (builds[j].gpu == builds[i].gpu && builds[j].common.defines == builds[i].common.defines)
          singles.push_back(&builds[j]);
      }
      std::ranges::move(
          paired_remedies(builds[i], singles, aim_, limit::builds - 2 - singles.size() - (dropped_plugin_ ? 1 : 0)),
          std::back_inserter(builds));
    }
    run_from(first_pair, "pairs of remedies");
    const std::size_t first_whole = builds.size();
    for (std::size_t i = 0; i < gpus.size(); ++i) {
      if (const Maybe<Build> combined = combined_remedies(builds, builds[i], aim_.name)) builds.push_back(*combined);
    }
    run_from(first_whole, "recipes for the file");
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
            write_file(list[i].second, builder_->code_object(builds[list[i].first], seconds_, progress));
          });
          progress.advance();
        },
        jobs());
  }

  Builds builds;
  std::vector<std::string> notes;

 private:
  bool note_idle_macros(const Build& setting) {
    const auto figures = [](const BuiltKernel& kernel) { return std::tie(kernel.name, kernel.attempt); };
    if (!std::ranges::equal(setting.kernels, find_build(builds, setting.gpu, {})->kernels, {}, figures, figures))
      return false;
    Findings::add_once(
        notes, join_words(setting.common.defines) +
                   " changes no figure of any kernel; it may be the value already, or the source may set its own");
    return true;
  }

  // One that nobody asked for may be for another release of LLVM.
  void drop_foreign_plugin() {
    const auto is_failed = [&](const Build& build) {
      return !build.error.empty() && build.common.flags == std::vector{"-fplugin=" + aim_.plugin};
    };
    dropped_plugin_ = request_->plugin.empty() && std::erase_if(builds, is_failed) != 0;
    if (dropped_plugin_)
      notes.push_back(fmt::format("{} does not work with this compiler; --plugin names another", aim_.plugin));
  }

  [[nodiscard]] std::size_t jobs() const { return request_->jobs.value_or(std::thread::hardware_concurrency()); }

  void run_from(std::size_t first, std::string_view what) {
    Progress progress{request_->progress, what, builds.size() - first};
    parallel_for(
        builds.size() - first,
        [&](std::size_t i) {
          builder_->run(builds[first + i], seconds_, progress);
          progress.advance();
        },
        jobs());
  }

  const TuneRequest* request_;
  Aim aim_;
  const Builder* builder_;
  double seconds_;
  bool dropped_plugin_ = false;
};

void add_launch_notes(const DeviceCode& device, const Build& original, std::vector<std::string>& notes) {
  const auto any_kernel = [&](bool FinishedKernel::* fact) {
    return std::ranges::any_of(original.kernels, [&](const BuiltKernel& kernel) { return kernel.finished.*fact; });
  };
  if (device.uses_lto)
    notes.emplace_back("this command generates its code at the link, and these figures are for -fno-offload-lto");
  if (device.has_spirv) notes.emplace_back("the SPIR-V target has no registers yet, so it is left out");
  if (any_kernel(&FinishedKernel::size_assumed))
    notes.emplace_back("the launch size is assumed from each kernel's bound; --workgroup sets it");
  if (any_kernel(&FinishedKernel::has_unknown_lds))
    notes.emplace_back("a kernel uses LDS and declares none, so it may gain no wave; --dynamic-lds gives the size");
}

// No remedy mends a launch that is too large, and "nothing to gain" would hide the mistake.
void add_impossible_launches(TuneAnswer& result) {
  std::vector<std::string> reasons;
  for (KernelTuning& kernel : result.kernels) {
    const Maybe<BuiltKernel>& best = kernel.variants[kernel.best].built;
    if (!best || best->attempt.resident != UnitWaves{}) continue;
    const Usage& usage = best->finished.launch.usage;
    reasons.push_back(fmt::format("{} cannot launch with {} threads and {} bytes of LDS; its bound is {} threads",
                                  kernel_words(kernel.name), usage.workgroup.max.value(),
                                  (usage.lds + usage.dynamic_lds).value(), best->bound().value()));
    kernel.has_gain = true;
  }
  if (reasons.size() == result.kernels.size()) refuse("{}", first_of(reasons, "kernel"));
  if (!reasons.empty()) result.notes.push_back(first_of(reasons, "kernel"));
}

// One for each GPU.
std::vector<const Build*> choose_whole_builds(const TuneRequest& request, const DeviceCode& device,
                                              const Builds& builds, TuneAnswer& result) {
  std::vector<const Build*> chosen(device.gpus.size());
  for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] = &best_whole_build(builds, builds[i], request.name);
  if (request.script.empty()) return chosen;
  const Build* fastest =
      run_trials({split_words(request.script), request.repeats.value_or(3), request.timeout, request.progress}, device,
                 builds, chosen, result);
  for (std::size_t i = 0; i < chosen.size(); ++i)
    chosen[i] = fastest != nullptr && fastest->gpu == builds[i].gpu ? fastest : &builds[i];
  return chosen;
}

// What fails in `work` is the command as it was given.
decltype(auto) as_given(auto work) {
  try {
    return work();
  } catch (const CompilerFails& failure) {
    throw CompilerFails{fmt::format("the command as given fails: {}", failure.what()),
                        failure.message == failure.what() ? "" : failure.message};
  }
}

}  // namespace

TuneAnswer answer(const TuneRequest& request) {
  if (request.jobs == 0U || request.timeout == 0U) refuse("--jobs and --timeout must be at least 1");
  if (request.repeats && request.script.empty()) refuse("--repeat needs --run");
  if (request.repeats.value_or(2) < 2) refuse("--repeat must be at least 2, to show the spread");
  if (!request.script.empty() && trim(request.script).empty()) refuse("--run: the value is empty");
  if (request.workgroup) require_valid(validate(gfx900, Usage{.workgroup = exactly(*request.workgroup)}));
  const std::vector<std::vector<std::string>> settings = macro_settings(request.defines);
  KernelRequest reading;
  if (request.workgroup) reading.workgroup = exactly(*request.workgroup);
  reading.dynamic_lds = request.dynamic_lds;
  reading.project = request.project;
  const Builder builder = as_given([&] {
    return Builder{command_of(request), reading, static_cast<double>(request.timeout.value_or(first_seconds)),
                   Progress{request.progress, "commands", 1}};
  });
  if (std::error_code error;
      !request.keep.empty() && !std::filesystem::create_directories(request.keep, error) && error)
    refuse("--keep: {}: {}", request.keep, error.message());
  Tuner tuner{request, builder};
  as_given([&] { tuner.build_all(settings); });

  const DeviceCode& device = builder.device();
  TuneAnswer result = tally_builds(tuner.builds, request.name);
  result.language = device.is_opencl ? Language::opencl : Language::hip;
  result.notes = tuner.notes;
  request.project.add_note(result.notes);
  add_impossible_launches(result);
  add_launch_notes(device, tuner.builds.front(), result.notes);
  const std::vector<const Build*> chosen = choose_whole_builds(request, device, tuner.builds, result);
  for (KernelTuning& kernel : result.kernels) add_other_kernels(tuner.builds, kernel);
  for (std::size_t i = 0; i < chosen.size(); ++i) result.recipes.push_back(file_recipe(*chosen[i], tuner.builds[i]));
  result.output = request.output;
  if (!request.output.empty()) write_response_file(request.output, device, chosen);
  if (!request.keep.empty()) tuner.keep_code_objects(result);
  return result;
}

}  // namespace regbudget::tool
