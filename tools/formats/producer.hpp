#pragma once

#include <regbudget/advice/advice_list.hpp>
#include <regbudget/hardware/gpu.hpp>

#include "support/text.hpp"

namespace regbudget::tool {

// The rules of the compiler that a string such as "AMD clang version 22.0.0" names, if it names one.
inline Maybe<Rules> producer_rules(std::string_view text) {
  for (const std::string_view mark : {"clang version ", "LLVM version "}) {
    if (const Maybe<std::uint32_t> version = leading_number(after(text, mark))) return rules_of_llvm(*version);
  }
  return {};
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
