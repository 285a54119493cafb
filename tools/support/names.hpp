// Users' names and text, made fit to show.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace regbudget::tool {

// `text` with control codes and invalid UTF-8 escaped, so that it cannot drive a terminal.
std::string printable(std::string_view text);
// `text` made printable, with its middle left out if it is longer than `width`.
std::string shortened(std::string_view text, std::size_t width);

// The C++ name of a symbol, or the symbol itself.
std::string demangled(std::string_view symbol);
// True if `part` is in the symbol or in its C++ name.
bool is_named(std::string_view symbol, std::string_view part);
// The name of a kernel without its namespace of no name, its template arguments and its parameters.
std::string template_name(std::string_view symbol);

// The ways to write a kernel's name: its symbol, and its C++ name with or without parameters and template arguments.
class KernelNames {
 public:
  explicit KernelNames(std::string_view symbol);
  // `pattern` may have the wildcards of a shell.
  [[nodiscard]] bool match(const std::string& pattern) const;

 private:
  std::array<std::string, 4> names_;
};

// A kernel's name for one line of a table.
std::string kernel_words(std::string_view symbol);

}  // namespace regbudget::tool
