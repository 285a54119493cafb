#include "formats/mir/instruction.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "support/bad_input.hpp"
#include "support/text.hpp"

namespace regbudget::tool::mir {
namespace {

constexpr std::array<bool, 256> name_characters = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view{"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-$"}) {
    table[static_cast<unsigned char>(c)] = true;
  }
  return table;
}();

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

bool names_no_register(std::string_view word) {
  return word == "ir" || word == "ir-block" || word == "stack" || word == "fixed-stack" || word == "const" ||
         word == "subreg" || word == "jump-table";
}

class Parser {
 public:
  Parser(BodyLine& line, std::vector<MachineOperand>& operands)
      : at_(start_of(line.text)), end_(end_of(line.text)), out_(&line), operands_(&operands) {}

  void parse() {
    skip_space();
    while (register_operand(true)) {
      if (accept('=')) break;
      if (!accept(',')) fail("expected '=' after the definitions");
    }
    const char* flags = at_;
    while (is_lower(peek())) {
      word();
      skip_space();
    }
    out_->flags = {flags, at_};
    if (peek() < 'A' || peek() > 'Z') fail("expected an opcode");
    out_->opcode = word();
    out_->family = family_of(out_->opcode);
    skip_space();
    while (!at_tail()) {
      const char* comma = at_;
      if (operands_seen_++ > 0 && !accept(',')) fail("expected ',' between operands");
      if (operands_seen_ > 1 && at_tail()) break;
      operand(comma);
    }
    tail();
  }

 private:
  using Sort = MachineOperand::Sort;

  [[nodiscard]] char peek(std::ptrdiff_t ahead = 0) const { return end_ - at_ > ahead ? at_[ahead] : '\0'; }
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }
  [[nodiscard]] bool at_tail() const {
    return at_ == end_ || *at_ == ';' || *at_ == '{' || (*at_ == ':' && peek(1) == ':');
  }

  [[noreturn]] void fail(std::string_view why) const {
    if (at_ == end_) refuse("{} at the end of the line", why);
    refuse("{} at '{}'", is_ascii(*at_) ? why : "a character that is not ASCII", rest().substr(0, 24));
  }

  void skip_past(std::string_view closer, std::string_view what) {
    const std::size_t size = rest().find(closer, 1);
    if (size == std::string_view::npos) fail(what);
    at_ += size + closer.size();
  }

  void skip_space() {
    if (peek() == ' ') ++at_;
    // llc writes one space at most.
    if (const char next = peek(); next == ' ' || next == '\t' || next == '/') skip_blanks_and_comments();
  }

  void skip_blanks_and_comments() {
    while (true) {
      while (peek() == ' ' || peek() == '\t') ++at_;
      if (peek() != '/' || peek(1) != '*') return;
      skip_past("*/", "unclosed comment");
    }
  }

  bool accept(char c) {
    if (peek() != c) return false;
    ++at_;
    skip_space();
    return true;
  }

  std::string_view word() {
    const char* stop = at_;
    while (stop != end_ && name_characters[static_cast<unsigned char>(*stop)]) ++stop;
    return {std::exchange(at_, stop), stop};
  }

  std::string_view required_word(std::string_view complaint) {
    const std::string_view found = word();
    if (found.empty()) fail(complaint);
    return found;
  }

  static bool read_flag(std::string_view word, MachineOperand& operand) {
    if (word == "implicit" || word == "implicit-def" || word == "def") {
      operand.implicit = operand.implicit || word != "def";
      operand.is_def = word != "implicit";
      return true;
    }
    const auto* const known = std::ranges::find(register_flags, word, &RegisterFlag::first);
    if (known != register_flags.end()) operand.*known->second = true;
    return known != register_flags.end() || word == "debug-use";
  }

  // Leaves the position alone, and returns false, if no register is here.
  bool register_operand(bool is_def) {
    const char* start = at_;
    if (peek() != '%' && peek() != '$' && !is_lower(peek())) return false;
    MachineOperand operand{.is_def = is_def, .leads = is_def};
    while (is_lower(peek())) {
      const char* flag = at_;
      if (!read_flag(word(), operand)) {
        at_ = flag;
        break;
      }
      skip_space();
    }
    const char sigil = peek();
    if (sigil != '%' && sigil != '$') {
      if (at_ != start) fail("expected a register after its flags");
      return false;
    }
    ++at_;
    operand.name = required_word("expected a register's name");
    if (sigil == '%' && peek() == '.' && is_lower(operand.name.front()) &&
        (operand.name == "bb" || names_no_register(operand.name))) {
      at_ = start;
      return false;
    }
    operand.sort = sigil == '%' ? Sort::virtual_register : Sort::physical_register;
    operand.whole = {start, at_};
    if (!ends_operand()) read_register_tail(operand);
    operands_->push_back(operand);
    return true;
  }

  [[nodiscard]] bool ends_operand() const { return at_ == end_ || *at_ == ','; }

  // Its subregister, its class, and its type or tie.
  void read_register_tail(MachineOperand& operand) {
    skip_space();
    if (accept('.')) operand.subregister = required_word("expected a subregister");
    skip_space();
    if (peek(1) != ':' && accept(':')) operand.register_class = required_word("expected a register class");
    skip_space();
    while (peek() == '(') {
      skip_past(")", "unclosed '('");
      operand.has_suffix = true;
      skip_space();
    }
    operand.whole = trim({start_of(operand.whole), at_});
  }

  // Up to the next comma outside brackets and quotes.
  std::string_view balanced_text() {
    const char* start = at_;
    std::size_t depth = 0;
    while (at_ != end_ && (depth > 0 || (*at_ != ',' && !at_tail()))) {
      const char c = *at_;
      if (c == '"') {
        skip_past("\"", "unclosed string");
      } else if (c == '/' && peek(1) == '*') {
        skip_space();
      } else {
        // A pasted no-break space, say, would otherwise hide the register after it.
        if (!is_ascii(c)) fail("unexpected character");
        if (depth == 0 && c == '%' && at_ != start && is_blank(at_[-1])) fail("expected ',' between operands");
        if (depth == 0 && (c == ')' || c == '=')) fail("unexpected character");
        if (c == '(') ++depth;
        if (c == ')') --depth;
        ++at_;
      }
    }
    if (depth > 0) fail("unclosed '('");
    return trim({start, at_});
  }

  // Leaves the position alone, and returns false, unless a plain number is here.
  bool immediate() {
    if (!is_digit(peek())) return false;
    const std::string_view text = word();
    if (!ends_operand()) {
      at_ = start_of(text);
      return false;
    }
    operands_->push_back({.whole = text, .name = text});
    return true;
  }

  void operand(const char* comma) {
    if (immediate() || register_operand(false)) return;
    std::string_view text = balanced_text();
    if (text.empty()) fail("expected an operand");
    if (consume(text, "debug-location ")) {
      out_->debug_location = text;
    } else if (starts_with_any(text, {"debug-instr-number ", "mmra "})) {
      operands_->push_back({.whole = {comma, end_of(text)}, .name = text, .sort = Sort::annotation});
    } else {
      const std::string_view whole = text;
      const Sort sort = consume(text, "%bb.") ? Sort::block : Sort::other;
      operands_->push_back({.whole = whole, .name = text, .sort = sort});
    }
  }

  void tail() {
    if (at_ == end_) return;
    std::string_view text = rest();
    // A semicolon may also sit in a quoted name, but only memory operands have those here.
    const std::size_t semicolon = text.find(';');
    if (semicolon != std::string_view::npos && std::count(text.begin(), text.begin() + semicolon, '"') % 2 == 0) {
      text = text.substr(0, semicolon);
    }
    text = trim(text);
    out_->opens_bundle = text.ends_with('{');
    if (out_->opens_bundle) text = trim(text.substr(0, text.size() - 1));
    if (text.empty()) return;
    if (!consume(text, "::") || !text.ends_with(')')) fail("expected memory operands in brackets");
    out_->memory = text;
  }

  const char* at_;
  const char* end_;
  BodyLine* out_;
  std::vector<MachineOperand>* operands_;
  std::size_t operands_seen_ = 0;
};

}  // namespace

void parse_instruction(BodyLine& line, std::vector<MachineOperand>& operands) {
  line.first_operand = size_of(operands);
  Parser{line, operands}.parse();
  line.operand_count = size_of(operands) - line.first_operand;
}

}  // namespace regbudget::tool::mir
