#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string_view>

namespace support {

// The standard fixes the engine's output but not the distributions', so a seed means the same everywhere.
class Random {
 public:
  explicit Random(std::uint32_t seed) : engine_(seed) {}
  // A fuzzer's bytes make the first choices, one each.
  explicit Random(std::string_view bytes) : engine_(static_cast<std::uint32_t>(bytes.size())), bytes_(bytes) {}

  std::uint32_t between(std::uint32_t low, std::uint32_t high) {
    const std::uint64_t drawn = used_ < bytes_.size() ? static_cast<unsigned char>(bytes_[used_++]) : engine_();
    return low + static_cast<std::uint32_t>(drawn % (std::uint64_t{high} - low + 1));
  }
  std::uint32_t below(std::size_t count) { return between(0, static_cast<std::uint32_t>(count - 1)); }
  bool chance(std::uint32_t percent) { return below(100) < percent; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  std::mt19937 engine_;
  std::string_view bytes_;
  std::size_t used_ = 0;
};

}  // namespace support
