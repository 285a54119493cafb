// The functions in a file of assembly, or in what llvm-objdump printed.
#pragma once

#include <memory>
#include <regbudget/hardware/gpu.hpp>
#include <string>
#include <unordered_map>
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

// Whether only an assembler can tell what the code is. Where it is just helpful, the text can be read with doubts.
enum class Need : std::uint8_t { none, helpful, required };

struct Document {
  std::vector<FunctionText> functions;
  Symbols symbols;
  // The paths that .file gives, by their numbers and by the last parts of their names.
  Timeline<std::uint32_t, std::string> files;
  Timeline<std::string, std::string> files_by_name;
  // The MD5 of a path. A binary has only a list of those of all its files.
  std::unordered_map<std::string, std::string_view> checksums;
  std::string_view all_checksums;
  // The bytes that a compiler gives for the frames of a function and its direct callees.
  std::unordered_map<std::string, std::uint32_t> stack_sizes;
  Maybe<Rules> rules;
  Need need = Need::none;
  // It has an instruction or a directive of AMD's.
  bool is_for_gpu = false;
  bool has_descriptors = false;
  // A compiler wrote it, with its comments.
  bool is_compiled = false;
  // If the assembler has read it: the text that it points into, and for each line of that the user's.
  std::shared_ptr<const std::string> storage;
  std::vector<std::uint32_t> own_lines;

  [[nodiscard]] std::uint32_t own_line(std::uint32_t line) const {
    return line == 0 || line > own_lines.size() ? line : own_lines[line - 1];
  }
};

// True for a mnemonic, and false for the other text that a file may hold.
bool is_instruction(const Statement& statement);

// The result points into `text`. `function_names` are those that a symbol table marks as functions, if there is one.
Document split_functions(std::string_view text, std::unordered_set<std::string_view> function_names = {});

}  // namespace regbudget::tool::isa
