#include "formats/compile_command.hpp"

#include <filesystem>
#include <span>

#include "formats/json.hpp"
#include "support/input_file.hpp"
#include "support/input_limits.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// An argument @FILE stands for the words in that file.
std::vector<std::string> with_response_files(const CompileCommand& command) {
  std::vector<std::string> words;
  std::vector<std::string> left(command.words.rbegin(), command.words.rend());
  for (std::size_t files = 0; !left.empty();) {
    std::string word = std::move(left.back());
    left.pop_back();
    if (!word.starts_with('@')) {
      words.push_back(std::move(word));
      continue;
    }
    if (++files > limit::response_files) refuse("more than {} response files", limit::response_files);
    const std::string path = (std::filesystem::path{command.folder} / word.substr(1)).string();
    const std::vector<std::string> more = at_place(path, [&] { return split_words(InputFile{path}.text()); });
    left.insert(left.end(), more.rbegin(), more.rend());
  }
  return words;
}

// How many words from `word` on name an output or a step.
std::size_t output_words(std::string_view word) {
  if (is_one_of(word, {"-o", "--output", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics",
                       "-serialize-diagnostics", "-dumpdir", "-gen-cdb-fragment-path"}))
    return 2;
  const bool is_output =
      (word.starts_with("-o") && !word.starts_with("-obj") && !word.starts_with("-offload")) ||
      starts_with_any(
          word, {"--output=", "-MF", "-MT", "-MQ", "-MJ", "-Wp,-M", "-save-temps", "--save-temps", "-save-stats",
                 "--save-stats", "-fsave-optimization-record", "-foptimization-record", "-ftime-trace",
                 "-fproc-stat-report", "-gsplit-dwarf", "-fcrash-diagnostics", "-gen-reproducer", "-fstack-usage"});
  return is_output || is_one_of(word, {"-c", "-S", "-MD", "-MMD", "-MP", "--write-dependencies",
                                       "--write-user-dependencies", "--genco", "--offload-compress",
                                       "--gpu-bundle-output", "--no-gpu-bundle-output", "-fno-verbose-asm"})
             ? 1
             : 0;
}

// True if `word` chooses GPUs.
bool take_gpus(std::string_view word, std::vector<std::string>& gpus) {
  const bool removes = starts_with_any(word, {"--no-offload-arch=", "--no-cuda-gpu-arch="});
  if (!removes && !starts_with_any(word, {"--offload-arch=", "--cuda-gpu-arch=", "--amdgpu-target="})) return false;
  for (std::string_view list = after(word, "="); !list.empty();) {
    const std::string_view gpu = take_until(list, ',');
    std::erase_if(gpus, [&](const std::string& known) { return known == gpu || (removes && gpu == "all"); });
    if (!removes) gpus.emplace_back(gpu);
  }
  return true;
}

}  // namespace

CompileCommand find_compile_command(const std::string& build, const std::string& file) {
  namespace fs = std::filesystem;
  std::error_code absent;
  const std::string path =
      fs::is_directory(build, absent) ? (fs::path{build} / "compile_commands.json").string() : build;
  if (!fs::exists(file, absent)) refuse("{}: No such file or directory", file);
  return at_place(path, [&] {
    const Json entries = parse_json(InputFile{path}.text());
    expect_json(entries.is_array(), "an array", entries);
    for (const Json& item : entries) {
      ObjectReader entry{item};
      CompileCommand command{{}, (fs::path{path}.parent_path() / entry.required<std::string>("directory")).string()};
      if (!fs::equivalent(fs::path{command.folder} / entry.required<std::string>("file"), file, absent)) continue;
      if (!entry.optional("arguments", command.words))
        command.words = split_words(entry.required<std::string>("command"));
      return command;
    }
    refuse("it has no command for {}", file);
  });
}

BareCommand bare_command(const CompileCommand& given) {
  BareCommand bare{{{}, given.folder}};
  const std::vector<std::string> words = with_response_files(given);
  if (words.empty()) refuse("the command is empty");
  bool links_device_code = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word == "-") refuse("the source must be a file, since it is built many times");
    // CMake puts this before the source, and flags could not follow it.
    if (word == "--" || take_gpus(word, bare.gpus)) continue;
    if (const std::size_t dropped = output_words(word)) {
      i += dropped - 1;
      continue;
    }
    if (is_one_of(word, {"-fgpu-rdc", "-fcuda-rdc", "-fno-gpu-rdc", "-fno-cuda-rdc"}))
      links_device_code = !word.starts_with("-fno");
    bare.is_opencl = bare.is_opencl || word.ends_with(".cl") || word.ends_with(".clcpp") ||
                     word.starts_with("-cl-std") || word == "-xcl" || word == "cl";
    bare.may_use_lto =
        bare.may_use_lto && !is_one_of(word, {"-fno-offload-lto", "--cuda-device-only", "--offload-device-only"});
    bare.command.words.push_back(word);
    // The next word is not the driver's own.
    if ((word == "-mllvm" || word.starts_with("-X")) && i + 1 < words.size()) bare.command.words.push_back(words[++i]);
  }
  if (links_device_code) refuse("with -fgpu-rdc only the link makes the code; leave it out to tune this file alone");
  return bare;
}

}  // namespace regbudget::tool
