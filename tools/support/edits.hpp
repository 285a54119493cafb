// Changing a text in a few places, and keeping the rest as it is.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "support/text.hpp"

namespace regbudget::tool {

// Replaces `old`, which may be empty, with `text`.
struct Edit {
  std::string_view old;
  std::string text;
};

// `text` with `edits`, which point into it and do not overlap. Those at one place keep their order.
inline std::string apply_edits(std::string_view text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return std::pair{edit.old.data(), edit.old.size()}; });
  std::string result;
  const char* done = text.data();
  for (const Edit& edit : edits) {
    result.append(done, start_of(edit.old)).append(edit.text);
    done = end_of(edit.old);
  }
  return result.append(done, end_of(text));
}

// The line end that `text` uses.
inline std::string_view line_end(std::string_view text) {
  return text.substr(0, text.find('\n')).ends_with('\r') ? "\r\n" : "\n";
}

}  // namespace regbudget::tool
