#pragma once

#include <regbudget/advice/advice_list.hpp>
#include <regbudget/hardware/gpu.hpp>

#include "support/text.hpp"

namespace regbudget::tool {

// The rules of the compiler that a string such as "AMD clang version 22.0.0" names, if it names one. A linker merges
// several such strings in any order, and no compiler is older than the device libraries that it reads.
inline Maybe<Rules> producer_rules(std::string_view text) {
  std::uint32_t newest = 0;
  for (const std::string_view mark : {"clang version ", "LLVM version "}) {
    for (std::string_view rest = after(text, mark); !rest.empty(); rest = after(rest, mark))
      newest = std::max(newest, leading_number(rest).value_or(0));
  }
  return newest == 0 ? Maybe<Rules>{} : rules_of_llvm(newest);
}

// The first to be named made the code. Those after it made the libraries that were linked in.
inline void note_producer(std::string_view text, Maybe<Rules>& rules) {
  if (!rules) rules = producer_rules(text);
}

// How the author of code with these strings of its producers speaks to the compiler.
inline Dialect producer_dialect(std::string_view text) {
  if (contains(text, "Triton")) return Dialect::triton;
  return contains(text, "clang version ") ? Dialect::attributes : Dialect::none;
}

}  // namespace regbudget::tool
