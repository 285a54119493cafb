// Writes words and numbers into a caller's buffer, without the C or C++ runtime.
#pragma once

#include <cstddef>
#include <regbudget/hardware/count.hpp>
#include <span>
#include <string_view>

namespace regbudget::detail {

// A count and a noun that takes an s in the plural.
struct Counted {
  u32 count;
  std::string_view noun;
};

template <class Kind>
constexpr Counted counted(Count<Kind> count, std::string_view noun) {
  return {count.value(), noun};
}

class Sentence {
 public:
  constexpr explicit Sentence(std::span<char> buffer) : buffer_(buffer) {}

  template <class... Pieces>
  constexpr Sentence& say(const Pieces&... pieces) {
    (put(pieces), ...);
    return *this;
  }

  // Says one of `count` items, with what joins it to the one before: "a, b and c".
  template <class... Pieces>
  constexpr void list(u32 count, const Pieces&... pieces) {
    if (listed_++ > 0) put(listed_ == count ? " and " : ", ");
    if (listed_ == count) listed_ = 0;
    say(pieces...);
  }

  // Ends the text with a zero, and returns the length that it would have in a large enough buffer.
  constexpr std::size_t finish() {
    if (!buffer_.empty()) buffer_[lesser(size_, buffer_.size() - 1)] = '\0';
    return size_;
  }

 private:
  constexpr void put(char letter) {
    if (size_ < buffer_.size()) buffer_[size_] = letter;
    ++size_;
  }

  constexpr void put(std::string_view text) {
    for (const char letter : text) put(letter);
  }

  constexpr void put(u32 number) {
    u32 place = 1;
    while (number / place >= 10) place *= 10;
    for (; place > 0; place /= 10) put(static_cast<char>('0' + (number / place % 10)));
  }

  template <class Kind>
  constexpr void put(Count<Kind> count) {
    put(count.value());
  }

  constexpr void put(const Counted& words) { say(words.count, " ", words.noun, words.count == 1 ? "" : "s"); }

  std::span<char> buffer_;
  std::size_t size_ = 0;
  u32 listed_ = 0;
};

}  // namespace regbudget::detail
