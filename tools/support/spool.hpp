#pragma once

#include <cstdio>
#include <memory>
#include <string_view>

#include "support/input_file.hpp"

namespace regbudget::tool {

// Collects more bytes than memory should hold, in a temporary file that has no name and so cannot be left behind.
class Spool {
 public:
  Spool();

  void append(std::string_view bytes);
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Buffer finish();

 private:
  std::shared_ptr<std::FILE> file_;
  std::size_t size_ = 0;
};

}  // namespace regbudget::tool
