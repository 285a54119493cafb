#include "answers/kernels/name_distance.hpp"

#include <cmath>
#include <span>

#include "support/names.hpp"
#include "support/text.hpp"

namespace regbudget::tool {

NameParts parts_of_name(std::string_view symbol) {
  const std::string name = demangled(symbol);
  std::string_view rest = std::string_view{name}.substr(0, name.find(" [clone"));
  consume(rest, "void ");
  NameParts parts;
  for (std::size_t depth = 0; !rest.empty();) {
    const std::string_view word = before_any(rest, "<>(), ");
    rest.remove_prefix(word.size());
    if (depth == 0) {
      parts.stem += word;
    } else if (const Maybe<std::uint32_t> number = leading_number(word)) {
      parts.words.push_back(*number);
    } else if (!word.empty()) {
      parts.words.push_back(-1 - static_cast<std::int64_t>(std::hash<std::string_view>{}(word) / 4));
    }
    if (rest.starts_with('<') || rest.starts_with('(')) ++depth;
    if ((rest.starts_with('>') || rest.starts_with(')')) && depth > 0) --depth;
    if (rest.starts_with(' ') && depth == 0) parts.stem += ' ';
    rest.remove_prefix(rest.empty() ? 0 : 1);
  }
  return parts;
}

double name_distance(const NameParts& a, const NameParts& b) {
  std::span<const std::int64_t> shorter = a.words;
  std::span<const std::int64_t> longer = b.words;
  if (shorter.size() > longer.size()) std::swap(shorter, longer);
  const auto cost = [](std::int64_t x, std::int64_t y) {
    if (x == y) return 0.0;
    return x < 0 || y < 0 ? 1.1
                          : 1 + (std::abs(std::log2(static_cast<double>(x + 1) / static_cast<double>(y + 1))) / 512);
  };
  // The longer name's further words stand together somewhere, so try each place for them.
  const std::size_t extra = longer.size() - shorter.size();
  double sum = 0;
  for (std::size_t i = 0; i < shorter.size(); ++i) sum += cost(shorter[i], longer[i + extra]);
  double least = sum;
  for (std::size_t i = 0; i < shorter.size() && extra != 0; ++i) {
    sum += cost(shorter[i], longer[i]) - cost(shorter[i], longer[i + extra]);
    least = std::min(least, sum);
  }
  return least + static_cast<double>(extra);
}

}  // namespace regbudget::tool
