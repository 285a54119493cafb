// Every kernel under some paths. Whatever holds finished kernels is read, or else is an error.
#pragma once

#include <string>
#include <vector>

#include "formats/kernels/findings.hpp"
#include "support/input_file.hpp"

namespace regbudget::tool {

struct Skipped {
  std::string file;
  std::string reason;
};

struct Collection {
  Kernels kernels;
  // What `Kernel::source` indexes.
  std::vector<Source> sources;
  // Each names its file. One bad file does not hide the others.
  std::vector<std::string> errors;
  std::vector<std::string> notes;
  std::vector<Skipped> skipped;
};

// A file, a folder, or "-" for standard input. With `content`, only the name for that.
struct Input {
  std::string path;
  Maybe<Buffer> content{};
};

Collection collect_kernels(const std::vector<Input>& inputs, const ReadOptions& options);

}  // namespace regbudget::tool
