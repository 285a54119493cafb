// Picks the reader for one file.
#pragma once

#include <string>

#include "discovery/sibling_files.hpp"
#include "formats/kernels/findings.hpp"

namespace regbudget::tool {

bool is_text(std::string_view bytes);

// An archive, or a compressed file.
bool is_any_archive(std::string_view bytes);

// macOS keeps the attributes of NAME in such a file, as ._NAME.
inline bool is_apple_double(std::string_view bytes) { return bytes.starts_with({"\0\5\26\7", 4}); }

// False for data of which no reader needs more than these first bytes.
bool may_hold_kernels(std::string_view head);

// True if a file of that name is at fault when it is missing or empty, and for `always` also when it has no GPU code.
bool should_hold_kernels(const std::string& name, bool always);

// For a file in which nothing was found. Refuses it if there should have been something.
void refuse_unread(InputFile& file, const std::string& name, bool is_named, bool was_compressed);

// Finds nothing at all in a file that has nothing to do with GPUs. It takes neither archives nor profiles.
Findings read_kernel_file(InputFile& file, const std::string& name, const std::shared_ptr<const TextPlace>& place,
                          const ReadOptions& options);

}  // namespace regbudget::tool
