#include "formats/isa/statements.hpp"

#include <utility>

#include "formats/opcodes.hpp"
#include "support/bad_input.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool::isa {
namespace {

void take_label(std::string_view& text, Statement& out) {
  const std::string_view name = leading_name(text);
  const std::string_view dumped = trim(text.substr(name.size()));
  if (text.ends_with(">:") && dumped.starts_with('<')) {
    out.label = dumped.substr(1, dumped.size() - 3);
    out.is_dumped = true;
    text = {};
  } else if (const std::size_t end = text.starts_with('"') ? text.find("\":") : 0; end != 0 && end < text.size()) {
    out.label = text.substr(1, end - 1);
    text = trim(text.substr(end + 2));
  } else if (!name.empty() && text.substr(name.size()).starts_with(':')) {
    out.label = name;
    text = trim(text.substr(name.size() + 1));
  }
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

bool StatementReader::next(Statement& out) {
  if (rest_.empty()) return false;
  out = {};
  out.line = line_++;
  out.whole = take_until(rest_, line_end_);
  out.following = rest_;
  if (out.whole.size() > limit::listing_line)
    throw LineError{out.line, fmt::format("the line is longer than {} MiB", limit::listing_line / limit::mib)};
  std::string_view text = without_block_comments(trim(out.whole));
  if (text.empty() || text.front() == '#') return true;
  take_label(text, out);
  std::size_t end = 0;
  for (bool quoted = false; end < text.size(); ++end) {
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
        !is_blank(text[end - (end == 0 ? 0 : 1)]) && !text.starts_with('.') && !is_mnemonic(leading_name(text));
    if (length == std::string_view::npos && !is_pattern) open_comment();
    // After a VGPR, LLVM's comment is part of the operand.
    if (length == std::string_view::npos || (length + 2 == tail.size() && !tail.starts_with('v'))) break;
    end += length + 3;
  }
  out.code = trim(text.substr(0, end));
  out.word = leading_name(out.code);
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
