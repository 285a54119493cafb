// The process's standard streams.
#pragma once

#include <string_view>

#include "render/layout.hpp"

namespace regbudget::tool {

inline constexpr int exit_violation = 1;
inline constexpr int exit_bad_input = 2;

// Coloured only if standard output is a terminal and NO_COLOR is unset or empty.
Style output_style();

// These two throw std::system_error if standard output cannot be written.
void print_output(std::string_view text);
void flush_output();

// A report on standard error, where standard output holds a file.
void print_aside(std::string_view text);
// One line on standard error.
void report_error(std::string_view message);

// A bar on standard error, shown only on a terminal and only once a run has lasted. It is a ProgressSink.
void show_progress(std::string_view what, std::size_t done, std::size_t total);

}  // namespace regbudget::tool
