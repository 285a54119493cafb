// The SQLite database that rocprofv3 writes by default.
#pragma once

#include <string>
#include <string_view>

#include "formats/kernels/findings.hpp"

namespace regbudget::tool {

inline bool is_database(std::string_view bytes) { return bytes.starts_with("SQLite format 3"); }

// One kernel for each name and launch shape, and nothing for another program's database. If `bytes` are those of a
// file, its `path` lets SQLite read it without holding it in memory.
Findings read_database(std::string_view bytes, const std::string& path = "");

}  // namespace regbudget::tool
