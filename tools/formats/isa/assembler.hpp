// Running llvm-mc on the user's text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace regbudget::tool::isa {

struct AssemblerOptions {
  // The GPU of a text that names none, as the user gave it.
  std::string target{};
  bool is_wave64 = false;
  // The disassembler that the user named. The assembler beside it comes first.
  std::string objdump{};
  // Where included files are, besides the working folder.
  std::string folder{};
};

// A text that was made from the user's.
struct DerivedText {
  std::string text;
  // For each of its lines, the user's.
  std::vector<std::uint32_t> own_lines;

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
Assembled assemble(const DerivedText& source, Output output, const AssemblerOptions& options);

// `text` as the assembler prints it, with every macro, condition and expression carried out.
std::string expand(std::string_view text, const AssemblerOptions& options);

}  // namespace regbudget::tool::isa
