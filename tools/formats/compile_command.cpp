#include "formats/compile_command.hpp"

#include <filesystem>

#include "formats/json.hpp"
#include "support/input_file.hpp"
#include "support/shell_words.hpp"

namespace regbudget::tool {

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

}  // namespace regbudget::tool
