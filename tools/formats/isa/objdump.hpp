// Finished code from a code object, through LLVM's own disassembler.
#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace regbudget::tool::isa {

// The programs to try in turn: `chosen` alone if it is not empty, and otherwise those on the PATH and ROCm's.
std::vector<std::string> find_disassemblers(const std::string& chosen);

struct Disassembly {
  std::string text;
  // All functions of the object. They point into it.
  std::unordered_set<std::string_view> function_names;
  // The MD5s of its source files, if it has them all.
  std::string checksums;
};

// The functions of a code object that are not kernels. They point into it.
std::unordered_set<std::string_view> called_functions(std::string_view object);

// The code of the functions `names`, with source lines if the object has them.
Disassembly disassemble(std::string_view object, const std::unordered_set<std::string_view>& names,
                        const std::vector<std::string>& disassemblers, bool is_wave64);

// All code of the object, without source lines. The labels among `names` start functions.
std::string disassemble_whole(std::string_view object, const std::unordered_set<std::string_view>& names,
                              const std::vector<std::string>& disassemblers, bool is_wave64);

}  // namespace regbudget::tool::isa
