// The lines of assembly or of a disassembly, each cut into its label, code and comment.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/text.hpp"

namespace regbudget::tool::isa {

inline constexpr LetterSet name_letters{"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$"};

inline bool is_name_letter(char c) { return name_letters.contains(c); }

// The name or number at the start of `text`.
inline std::string_view leading_name(std::string_view text) {
  return {text.begin(), std::find_if_not(text.begin(), text.end(), [](char c) { return is_name_letter(c); })};
}

struct Statement {
  std::uint32_t line = 0;
  std::string_view whole;
  std::string_view label;
  // The label has llvm-objdump's form, "0000000000001000 <name>:".
  bool is_dumped = false;
  // An instruction, a directive or an assignment, and its first word.
  std::string_view code;
  std::string_view word;
  // Without its ';' or '//'.
  std::string_view comment;
  // The code of a line in the body of a macro, which has none of the above.
  std::string_view macro_code;
  // All the text after this line.
  std::string_view following;

  // What follows the first word.
  [[nodiscard]] std::string_view rest() const { return trim(code.substr(word.size())); }

  // What may fill the gap after a function. A linker fills it with zeros, which decode as some instruction.
  [[nodiscard]] bool is_padding() const {
    return equal_folded(word, "s_nop") || equal_folded(word, "s_code_end") || comment.ends_with(": 00000000");
  }

  // The words of its encoding, which llvm-objdump gives after the address.
  [[nodiscard]] std::string_view encoding() const { return trim(before_any(after(comment, ":"), "<;")); }

  // llvm-objdump gives it in the comment of each instruction.
  [[nodiscard]] Maybe<std::uint64_t> address() const {
    std::string_view text = comment;
    const Maybe<std::uint64_t> number = take_number<std::uint64_t>(text, 16);
    return !code.empty() && text.starts_with(':') && comment.size() - text.size() >= 8 ? number
                                                                                       : Maybe<std::uint64_t>{};
  }
};

class StatementReader {
 public:
  StatementReader(std::string_view text, std::uint32_t first_line)
      : rest_(text), line_(first_line), line_end_(contains(text, "\n") ? '\n' : '\r') {}

  // Passes over metadata and the bodies of macros. False at the end of the text.
  bool next(Statement& out);

 private:
  std::string_view without_block_comments(std::string_view line);
  void cut_at_comment(std::string_view text, Statement& out);
  void open_comment();

  std::string_view rest_;
  std::uint32_t line_;
  char line_end_;
  // What ends the comment or block that is being passed over, or empty.
  std::string_view closer_;
  std::uint32_t open_macros_ = 0;
  bool has_comment_ends_ = true;
};

}  // namespace regbudget::tool::isa
