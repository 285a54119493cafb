#include "support/shell.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "support/catch.hpp"

namespace support {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "regbudget-test-XXXXXX";
  REQUIRE(mkdtemp(name.data()) != nullptr);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void Scratch::write(std::string_view name, std::string_view bytes) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream{path_ / name, std::ios::binary} << bytes;
}

Outcome Scratch::run(std::string_view line, std::string_view input) const {
  write(".in", input);
  const std::string script = "cd '" + path_.string() +
                             "' && export PATH='" REGBUDGET_BINARY_DIR "':\"$PATH\" SOURCE='" REGBUDGET_SOURCE_DIR
                             "' DATA='" REGBUDGET_SOURCE_DIR "/tests/data' && (" +
                             std::string{line} + "\n) <.in >.out 2>.err";
  const int status = std::system(script.c_str());  // NOLINT(bugprone-command-processor): the tests are shell lines.
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(path_ / ".out"), read_file(path_ / ".err")};
}

std::string Scratch::succeed(std::string_view line, std::string_view input) const {
  const Outcome outcome = run(line, input);
  INFO(line << "\n" << outcome.err.substr(0, 2000));
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

void Scratch::refuse(std::string_view line, std::string_view cause, std::string_view input) const {
  const Outcome outcome = run(line, input);
  INFO(line << "\n" << outcome.err);
  REQUIRE(outcome.status == 2);
  REQUIRE(std::ranges::count(outcome.err, '\n') == 1);
  require_text(outcome.err, cause);
}

void require_text(std::string_view text, std::string_view part) {
  INFO("'" << part << "' in:\n" << text.substr(0, 4000));
  REQUIRE(text.find(part) != std::string_view::npos);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string with_crlf_and_bom(const std::string& text) { return "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"); }

std::string as_utf16(const std::string& text) {
  std::string bytes = "\xFF\xFE";
  for (const char c : replaced(text, "\n", "\r\n")) bytes += {c, '\0'};
  return bytes;
}

}  // namespace support
