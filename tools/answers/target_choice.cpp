#include "answers/target_choice.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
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

// From the first digit on, without spaces: "7900xtx" for a card, and "942" for a processor.
std::string model_of(std::string_view name) {
  std::string model = lowered(name.substr(std::min(name.find_first_of("0123456789"), name.size())));
  std::erase_if(model, is_blank);
  return model;
}

// A slip of one letter, or a suffix that was left out. A wilder guess would pass one GPU's figures for another's.
Maybe<std::string_view> near_name(std::string_view typed) {
  std::vector<std::string_view> names;
  const std::string model = model_of(typed);
  const std::string brand = lowered(before_any(typed, "0123456789"));
  const bool is_instinct = contains(brand, "mi");
  for (const Gpu& gpu : gpus) {
    if (edit_distance(trim(brand), "gfx") <= 2 || brand.empty()) names.push_back(gpu.name);
  }
  const bool is_processor = !names.empty() && edit_distance(brand, "gfx") < 2;
  for (const Card& card : cards) {
    if (!is_processor && card.name.starts_with("MI") == is_instinct) names.push_back(card.name);
  }
  std::erase_if(names, [&](std::string_view name) {
    const std::string other = model_of(name);
    // Cards whose numbers differ are different GPUs.
    const bool same_number = leading_number(other) == leading_number(model);
    const bool is_slip = is_processor && edit_distance(model, other) <= 1;
    return model.size() < 2 || (!same_number && !is_slip);
  });
  if (names.empty()) return {};
  // On a tie the longest common start wins, so that gfx943 finds gfx940 and not gfx903.
  return std::ranges::min(names, {}, [&](std::string_view name) {
    const std::string other = model_of(name);
    const bool other_series = contains(brand, "rx") != name.starts_with("RX");
    return std::tuple{other_series, edit_distance(model, other),
                      model.begin() - std::ranges::mismatch(model, other).in1};
  });
}

}  // namespace

Mode TargetChoice::mode(Mode implied) const {
  implied.rules = rules.value_or(implied.rules);
  if (wave_size != 0) implied.wave_size = wave_size;
  if (dynamic_vgpr_block != 0) implied.dynamic_vgpr_block = dynamic_vgpr_block;
  implied.cu_mode = implied.cu_mode || cu_mode;
  implied.trap_handler = implied.trap_handler && trap_handler;
  return implied;
}

Target choose_target(std::string_view id, const Mode& mode) {
  const Result<Target> target = find_card_or_target(id, mode);
  if (target) return *target;
  const Error& error = target.error();
  if (error.code == ErrorCode::unknown_gpu) {
    const std::string_view typed = error.subject.substr(0, 64);
    const Maybe<std::string_view> near = near_name(typed);
    refuse("unknown GPU '{}'{} ('regbudget targets' lists them)", typed,
           near ? fmt::format("; did you mean {}?", *near) : "");
  }
  if (error.code == ErrorCode::unsupported_wave_size) refuse("{} does not run wave{}", error.subject, mode.wave_size);
  refuse("{}: {}", id, describe(error.code));
}

}  // namespace regbudget::tool
