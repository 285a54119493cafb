// A function starts at a label that the file declares as one. Where it declares none, that is any label that control
// cannot reach from above or by a branch.
#include "formats/isa/document.hpp"

#include <filesystem>

#include "formats/isa/directives.hpp"
#include "formats/isa/operation.hpp"
#include "formats/opcodes.hpp"
#include "formats/producer.hpp"
#include "model/kernel.hpp"
#include "support/bad_input.hpp"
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

// The same for a path, in which quotes and backslashes are escaped, and bytes outside ASCII are in octal.
std::string take_path(std::string_view& text) {
  std::string path;
  take_until(text, '"');
  while (!text.empty() && !consume(text, "\"")) {
    const bool is_escaped = text.size() > 1 && consume(text, "\\");
    std::string_view digits = text.substr(0, 3);
    const std::size_t most = digits.size();
    const Maybe<std::uint8_t> byte = is_escaped ? take_number<std::uint8_t>(digits, 8) : Maybe<std::uint8_t>{};
    path += byte ? static_cast<char>(*byte) : text.front();
    text.remove_prefix(byte ? most - digits.size() : 1);
  }
  return path;
}

// The operands of .section.
bool holds_code(std::string_view section) {
  const std::string_view flags = before_any(trim(after(section, ",")), ",");
  return starts_with_any(section, {".text", "\".text"}) || contains(section, "#execinstr") ||
         (flags.starts_with('"') && contains(flags, "x"));
}

std::string_view symbol_in(std::string_view text) {
  return text.starts_with('"') ? take_quoted(text) : leading_name(text);
}

class Splitter {
 public:
  explicit Splitter(std::unordered_set<std::string_view> declared) : declared_(std::move(declared)) {}

  void add(const Statement& statement) {
    const bool is_code = is_instruction(statement);
    const bool is_directive = statement.word.starts_with('.');
    // A line of a log, such as "clang: warning: ...", only looks like a label.
    if (!statement.label.empty() && (statement.code.empty() || is_code || is_directive)) add_label(statement);
    if (is_code) {
      add_instruction(statement);
    } else if (is_directive && statement.address()) {
      // The disassembler could not decode it.
      extend(statement);
    } else if (is_directive) {
      add_directive(statement);
    } else if (statement.comment.starts_with("ScratchSize: ") && !pieces_.empty()) {
      document_.stack_sizes[pieces_.back().text.name] = leading_number(after(statement.comment, " ")).value_or(0);
    } else if (const std::string_view rest = statement.rest(); rest.starts_with('=')) {
      document_.symbols.set(statement.word, statement.line,
                            evaluate(rest.substr(1), document_.symbols, statement.line));
    }
  }

  Document finish() {
    if (sets_msb_ && !has_msb_comments_) raise_need(Need::required);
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
    } else if (in_code_ || pieces_.empty()) {
      // A paste may begin at the label of its loop.
      extend(statement);
    }
  }

  void raise_need(Need need) { document_.need = std::max(document_.need, need); }

  // A compiler gives plain numbers, and says in comments what s_set_vgpr_msb makes of them.
  void check_registers(const Statement& statement) {
    if (equal_folded(statement.word, "s_set_vgpr_msb") && (parse_integer(statement.rest()).value_or(1) & 0xFF) != 0)
      sets_msb_ = true;
    has_msb_comments_ = has_msb_comments_ || contains(statement.code, " /*v");
    if (document_.need != Need::none || !contains(statement.code, "[")) return;
    try {
      parse_operation(statement.code, document_.symbols, statement.line, operation_);
    } catch (const BadInput&) {
      // It is refused with its line if its function is read.
      return;
    }
    if (operation_.is_unresolved) raise_need(Need::helpful);
  }

  void add_instruction(const Statement& statement) {
    extend(statement);
    pieces_.back().has_code = in_code_ = document_.is_for_gpu = true;
    if (!document_.is_compiled && !statement.address()) check_registers(statement);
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
    if (word == ".loc") return;
    if (const Directive kind = directive_of(statement); kind != Directive::inert) {
      if (kind != Directive::data || in_code_section_) raise_need(Need::required);
      return;
    }
    document_.is_compiled = document_.is_compiled || statement.comment.starts_with("-- Begin function");
    document_.is_for_gpu = document_.is_for_gpu || word.starts_with(".amd");
    document_.has_descriptors = document_.has_descriptors || word == ".amdhsa_kernel";
    if (word == ".section" || word == ".size") {
      in_code_ = false;
      if (word == ".section") in_code_section_ = holds_code(rest);
    } else if (is_one_of(word, {".text", ".data", ".rodata", ".bss"})) {
      in_code_section_ = word == ".text";
    } else if (word == ".set" || word == ".equ") {
      document_.symbols.set(leading_name(rest), statement.line,
                            evaluate(after(rest, ","), document_.symbols, statement.line));
    } else if (word == ".amdhsa_kernel" || (word == ".type" && contains_any(rest, {"@function", "STT_FUNC"}))) {
      declared_.insert(symbol_in(rest));
    } else if (word == ".amdgcn_target") {
      target_ = stated_target(statement);
    } else if (word == ".amdgpu_metadata") {
      const std::string target = stated_target(statement);
      for (auto piece = pieces_.rbegin(); !target.empty() && piece != pieces_.rend() && piece->text.target.empty();
           ++piece)
        piece->text.target = target;
    } else if (word == ".ident") {
      note_producer(rest, document_.rules);
    } else if (word == ".file") {
      add_file(rest, statement.line);
    }
  }

  // .file NUMBER ["FOLDER"] "NAME" [md5 0xDIGITS]. File 0 gives the folder in which the compiler ran.
  void add_file(std::string_view rest, std::uint32_t line) {
    const Maybe<std::uint32_t> number = take_number(rest);
    if (!number) return;
    const std::string first = take_path(rest);
    const std::string second = trim(rest).starts_with('"') ? take_path(rest) : "";
    if (*number == 0) home_ = second.empty() ? "" : first;
    std::filesystem::path path = *number == 0 ? std::filesystem::path{first} : home_ / first;
    if (!second.empty()) path /= second;
    document_.files.set(*number, line, path.string());
    document_.files_by_name.set(std::string{file_name(second.empty() ? first : second)}, line, path.string());
    if (rest = trim(rest); consume(rest, "md5 0x")) document_.checksums[path.string()] = leading_name(rest);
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
  bool in_code_section_ = true;
  bool sets_msb_ = false;
  bool has_msb_comments_ = false;
  Operation operation_;
};

}  // namespace

bool is_instruction(const Statement& statement) {
  return !statement.word.empty() && statement.word.front() != '.' && is_mnemonic(statement.word) &&
         !statement.rest().starts_with('=');
}

Document split_functions(std::string_view text, std::unordered_set<std::string_view> function_names) {
  Splitter splitter{std::move(function_names)};
  StatementReader reader{text, 1};
  for (Statement statement; reader.next(statement);) splitter.add(statement);
  return splitter.finish();
}

}  // namespace regbudget::tool::isa
