// How alike the names of two kernels are.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace regbudget::tool {

struct NameParts {
  // The C++ name without its template arguments and parameters.
  std::string stem;
  // Each word of those: a number is itself, and any other word is its hash, made negative.
  std::vector<std::int64_t> words;
};

NameParts parts_of_name(std::string_view symbol);

// The words that differ, where two numbers count for less the nearer they are.
double name_distance(const NameParts& a, const NameParts& b);

}  // namespace regbudget::tool
