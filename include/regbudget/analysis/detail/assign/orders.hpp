// The orders in which first fit takes the webs.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/assign/problem.hpp>
#include <vector>

namespace regbudget::detail {

using WebOrder = std::vector<WebId>;

// The webs that are not fixed, with the lowest `key` first. Ties go by number, so every platform gives the same.
template <class Key>
WebOrder webs_by(const Problem& problem, Key key) {
  std::vector<std::pair<std::array<u64, 2>, u32>> keyed;
  keyed.reserve(problem.webs.size());
  for (const WebId id : problem.ids()) {
    if (!problem[id].fixed) keyed.emplace_back(key(id, problem[id]), id.index);
  }
  std::sort(keyed.begin(), keyed.end());
  WebOrder order;
  order.reserve(keyed.size());
  for (const auto& entry : keyed) order.push_back({entry.second});
  return order;
}

constexpr u64 most_first(u64 amount) { return ~amount; }
constexpr u32 length_of(const Web& web) { return over(web.stop, web.start); }

// Those that pack well, each for some sort of function.
inline constexpr u32 packing_orders = 6;

inline WebOrder packing_order(const Problem& problem, u32 number) {
  return webs_by(problem, [&](WebId /*id*/, const Web& web) -> std::array<u64, 2> {
    switch (number) {
      case 0: return {most_first(web.area), web.start};
      case 1: return {most_first(web.width), web.start};
      case 2: return {most_first(web.width), most_first(web.area)};
      case 3: return {web.start, most_first(web.width)};
      case 4: return {most_first(length_of(web)), most_first(web.width)};
      default: return {most_first(web.stop), most_first(web.width)};
    }
  });
}

// Near enough to LLVM's greedy allocator: first what is copied to or from a fixed register, AVGPRs last, and the wider
// first. Among equals the long-lived go by length, before the rest, which go by where they start. Their
// `numbers` settle the rest.
inline WebOrder llvm_order(const Problem& problem, const Function& function, u32 bank_size,
                           std::span<const u32> numbers) {
  std::vector<u32> web_numbers(problem.webs.size(), u32_max);
  for (u32 index = 0; index < lesser(size_of(numbers), function.values().size()); ++index) {
    if (const Maybe<WebId>& web = problem.web_of[index])
      web_numbers[web->index] = lesser(web_numbers[web->index], numbers[index]);
  }
  std::vector<Point> entries;
  entries.reserve(function.blocks().size());
  for (const BlockId block : function.blocks()) entries.push_back(entry_point(block, function.instructions(block)));
  return webs_by(problem, [&](WebId id, const Web& web) -> std::array<u64, 2> {
    const std::span<const Wish> wishes = problem.wishes[id.index];
    const bool meets_fixed = std::any_of(wishes.begin(), wishes.end(),
                                         [&](const Wish& wish) { return problem[wish.other].fixed.has_value(); });
    const auto next_entry = std::lower_bound(entries.begin(), entries.end(), web.start);
    const bool crosses_blocks = next_entry != entries.end() && *next_entry < web.stop;
    const bool is_long = crosses_blocks || web.width >= 16 || length_of(web) / 2 > 2 * bank_size / web.alignment;
    const u64 rank =
        (u64{meets_fixed} << 8) | (u64{web.kind != RegisterKind::avgpr} << 7) | (web.width << 1) | u64{is_long};
    const u64 place = is_long ? u32_max - length_of(web) : web.start;
    return {most_first(rank), (place << 32) | web_numbers[id.index]};
  });
}

}  // namespace regbudget::detail
