#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace regbudget::tool {

bool is_standard_output(std::string_view path);

// Refuses an `output` that is one of the `inputs`, under any name.
void require_distinct(const std::string& output, const std::vector<std::string>& inputs);

// Writes all of `content` or, on an error, leaves `path` as it was. A file that it replaces keeps its mode.
void write_file(const std::string& path, std::string_view content);

}  // namespace regbudget::tool
