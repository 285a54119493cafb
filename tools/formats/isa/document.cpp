// A function starts at a label that the file declares as one. Where it declares none, that is any label that control
// cannot reach from above or by a branch.
#include "formats/isa/document.hpp"

#include <filesystem>

#include "formats/isa/families.hpp"
#include "formats/producer.hpp"
#include "model/kernel.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool::isa {
namespace {

// From one label that may start a function to the next.
struct Piece {
  FunctionText text;
  bool follows_end = true;
  bool has_code = false;
};

bool is_local(const Statement& statement) {
  std::string_view label = statement.label;
  if (statement.is_dumped) consume(label, "L");
  return label.starts_with(".L") || std::ranges::all_of(label, is_digit);
}

// Removes and returns the next string in quotes.
std::string_view take_quoted(std::string_view& text) {
  take_until(text, '"');
  return take_until(text, '"');
}

std::string_view symbol_in(std::string_view text) {
  return text.starts_with('"') ? take_quoted(text) : leading_name(text);
}

class Splitter {
 public:
  explicit Splitter(std::unordered_set<std::string_view> declared) : declared_(std::move(declared)) {}

  void add(const Statement& statement) {
    const bool is_instruction = document_.is_instruction(statement);
    const bool is_directive = statement.word.starts_with('.');
    // A line of a log, such as "clang: warning: ...", only looks like a label.
    if (!statement.label.empty() && (statement.code.empty() || is_instruction || is_directive)) add_label(statement);
    if (is_instruction) {
      add_instruction(statement);
    } else if (is_directive) {
      add_directive(statement);
    } else if (const std::string_view rest = statement.rest(); rest.starts_with('=')) {
      document_.symbols.set(statement.word, statement.line,
                            evaluate(rest.substr(1), document_.symbols, statement.line));
    }
  }

  Document finish() {
    const bool declares = std::ranges::any_of(pieces_, [&](const Piece& piece) { return is_declared(piece); });
    std::vector<Piece> joined;
    for (Piece& piece : pieces_) {
      const bool starts = declares ? is_declared(piece) : piece.follows_end && !branched_to_.contains(piece.text.name);
      if (starts || joined.empty()) {
        joined.push_back(std::move(piece));
      } else if (piece.has_code || branched_to_.contains(piece.text.name)) {
        joined.back().text.body = through(joined.back().text.body, piece.text.body);
        joined.back().has_code = joined.back().has_code || piece.has_code;
      }
    }
    for (Piece& piece : joined) {
      if (piece.has_code) document_.functions.push_back(std::move(piece.text));
    }
    if (document_.functions.size() > limit::functions) refuse("more than {} functions", limit::functions);
    return std::move(document_);
  }

 private:
  [[nodiscard]] bool is_declared(const Piece& piece) const { return declared_.contains(piece.text.name); }

  void start_piece(std::string_view name, const Statement& statement) {
    if (pieces_.size() >= limit::blocks) refuse("more than {} labels", limit::blocks);
    pieces_.push_back({{std::string{name}, statement.whole, statement.line, target_}, has_ended_});
  }

  void extend(const Statement& statement) {
    if (pieces_.empty()) start_piece("(no name)", statement);
    pieces_.back().text.body = through(pieces_.back().text.body, statement.whole);
  }

  void add_label(const Statement& statement) {
    if (!is_local(statement)) {
      start_piece(statement.label, statement);
    } else if (in_code_) {
      extend(statement);
    }
  }

  void add_instruction(const Statement& statement) {
    extend(statement);
    pieces_.back().has_code = in_code_ = true;
    if (statement.is_padding()) return;
    if (lower_case(statement.word.front()) != 's') {
      has_ended_ = false;
      return;
    }
    const std::string mnemonic = lowered(statement.word);
    if (contains(mnemonic, "branch")) branched_to_.insert(leading_name(statement.rest()));
    // A long branch adds the distance of a label.
    if (mnemonic.starts_with("s_add") && !contains(statement.code, "@")) {
      for (std::string_view rest = after(statement.rest(), ","); !rest.empty();)
        branched_to_.insert(leading_name(trim(take_until(rest, ','))));
    }
    has_ended_ = starts_with_any(mnemonic, {"s_endpgm", "s_setpc", "s_set_pc", "s_branch"});
  }

  void add_directive(const Statement& statement) {
    const std::string_view word = statement.word;
    std::string_view rest = statement.rest();
    if (word == ".section" || word == ".size") {
      in_code_ = false;
    } else if (word == ".set" || word == ".equ") {
      document_.symbols.set(leading_name(rest), statement.line,
                            evaluate(after(rest, ","), document_.symbols, statement.line));
    } else if (word == ".amdhsa_kernel" || (word == ".type" && contains_any(rest, {"@function", "STT_FUNC"}))) {
      declared_.insert(symbol_in(rest));
    } else if (word == ".amdgcn_target") {
      target_ = target_id(take_quoted(rest).substr(0, limit::target_id));
    } else if (word == ".macro") {
      document_.macros.insert(leading_name(rest));
    } else if (word == ".ident") {
      document_.rules = producer_rules(rest);
    } else if (word == ".file") {
      add_file(rest, statement.line);
    }
  }

  // .file NUMBER ["FOLDER"] "NAME". File 0 gives the folder in which the compiler ran.
  void add_file(std::string_view rest, std::uint32_t line) {
    const Maybe<std::uint32_t> number = take_number(rest);
    if (!number) return;
    const std::string_view first = take_quoted(rest);
    const std::string_view second = trim(rest).starts_with('"') ? take_quoted(rest) : "";
    if (*number == 0) home_ = second.empty() ? "" : first;
    std::filesystem::path path = *number == 0 ? first : home_ / first;
    if (!second.empty()) path /= second;
    document_.files.set(*number, line, path.string());
    document_.files_by_name.set(file_name(second.empty() ? first : second), line, path.string());
  }

  Document document_;
  std::vector<Piece> pieces_;
  std::unordered_set<std::string_view> declared_;
  std::unordered_set<std::string_view> branched_to_;
  std::string target_;
  std::filesystem::path home_;
  // Control does not go on after the last instruction, padding aside.
  bool has_ended_ = true;
  bool in_code_ = false;
};

}  // namespace

bool Document::is_instruction(const Statement& statement) const {
  if (statement.word.empty() || statement.word.front() == '.') return false;
  return (is_mnemonic(statement.word) && !statement.rest().starts_with('=')) || macros.contains(statement.word);
}

Document split_functions(std::string_view text, std::unordered_set<std::string_view> function_names) {
  Splitter splitter{std::move(function_names)};
  StatementReader reader{text, 1};
  for (Statement statement; reader.next(statement);) splitter.add(statement);
  return splitter.finish();
}

}  // namespace regbudget::tool::isa
