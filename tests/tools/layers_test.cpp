// The layout of docs/develop/architecture.md.
#include <algorithm>
#include <array>
#include <sstream>

#include "support/shell.hpp"
#include "support/test.hpp"

namespace {

namespace fs = std::filesystem;

// A file may include its own layer and those before it.
constexpr std::array<std::string_view, 8> layers{"include",   "support", "model",  "formats",
                                                 "discovery", "answers", "render", "cli"};

std::size_t layer_of(const fs::path& path) {
  const auto folder = *path.begin() == "tools" ? std::next(path.begin()) : path.begin();
  return static_cast<std::size_t>(std::ranges::find(layers, folder->string()) - layers.begin());
}

// What is wrong with one line of the file at `path`, or nothing.
std::string fault(const fs::path& path, const std::string& line) {
  const std::size_t layer = layer_of(path);
  for (const char* hidden : {"detail::", "::detail", "/detail/"}) {
    if (layer != 0 && line.find(hidden) != std::string::npos) return "names detail";
  }
  if (!line.starts_with("#include \"")) return "";
  // Bindings come after every layer, and have includes of their own.
  return layer_of(line.substr(line.find('"') + 1)) > layer ? "includes a later layer" : "";
}

}  // namespace

TEST_CASE("the check of the layers finds each fault") {
  CHECK(fault("tools/formats/a.cpp", "#include \"render/json.hpp\"") == "includes a later layer");
  CHECK(fault("tools/formats/a.cpp", "#include \"../render/json.hpp\"") == "includes a later layer");
  CHECK(fault("include/regbudget/a.hpp", "#include \"support/text.hpp\"") == "includes a later layer");
  CHECK(fault("tools/render/a.cpp", "#include \"formats/json.hpp\"").empty());
  CHECK(fault("tools/cli/a.cpp", "return detail::trim(text);") == "names detail");
  CHECK(fault("bindings/c/a.cpp", "using namespace regbudget::detail;") == "names detail");
  CHECK(fault("include/regbudget/a.hpp", "return detail::trim(text);").empty());
}

TEST_CASE("includes point one way, and only the library names detail") {
  const fs::path root = support::source_file("");
  int files = 0;
  for (const char* folder : {"include", "tools", "bindings"}) {
    std::error_code absent;
    for (const auto& entry : fs::recursive_directory_iterator{root / folder, absent}) {
      if (entry.path().string().find("/node_modules/") != std::string::npos) continue;
      const fs::path extension = entry.path().extension();
      if (extension != ".hpp" && extension != ".cpp" && extension != ".h") continue;
      ++files;
      const fs::path path = entry.path().lexically_relative(root);
      std::istringstream lines{support::read_file(entry.path())};
      for (std::string line; std::getline(lines, line);) {
        if (const std::string why = fault(path, line); !why.empty()) FAIL_CHECK(path << " " << why << ": " << line);
      }
    }
  }
  CHECK(files > 100);
}
