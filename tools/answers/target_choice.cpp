#include "answers/target_choice.hpp"

#include <numeric>
#include <vector>

#include "support/bad_input.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

std::size_t edit_distance(std::string_view typed, std::string_view name) {
  std::vector<std::size_t> row(name.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : typed) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replace = diagonal + (lower_case(letter) == lower_case(name[i - 1]) ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replace, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string_view nearest_name(std::string_view typed) {
  std::vector<std::string_view> names;
  names.reserve(gpus.size() + products.size());
  for (const Gpu& gpu : gpus) names.push_back(gpu.name);
  for (const Product& product : products) names.push_back(product.name);
  // On a tie the longest common start wins, so that gfx940 finds gfx942 and not gfx900.
  return std::ranges::min(names, {}, [&](std::string_view name) {
    const auto common = std::ranges::mismatch(typed, name, {}, lower_case, lower_case).in1 - typed.begin();
    return std::pair{edit_distance(typed, name), -common};
  });
}

}  // namespace

Mode TargetChoice::mode(Mode implied) const {
  implied.rules = rules.value_or(implied.rules);
  if (wave_size != 0) implied.wave_size = wave_size;
  if (dynamic_vgpr_block != 0) implied.dynamic_vgpr_block = dynamic_vgpr_block;
  implied.cu_mode = implied.cu_mode || cu_mode;
  return implied;
}

Target choose_target(std::string_view id, const Mode& mode) {
  const Result<Target> target = find_target(id, mode);
  if (target) return *target;
  const Error& error = target.error();
  if (error.code == ErrorCode::unknown_gpu) {
    const std::string_view typed = error.subject.substr(0, 64);
    refuse("unknown GPU '{}'; did you mean {}? ('regbudget targets' lists them)", typed, nearest_name(typed));
  }
  if (error.code == ErrorCode::unsupported_wave_size) refuse("{} does not run wave{}", error.subject, mode.wave_size);
  refuse("{}: {}", id, describe(error.code));
}

}  // namespace regbudget::tool
