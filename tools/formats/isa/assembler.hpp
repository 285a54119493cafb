// Running llvm-mc on the user's text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/kernel.hpp"

namespace regbudget::tool::isa {

// What the user has for llvm-mc.
struct AssemblerFlags {
  // Those of -I.
  std::vector<std::string> folders{};
  // Those of --defsym, each NAME=VALUE.
  std::vector<std::string> symbols{};
};

struct AssemblerOptions {
  // The GPU of a text that names none, as the user gave it.
  std::string target{};
  bool is_wave64 = false;
  // The disassembler that the user named. The assembler beside it comes first.
  std::string objdump{};
  AssemblerFlags flags{};
  // Null for a text that came through a pipe.
  std::shared_ptr<const TextPlace> place{};
};

// A text that was made from the user's.
struct DerivedText {
  std::string text;
  // For each of its lines, the user's.
  std::vector<std::uint32_t> own_lines;
  // It names a file that was not found.
  bool lacks_include = false;

  DerivedText() = default;
  explicit DerivedText(std::string_view own);

  void add(std::string_view line, std::uint32_t own_line) {
    text.append(line) += '\n';
    own_lines.push_back(own_line);
  }
};

struct Assembled {
  std::string output;
  std::string assembler;
  // The ID that the text gives, or empty.
  std::string target;
  bool is_wave64 = false;
};

enum class Output : std::uint8_t { object, text };

// With the first llvm-mc that can. Refuses with a remedy if there is none, or none takes the text.
Assembled assemble(const DerivedText& own, Output output, const AssemblerOptions& options);

// `text` as the assembler prints it, with every macro, condition and expression carried out.
std::string expand(std::string_view text, const AssemblerOptions& options);

}  // namespace regbudget::tool::isa
