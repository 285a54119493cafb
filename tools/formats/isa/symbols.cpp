#include "formats/isa/symbols.hpp"

#include <array>
#include <utility>

#include "formats/isa/statements.hpp"

namespace regbudget::tool::isa {
namespace {

// The terms so far, and the factors of the one that is being read. They wrap, as the assembler's do.
struct Sum {
  std::uint32_t terms = 0;
  std::uint32_t factors = 1;

  [[nodiscard]] std::uint32_t value() const { return terms + factors; }
};

Maybe<std::uint32_t> value_of(std::string_view name, const Symbols& symbols, std::uint32_t line) {
  if (name.empty() || is_digit(name.front())) return parse_integer(name);
  const Maybe<std::int32_t>* meaning = symbols.find(name, line);
  return meaning != nullptr && *meaning ? static_cast<std::uint32_t>(**meaning) : Maybe<std::uint32_t>{};
}

}  // namespace

Maybe<std::int32_t> evaluate(std::string_view expression, const Symbols& symbols, std::uint32_t line) {
  std::array<Sum, 16> open{};
  std::size_t depth = 0;
  bool wants_value = true;
  for (std::string_view rest = trim(expression); !rest.empty(); rest = trim(rest)) {
    Sum& sum = open[depth];
    if (const char sign = rest.front(); sign == '+' || sign == '-') {
      if (!std::exchange(wants_value, true)) sum = {sum.value()};
      if (sign == '-') sum.factors = -sum.factors;
      rest.remove_prefix(1);
    } else if (!wants_value && consume(rest, "*")) {
      wants_value = true;
    } else if (!wants_value && depth > 0 && consume(rest, ")")) {
      open[--depth].factors *= sum.value();
    } else if (wants_value && depth + 1 < open.size() && consume(rest, "(")) {
      open[++depth] = {};
    } else {
      const std::string_view name = leading_name(rest);
      const Maybe<std::uint32_t> value = value_of(name, symbols, line);
      if (!value || !std::exchange(wants_value, false)) return {};
      sum.factors *= *value;
      rest.remove_prefix(name.size());
    }
  }
  if (wants_value || depth != 0) return {};
  return static_cast<std::int32_t>(open[0].value());
}

}  // namespace regbudget::tool::isa
