// Where LLVM's programs are.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace regbudget::tool::isa {

// Those to try in turn: the plain name on the PATH, its versions from the newest down, and ROCm's.
std::vector<std::string> find_llvm_programs(std::string_view name);

// The program `other` of the same LLVM as `program`, which is an `own`. Empty if its path does not say so.
std::string program_beside(const std::string& program, std::string_view own, std::string_view other);

}  // namespace regbudget::tool::isa
