// The functions in a file of assembly, or in what llvm-objdump printed.
#pragma once

#include <regbudget/gpu.hpp>
#include <string>
#include <unordered_set>

#include "formats/isa/statements.hpp"
#include "formats/isa/symbols.hpp"

namespace regbudget::tool::isa {

struct FunctionText {
  std::string name;
  // From its label to its last instruction, and the line on which that starts.
  std::string_view body;
  std::uint32_t line = 0;
  // A target ID, or empty.
  std::string target;
};

struct Document {
  std::vector<FunctionText> functions;
  Symbols symbols;
  // The paths that .file gives, by their numbers and by the last parts of their names.
  Timeline<std::uint32_t, std::string> files;
  Timeline<std::string_view, std::string> files_by_name;
  std::unordered_set<std::string_view> macros;
  Maybe<Rules> rules;

  // True for a mnemonic or a macro, and false for the other text that a file may hold.
  [[nodiscard]] bool is_instruction(const Statement& statement) const;
};

// The result points into `text`. `function_names` are those that a symbol table marks as functions, if there is one.
Document split_functions(std::string_view text, std::unordered_set<std::string_view> function_names = {});

}  // namespace regbudget::tool::isa
