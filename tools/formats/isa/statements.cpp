#include "formats/isa/statements.hpp"

#include <utility>

#include "formats/opcodes.hpp"
#include "support/bad_input.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool::isa {
namespace {

// False if `text`, which starts with `name`, has no label.
bool take_label(std::string_view& text, std::string_view name, Statement& out) {
  const std::string_view rest = text.substr(name.size());
  if (const std::string_view dumped = text.ends_with(">:") ? trim(rest) : ""; dumped.starts_with('<')) {
    out.label = dumped.substr(1, dumped.size() - 3);
    out.is_dumped = true;
    text = {};
  } else if (const std::size_t end = text.starts_with('"') ? text.find("\":") : 0; end != 0 && end < text.size()) {
    out.label = text.substr(1, end - 1);
    text = trim(text.substr(end + 2));
  } else if (!name.empty() && rest.starts_with(':')) {
    out.label = name;
    text = trim(rest.substr(1));
  } else {
    return false;
  }
  return true;
}

// The first letter from `start` on that may begin or end a comment or a string, or else the end.
std::size_t next_mark(std::string_view text, std::size_t start) {
  static constexpr LetterSet marks{";/\"\\"};
  while (start < text.size() && !marks.contains(text[start])) ++start;
  return start;
}

}  // namespace

// An assembler refuses a comment without an end, so that is the text of a log around the code.
void StatementReader::open_comment() {
  has_comment_ends_ = has_comment_ends_ && contains(rest_, "*/");
  closer_ = has_comment_ends_ ? "*/" : "";
}

std::string_view StatementReader::without_block_comments(std::string_view line) {
  do {
    if (!closer_.empty()) {
      if (!contains(line, closer_)) return {};
      line = trim(after(line, std::exchange(closer_, {})));
    }
    if (consume(line, "/*")) closer_ = "*/";
    if (!closer_.empty() && !contains(line, closer_)) open_comment();
  } while (!closer_.empty());
  return line;
}

// `text` starts with `out.word`.
void StatementReader::cut_at_comment(std::string_view text, Statement& out) {
  bool quoted = false;
  std::size_t end = next_mark(text, out.word.size());
  for (; end < text.size(); end = next_mark(text, end + 1)) {
    quoted = quoted != (text[end] == '"');
    if (quoted && text[end] == '\\') ++end;
    if (quoted || (text[end] != ';' && text[end] != '/')) continue;
    std::string_view tail = text.substr(end);
    if (consume(tail, ";") || consume(tail, "//")) {
      out.comment = trim(tail);
      break;
    }
    if (!consume(tail, "/*")) continue;
    const std::size_t length = tail.find("*/");
    // A pattern in a log, such as "rm build/*.o", opens none.
    const bool is_pattern =
        !is_blank(text[end - (end == 0 ? 0 : 1)]) && !text.starts_with('.') && !is_mnemonic(out.word);
    if (length == std::string_view::npos && !is_pattern) open_comment();
    // After a VGPR, LLVM's comment is part of the operand.
    if (length == std::string_view::npos || (length + 2 == tail.size() && !tail.starts_with('v'))) break;
    end += length + 3;
  }
  out.code = trim(text.substr(0, end));
}

bool StatementReader::next(Statement& out) {
  if (rest_.empty()) return false;
  out.line = line_++;
  out.whole = take_until(rest_, line_end_);
  out.following = rest_;
  out.label = out.code = out.word = out.comment = out.macro_code = {};
  out.is_dumped = false;
  if (out.whole.size() > limit::listing_line)
    throw LineError{out.line, fmt::format("the line is longer than {} MiB", limit::listing_line / limit::mib)};
  std::string_view text = without_block_comments(trim(out.whole));
  if (text.empty() || text.front() == '#') return true;
  out.word = leading_name(text);
  if (take_label(text, out.word, out)) out.word = leading_name(text);
  cut_at_comment(text, out);
  if (open_macros_ == 0 && !out.word.starts_with('.')) return true;
  if (out.word == ".amdgpu_metadata") closer_ = ".end_amdgpu_metadata";
  if (out.word == ".amdgpu_pal_metadata") closer_ = ".end_amdgpu_pal_metadata";
  const bool is_in_macro = open_macros_ > 0;
  if (equal_folded(out.word, ".macro")) ++open_macros_;
  if (is_in_macro && (out.word == ".endm" || out.word == ".endmacro")) --open_macros_;
  if (!is_in_macro) return true;
  out.macro_code = out.code;
  out.label = out.code = out.word = out.comment = {};
  return true;
}

}  // namespace regbudget::tool::isa
