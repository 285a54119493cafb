// Every kernel under some paths. Whatever holds finished kernels is read, or else is an error.
#pragma once

#include <string>
#include <vector>

#include "formats/kernels/findings.hpp"
#include "model/collection.hpp"
#include "support/input_file.hpp"

namespace regbudget::tool {

// A file, a folder, or "-" for standard input. With `content`, only the name for that.
struct Input {
  std::string path;
  Maybe<Buffer> content{};
};

Collection collect_kernels(const std::vector<Input>& inputs, const ReadOptions& options);

}  // namespace regbudget::tool
