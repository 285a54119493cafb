// Runs the built command as a user would.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "support/files.hpp"

namespace support {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

// A fresh folder, removed afterwards.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
  void write(std::string_view name, std::string_view bytes) const;

  // Runs a shell line here, with `regbudget` on the PATH, $SOURCE at the source tree and $DATA at tests/data.
  [[nodiscard]] Outcome run(std::string_view line, std::string_view input = "") const;
  // The same for a line that must succeed. Returns its output.
  std::string succeed(std::string_view line, std::string_view input = "") const;  // NOLINT(modernize-use-nodiscard)
  // The same for a line that must exit with 2 and one line on standard error that holds `cause`.
  void refuse(std::string_view line, std::string_view cause, std::string_view input = "") const;

 private:
  std::filesystem::path path_;
};

void require_text(std::string_view text, std::string_view part);

std::string replaced(std::string text, std::string_view from, std::string_view to);
// ASCII `text` as Windows tools save it.
std::string with_crlf_and_bom(const std::string& text);
std::string as_utf16(const std::string& text);

}  // namespace support
