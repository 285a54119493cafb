#include "support/typed_values.hpp"

#include "support/bad_input.hpp"

namespace regbudget::tool {

void refuse_count(const Error& error) { refuse("'{}' is {}", error.subject, describe(error.code)); }

std::uint32_t parse_number(std::string_view text) {
  const Result<std::uint32_t> count = read_count(text);
  if (!count) refuse_count(count.error());
  return *count;
}

Rules parse_rules(std::string_view text) {
  if (const Maybe<Rules> rules = find_rules(text)) return *rules;
  refuse("'{}' is no rule set; use llvm24, llvm23, llvm22 or llvm19", text);
}

std::uint32_t parse_wave_size(std::string_view text) {
  const std::uint32_t size = parse_number(text);
  if (size != 32 && size != 64) refuse("a wave has 32 or 64 threads, not {}", size);
  return size;
}

}  // namespace regbudget::tool
