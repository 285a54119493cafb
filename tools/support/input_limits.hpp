// Limits on input, far above what real files need. docs/reference/limits.md states them.
#pragma once

#include <cstddef>

namespace regbudget::tool::limit {

inline constexpr std::size_t mib = std::size_t{1} << 20;

inline constexpr std::size_t query_line = 64 * mib;
inline constexpr std::size_t nesting = 64;
// A parsed JSON value takes many times the bytes of its text.
inline constexpr std::size_t json_values = 8'000'000;
// Text that is parsed, and anything that comes through a pipe.
inline constexpr std::size_t text_file = 1024 * mib;
// The start of a text, by which it is recognised.
inline constexpr std::size_t text_head = mib / 16;
inline constexpr std::size_t decompressed = 1024 * mib;
inline constexpr std::size_t bundle_entries = 4096;
inline constexpr std::size_t nested_archives = 3;
// A file unpacks to this many times its size, and past that draws on a reserve that all files share.
inline constexpr std::size_t expansion_ratio = 1000;
inline constexpr std::size_t expansion_reserve = 512 * mib;
inline constexpr std::size_t csv_cell = mib;
inline constexpr std::size_t csv_columns = 16'384;
inline constexpr std::size_t csv_header_line = 50;
inline constexpr std::size_t bad_rows = 1000;
// Of SQLite's machine, for each byte of a database.
inline constexpr std::size_t database_steps = 50;
// Past these a symbol is shown as it is.
inline constexpr std::size_t mangled_name = 8192;
inline constexpr std::size_t demangled_name = 65'536;
// In one file.
inline constexpr std::size_t kernels = 1'000'000;
inline constexpr std::size_t target_id = 128;
inline constexpr std::size_t wait_states = 1'000'000;
inline constexpr std::size_t listing_line = mib;
inline constexpr std::size_t instruction_registers = 512;
inline constexpr std::size_t source_file = 16 * mib;
inline constexpr std::size_t functions = 200'000;
inline constexpr std::size_t inlined_calls = 256;
// By one text, with those that it includes.
inline constexpr std::size_t inclusions = 4096;
// Past these, the calls within a finished function are not followed: the targets of one register, and their depth.
inline constexpr std::size_t subroutines = 256;
inline constexpr std::size_t nested_subroutines = 8;
// The code objects in which one run looks for the source lines of its violations.
inline constexpr std::size_t placed_objects = 200;
// Of processor time, in one run.
inline constexpr std::size_t assembler_seconds = 60;
// Of `tune`: the settings of the macros together, and the builds of each for one GPU.
inline constexpr std::size_t macro_settings = 256;
inline constexpr std::size_t builds = 24;
inline constexpr std::size_t project_file = mib;
inline constexpr std::size_t project_dots = 10'000;
// In one function.
inline constexpr std::size_t blocks = 1'000'000;
inline constexpr std::size_t operands = 8'000'000;
inline constexpr std::size_t instructions = 2'000'000;
// In one request to assign registers.
inline constexpr std::size_t effort = 10'000;
inline constexpr std::size_t reserved_registers = 2048;

}  // namespace regbudget::tool::limit
