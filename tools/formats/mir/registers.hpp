// What the names of AMDGPU register classes and subregisters mean.
#pragma once

#include <regbudget/analysis/assignment.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace regbudget::tool::mir {

// Refuses a class of another architecture, or of none.
Value parse_class(std::string_view name);

// "sub3", "sub0_sub1", "lo16", "sub1_hi16"; or empty for the whole register.
Parts parse_subregister(std::string_view name);

// The inverse, as "sub0 sub1_lo16"; empty if `parts` is all of `value`.
std::string subregister_words(const Value& value, Parts parts);

// True for "vgpr4" or "agpr0_agpr1", which come without their sigil.
bool is_vector_name(std::string_view name);

// The registers of such a name. Empty for half a register, or a name that is no tuple.
std::vector<Register> parse_vector_name(std::string_view name);

// "vgpr4_vgpr5" or "vgpr4_hi16" for `parts` of a value at `place`; empty if no register is just those parts.
std::string vector_name(Register place, Parts parts);

// False if a value of this class may not lie at `place`, or if the class has rules that are not known here.
bool class_allows(std::string_view name, Register place);

}  // namespace regbudget::tool::mir
