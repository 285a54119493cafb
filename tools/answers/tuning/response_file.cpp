#include "answers/tuning/response_file.hpp"

#include <iomanip>
#include <sstream>

#include "support/md5.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

// Clang ignores it. Its value makes a compiler cache see a change of the attributes.
constexpr std::string_view recipe_mark = "-frandom-seed=regbudget-";

std::string attribute_lines(const Build& build) {
  std::string lines;
  for (const auto& [symbol, attributes] : build.attributes) {
    for (const auto& [key, value] : attributes) lines += fmt::format("{},{}={}\n", symbol, key, value);
  }
  return lines;
}

}  // namespace

std::vector<std::string> recipe_arguments(const DeviceCode& device, const Build& build,
                                          const std::filesystem::path& stem) {
  // -Xarch takes one word, and does not take -fplugin.
  std::vector<std::string> own;
  for (std::string_view flag : build.common.flags) {
    if (!own.empty() && own.back() == "-mllvm") {
      own.back().append("=").append(flag);
    } else {
      own.push_back(consume(flag, "-fplugin=") ? fmt::format("-fpass-plugin={}", flag) : std::string{flag});
    }
  }
  if (!build.attributes.empty()) {
    std::string gpu = build.gpu;
    std::ranges::replace(gpu, ':', '_');
    const std::string path = fmt::format("{}{}{}.csv", std::filesystem::absolute(stem).lexically_normal().string(),
                                         gpu.empty() ? "" : ".", gpu);
    write_file(path, attribute_lines(build));
    own.push_back("-mllvm=-forceattrs-csv-path=" + path);
  }
  std::vector<std::string> arguments = build.common.defines;
  if (device.uses_lto && !own.empty()) arguments.emplace_back(build.gpu.empty() ? "-fno-lto" : "-fno-offload-lto");
  for (std::string& word : own) {
    if (!build.gpu.empty()) arguments.push_back("-Xarch_" + build.gpu);
    arguments.push_back(std::move(word));
  }
  return arguments;
}

void write_response_file(const std::filesystem::path& path, const DeviceCode& device,
                         const std::vector<const Build*>& builds) {
  std::ostringstream lines;
  std::string attributes;
  for (const Build* build : builds) {
    attributes += attribute_lines(*build);
    for (const std::string& word : recipe_arguments(device, *build, path)) {
      word.starts_with("-Xarch_") ? lines << word << ' ' : lines << std::quoted(word) << '\n';
    }
  }
  // A command may lack one of the GPUs, or only link.
  write_file(path.string(),
             fmt::format("--start-no-unused-arguments\n-Xarch_device {}{}\n{}--end-no-unused-arguments\n", recipe_mark,
                         md5_of(attributes), lines.str()));
}

bool is_recipe_file(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent) &&
         contains(InputFile{path.string()}.bytes().substr(0, 256), recipe_mark);
}

}  // namespace regbudget::tool
