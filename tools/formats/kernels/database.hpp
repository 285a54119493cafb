// The SQLite database that rocprofv3 writes by default.
#pragma once

#include <string>
#include <string_view>

#include "formats/kernels/findings.hpp"

namespace regbudget::tool {

inline bool is_database(std::string_view bytes) { return bytes.starts_with("SQLite format 3"); }

// The file beside a database, with "-wal" after its name, that has the rows of a writer that has not finished.
inline bool is_database_log(std::string_view bytes) { return bytes.starts_with("\x37\x7F\x06"); }

// One kernel for each name and launch shape, and nothing for another program's database.
Findings read_database_file(const std::string& path);
// The same for one that is no file of its own. `log` may be empty.
Findings read_database(std::string_view bytes, std::string_view log);

}  // namespace regbudget::tool
