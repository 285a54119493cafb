// The orders in which first fit takes the bundles.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/assign/problem.hpp>
#include <regbudget/analysis/detail/sorting.hpp>
#include <vector>

namespace regbudget::detail {

using BundleOrder = std::vector<BundleId>;

// The bundles that are not fixed, with the lowest `key` first. Ties go by number, so every platform gives the same.
template <class Key>
BundleOrder bundles_by(const Problem& problem, Key key) {
  struct Keyed {
    std::array<u64, 2> key;
    BundleId id;
  };
  std::vector<Keyed> keyed;
  keyed.reserve(problem.bundles.size());
  for (const BundleId id : problem.ids()) {
    if (!problem[id].fixed) keyed.push_back({key(id, problem[id]), id});
  }
  std::sort(keyed.begin(), keyed.end(), [](const Keyed& a, const Keyed& b) {
    if (a.key[0] != b.key[0]) return a.key[0] < b.key[0];
    return a.key[1] != b.key[1] ? a.key[1] < b.key[1] : a.id.index < b.id.index;
  });
  BundleOrder order(keyed.size());
  std::ranges::transform(keyed, order.begin(), &Keyed::id);
  return order;
}

constexpr u64 most_first(u64 amount) { return ~amount; }
constexpr u32 length_of(const Bundle& bundle) { return saturating_sub(bundle.stop, bundle.start); }

// No order is best for all functions, so the search tries each.
inline constexpr u32 first_fit_orders = 6;

inline BundleOrder first_fit_order(const Problem& problem, u32 number) {
  BundleOrder order = bundles_by(problem, [&](BundleId /*id*/, const Bundle& bundle) -> std::array<u64, 2> {
    switch (number) {
      case 0: return {most_first(bundle.area), bundle.start};
      case 1: return {most_first(bundle.width), bundle.start};
      case 2: return {most_first(bundle.width), most_first(bundle.area)};
      case 3: return {bundle.start, most_first(bundle.width)};
      case 4: return {most_first(length_of(bundle)), most_first(bundle.width)};
      default: return {most_first(bundle.stop), most_first(bundle.width)};
    }
  });
  // Those that must lie low get the first choice.
  const auto room = [&](BundleId id) { return problem[id].first_below; };
  sort_stably(order, room);
  return order;
}

// Approximates the priority queue of LLVM's greedy allocator. Bundles with a hint to a fixed register come first, then
// those of one bank before AVGPRs, and then the wider. Among equals, global ranges go by length and before local ones,
// which go by their start. The virtual register `numbers` break ties.
inline BundleOrder llvm_order(const Problem& problem, const Function& function, u32 bank_size,
                              std::span<const Maybe<BundleRegister>> of_value, std::span<const u32> numbers) {
  std::vector<u32> bundle_numbers(problem.bundles.size(), u32_max);
  for (u32 index = 0; index < lesser(size_of(numbers), function.values().size()); ++index) {
    if (const Maybe<BundleRegister>& own = of_value[index])
      bundle_numbers[own->bundle.index] = lesser(bundle_numbers[own->bundle.index], numbers[index]);
  }
  std::vector<ProgPoint> entries;
  entries.reserve(function.blocks().size());
  for (const BlockId block : function.blocks()) entries.push_back(entry_point(block, function.instructions(block)));
  return bundles_by(problem, [&](BundleId id, const Bundle& bundle) -> std::array<u64, 2> {
    const std::span<const CopyHint> hints = problem.hints[id.index];
    const bool meets_fixed = std::any_of(hints.begin(), hints.end(),
                                         [&](const CopyHint& hint) { return problem[hint.other].fixed.has_value(); });
    const auto next_entry = std::lower_bound(entries.begin(), entries.end(), bundle.start);
    const bool crosses_blocks = next_entry != entries.end() && *next_entry < bundle.stop;
    const bool is_long =
        crosses_blocks || bundle.width >= 16 || length_of(bundle) / 2 > 2 * bank_size / bundle.alignment;
    const u64 rank =
        (u64{meets_fixed} << 8) | (u64{bundle.kind != RegisterKind::avgpr} << 7) | (bundle.width << 1) | u64{is_long};
    const u64 place = is_long ? u32_max - length_of(bundle) : bundle.start;
    return {most_first(rank), (place << 32) | bundle_numbers[id.index]};
  });
}

}  // namespace regbudget::detail
