#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace regbudget::tool {

// Refuses an `output` that is one of the `inputs`, under any name.
void require_distinct(const std::string& output, const std::vector<std::string>& inputs);

// Writes all of `content` or, on an error, leaves `path` as it was.
void write_file(const std::string& path, std::string_view content);

// Replaces `old`, which may be empty, with `text`.
struct Edit {
  std::string_view old;
  std::string text;
};

// `text` with `edits`, which point into it and do not overlap. Those at one place keep their order.
std::string apply_edits(std::string_view text, std::vector<Edit> edits);

// The line end that `text` uses.
std::string_view line_end(std::string_view text);

}  // namespace regbudget::tool
