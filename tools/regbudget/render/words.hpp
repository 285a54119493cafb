// Phrases that several commands share.
#pragma once

#include <regbudget/regbudget.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "render/terminal.hpp"

namespace regbudget::tool {

// "1 wave", "3 waves".
std::string counted(std::uint64_t count, std::string_view noun);

template <class Kind>
std::string counted(Count<Kind> count, std::string_view noun) {
  return counted(count.value(), noun);
}

// "256", or "64 to 256".
template <class T>
std::string range_words(Range<T> range) {
  return range.min == range.max ? fmt::format("{}", range.min) : fmt::format("{} to {}", range.min, range.max);
}

// The C++ name of a symbol, or the symbol itself.
std::string demangled(std::string_view symbol);
// `text` made printable, with its middle left out if it is longer than `width`.
std::string shortened(std::string_view text, std::size_t width);
// A kernel's name for one line of a table.
std::string kernel_words(std::string_view symbol);
// "a, b and c".
std::string listed(const std::vector<std::string>& items);
// "gfx1100 (wave32, WGP mode)".
std::string target_words(const Target& target);
// "CU" or "WGP".
std::string_view unit_word(const Target& target);
// "VGPRs and LDS".
std::string limiter_words(ResourceSet limiters);
// "at most 128 VGPRs (2 fewer)", where `lds` is what the kernel has now.
std::string saving_words(const Target& target, const Usage& usage, const NextStep& step, Bytes lds);

}  // namespace regbudget::tool
