#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "support/bad_input.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool {

// Counts all that a file unpacks to, at every depth, so that the work stays in proportion to its size.
class Expansion {
 public:
  // What a large file did not use is not left to a small one.
  void begin_file() { left_ = std::clamp<std::int64_t>(left_, 0, limit::expansion_reserve); }

  // For bytes that come from outside, and not from unpacking.
  void allow_for(std::size_t size) { left_ += static_cast<std::int64_t>(size * limit::expansion_ratio); }

  // Several threads may call it at once.
  void add(std::size_t size) {
    left_ -= static_cast<std::int64_t>(size);
    if (is_past_limit())
      refuse("the input unpacks to more than {} times its size; unpack it first", limit::expansion_ratio);
  }

  [[nodiscard]] bool is_past_limit() const { return left_ < 0; }

 private:
  std::atomic<std::int64_t> left_ = limit::expansion_reserve;
};

}  // namespace regbudget::tool
