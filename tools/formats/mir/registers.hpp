// What the names of AMDGPU register classes and subregisters mean.
#pragma once

#include <regbudget/analysis/function.hpp>
#include <string>
#include <string_view>

namespace regbudget::tool::mir {

// Refuses a class of another architecture, or of none.
Value parse_class(std::string_view name);

// "sub3", "sub0_sub1", "lo16", "sub1_hi16"; or empty for the whole register.
Parts parse_subregister(std::string_view name);

// The inverse, as "sub0 sub1_lo16"; empty if `parts` is all of `value`.
std::string subregister_words(const Value& value, Parts parts);

}  // namespace regbudget::tool::mir
