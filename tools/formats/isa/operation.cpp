#include "formats/isa/operation.hpp"

#include <span>
#include <utility>

#include "formats/isa/statements.hpp"
#include "support/bad_input.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool::isa {
namespace {

struct Bank {
  std::string_view prefix;
  Register first;
  Register end;
};

constexpr std::array<Bank, 4> banks{{{"v", first_vgpr, first_agpr},
                                     {"s", 0, first_vgpr},
                                     {"acc", first_agpr, register_count},
                                     {"a", first_agpr, register_count}}};

// What the words after the operands change.
struct Modifiers {
  bool returns = false;
  bool into_lds = false;
  bool preserves = false;
  bool is_dpp = false;
  bool bounds_are_zero = false;
  bool masks_lanes = false;
  std::uint8_t written_halves = 0;

  void add(std::string_view word, std::string_view value) {
    const auto is = [&](std::string_view name) { return equal_folded(word, name); };
    // The lowest bit of the hint asks for the old value. LLVM has no name for two of its values.
    returns =
        returns || is("glc") || is("sc0") || (is("th") && contains_any(lowered(value), {"_return", "0x5", "0x7"}));
    into_lds = into_lds || is("lds");
    preserves = preserves || (is("dst_unused") && equal_folded(value, "UNUSED_PRESERVE"));
    if (is("dst_sel") && consume_folded(value, "WORD_")) written_halves = value == "0" ? 1 : 2;
    if (is("row_mask") || is("bank_mask")) masks_lanes = masks_lanes || parse_integer(value) != 0xFU;
    is_dpp = is_dpp || is("quad_perm") || consume_folded(word, "row_") || consume_folded(word, "wave_");
    bounds_are_zero = bounds_are_zero || is("bound_ctrl");
  }
};

class OperandScanner {
 public:
  OperandScanner(std::string_view text, const Symbols& symbols, std::uint32_t line, Operation& out)
      : rest_(text), symbols_(&symbols), line_(line), out_(&out) {}

  // Adds each register as a read, up to the end of the text or the "::" that joins two instructions.
  std::string_view scan() {
    while (!rest_.empty()) {
      const char letter = rest_.front();
      if (is_name_letter(letter)) {
        read_word();
        continue;
      }
      if (consume(rest_, "::")) return trim(rest_);
      if (letter == '[' || letter == '(') ++depth_;
      if ((letter == ']' || letter == ')') && depth_ > 0) --depth_;
      if (letter == ',' && depth_ == 0) next_operand();
      if (is_empty_ && rest_.starts_with("-1") && leading_name(rest_.substr(1)) == "1") name_operand("-1");
      rest_ = rest_.starts_with("/*") ? after(rest_, "*/") : rest_.substr(1);
    }
    return {};
  }

  Modifiers modifiers;
  // The number of the last operand so far.
  std::uint8_t operand = 0;

 private:
  void next_operand() {
    if (operand < UINT8_MAX) ++operand;
    is_empty_ = true;
  }

  void name_operand(std::string_view word) {
    if (std::exchange(is_empty_, false) && operand < out_->operands.size()) out_->operands[operand] = word;
  }

  void read_word() {
    const std::string_view word = leading_name(rest_);
    rest_.remove_prefix(word.size());
    // After an operand, a16 is a modifier of images.
    if ((is_empty_ || word != "a16") && read_registers(word)) return;
    if (!is_empty_ || (rest_.starts_with(':') && !rest_.starts_with("::")))
      modifiers.add(word, rest_.starts_with(':') ? leading_name(rest_.substr(1)) : "");
    name_operand(word);
  }

  bool read_registers(const std::string_view word) {
    for (const Bank& bank : banks) {
      std::string_view index = word;
      if (!consume_folded(index, bank.prefix)) continue;
      if (index.empty() && consume(rest_, "[")) {
        std::string_view last = take_until(rest_, ']');
        const std::string_view first = take_until(last, ':');
        index = rest_.starts_with('.') ? leading_name(rest_) : "";
        add(word, bank, index_in(first), index_in(last.empty() ? first : last), index);
        return true;
      }
      const Maybe<std::int32_t> number = take_number<std::int32_t>(index);
      if (!number || (!index.empty() && !equal_folded(index, ".l") && !equal_folded(index, ".h"))) return false;
      add(word, bank, number, number, index);
      return true;
    }
    return false;
  }

  [[nodiscard]] Maybe<std::int32_t> index_in(std::string_view expression) const {
    const Maybe<std::uint32_t> literal = parse_integer(expression);
    return literal ? static_cast<std::int32_t>(*literal) : evaluate(expression, *symbols_, line_);
  }

  // What s_set_vgpr_msb adds to the VGPR that was just read. LLVM prints "v1 /*v257*/" or "v[0:1] /*v[256:257]*/".
  [[nodiscard]] std::int32_t upper_bits(std::int32_t number) const {
    std::string_view comment = rest_;
    if (!consume(comment, " /*v")) return 0;
    consume(comment, "[");
    const std::int32_t whole = take_number<std::int16_t>(comment).value_or(0);
    return whole >= 256 && whole % 256 == number ? whole - number : 0;
  }

  void add(std::string_view word, const Bank& bank, Maybe<std::int32_t> first, Maybe<std::int32_t> last,
           std::string_view half) {
    // The assembler does not insist on commas.
    if (!is_empty_ && depth_ == 0) next_operand();
    name_operand(word);
    out_->is_unresolved = out_->is_unresolved || !first || !last;
    if (!first || !last) return;
    const std::int32_t start = bank.first + (bank.first == first_vgpr ? upper_bits(*first) : 0);
    if (*first < 0 || *last < *first || *last >= bank.end - start || *last - *first >= 32)
      refuse("no GPU has the registers {}[{}:{}]", bank.prefix, *first, *last);
    if (out_->touches.size() > limit::instruction_registers)
      refuse("the instruction names more than {} registers", limit::instruction_registers);
    std::uint8_t halves = both_halves;
    if (!half.empty()) halves = equal_folded(half, ".l") ? 1 : 2;
    for (std::int32_t number = *first; number <= *last; ++number)
      out_->touches.push_back({static_cast<Register>(start + number), halves, 0, operand});
  }

  std::string_view rest_;
  const Symbols* symbols_;
  std::uint32_t line_;
  Operation* out_;
  std::uint32_t depth_ = 0;
  bool is_empty_ = true;
};

// The shape of this one instruction, where its family leaves a choice.
Shape settled(Shape shape, const Modifiers& modifiers, std::uint32_t operands, std::string_view mnemonic) {
  using enum Shape;
  if (modifiers.into_lds) return no_result;
  if (shape == compare) return operands >= 3 ? result : no_result;
  if (shape == atomic) return modifiers.returns ? result : no_result;
  if (shape == atomic_in_place) return modifiers.returns ? accumulator : no_result;
  if (shape == carry) shape = operands >= 4 ? two_results : result;
  // From gfx11 on, its operands are registers alone, and the sum is a new one.
  if (mnemonic.starts_with("v_interp_p2_f32") && operands >= 4) shape = result;
  if (shape != result && shape != two_results) return shape;
  const bool skips_lanes = modifiers.is_dpp && (modifiers.masks_lanes || !modifiers.bounds_are_zero);
  if (!skips_lanes && !modifiers.preserves) return shape;
  if (shape == two_results) return carry;
  if (skips_lanes || modifiers.written_halves == 0) return accumulator;
  return modifiers.written_halves == 1 ? low_half : high_half;
}

// Here `carry` stands for two results of which the first is read too.
void assign_roles(Shape shape, std::span<Touch> touches) {
  using enum Shape;
  const bool has_second = shape == two_results || shape == swap || shape == stack || shape == carry;
  for (Touch& touch : touches) {
    if (shape == no_result || touch.operand > (has_second ? 1 : 0)) return;
    touch.writes = touch.reads;
    if (shape == low_half || shape == high_half) touch.writes = shape == low_half ? 1 : 2;
    const bool is_read =
        shape == swap || (touch.operand == 0 ? shape == accumulator || shape == carry : shape == stack);
    if (!is_read) touch.reads = 0;
  }
}

}  // namespace

const std::string& register_name(Register number) {
  // Every value of a function asks for one.
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all(register_count);
    for (const Bank& bank : banks) {
      for (Register i = bank.first; i < bank.end; ++i) all[i] = bank.prefix.front() + std::to_string(i - bank.first);
    }
    return all;
  }();
  return names[number];
}

std::vector<Register> llvm_registers(std::string_view text) {
  std::vector<Register> numbers;
  for (text = leading_name(after(text, "$")); !text.empty() && numbers.size() < 32;) {
    std::string_view name = take_until(text, '_');
    const auto* const bank = std::ranges::find(banks, name.substr(0, 1), &Bank::prefix);
    if (bank == banks.end() || !name.substr(1).starts_with("gpr")) continue;
    const std::uint32_t index = leading_number(name.substr(4)).value_or(register_count);
    if (index < std::uint32_t{bank->end} - bank->first) numbers.push_back(static_cast<Register>(bank->first + index));
  }
  return numbers;
}

void parse_operation(std::string_view code, const Symbols& symbols, std::uint32_t line, Operation& out) {
  out.touches.clear();
  out.operands = {};
  out.is_unresolved = false;
  bool is_known = true;
  do {
    const std::string_view word = leading_name(code);
    out.mnemonic.resize(word.size());
    std::ranges::transform(word, out.mnemonic.begin(), lower_case);
    out.family = family_of(out.mnemonic);
    out.family.is_known = is_known = is_known && out.family.is_known;
    const std::size_t first = out.touches.size();
    OperandScanner scanner{code.substr(word.size()), symbols, line, out};
    code = scanner.scan();
    assign_roles(settled(out.family.shape, scanner.modifiers, scanner.operand + 1U, out.mnemonic),
                 std::span{out.touches}.subspan(first));
  } while (!code.empty());
}

}  // namespace regbudget::tool::isa
