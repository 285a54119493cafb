// First fit: each bundle in turn takes the lowest aligned registers that are free in all of its segments.
//
// Invariant: `matrices_` holds exactly the bundles that have registers in `map_`.
// Cost: for each bundle, one query and one update of a LiveRegMatrix for each segment.
#pragma once

#include <regbudget/analysis/detail/assign/banks.hpp>
#include <regbudget/analysis/detail/assign/live_reg_matrix.hpp>
#include <regbudget/analysis/detail/assign/reg_map.hpp>
#include <regbudget/analysis/detail/sorting.hpp>
#include <tuple>
#include <vector>

namespace regbudget::detail {

// How a bundle that may go in either bank chooses.
enum class BankChoice : u8 {
  first_until_full,  // As LLVM does.
  cheaper_then_first,
  cheaper_then_second,
};

class FirstFit {
 public:
  FirstFit(const Problem& problem, const Banks& banks, std::span<const Reserved> kept_back)
      : problem_(&problem), banks_(&banks) {
    std::tie(least_used, least) = banks.lower_bound(problem);
    // A matrix takes memory for each register. Above this many, far more than any GPU has, bundles share no register.
    constexpr u32 most_tracked = 2048;
    u32 registers =
        greater(problem.max_pressure + (problem.max_pressure / 2), greater(least_used[0], least_used[1])) + 32;
    for (const Reserved& kept : kept_back) {
      if (file_of(kept.from.kind) != banks.file) continue;
      const u32 stop = lesser(saturate(u64{kept.from.first} + kept.count), most_tracked);
      for (u32 number = kept.from.first; number < stop; ++number)
        reserved_.push_back({bank_of(kept.from.kind), number});
      registers = greater(registers + (stop - lesser(stop, kept.from.first)), stop);
    }
    // A bundle that nothing names only keeps others out, and the bounds above leave it out.
    const u32 for_values = registers;
    for (const BundleId id : problem.ids()) {
      const Bundle& bundle = problem[id];
      if (bundle.fixed) fixed_.push_back(id);
      if (bundle.fixed && bundle.named == 0) registers = greater(registers, *bundle.fixed + bundle.width + for_values);
    }
    sort_stably(fixed_, [&](BundleId id) { return std::pair{problem[id].admits_fixed, problem[id].named != 0}; });
    const bool uses_second = std::any_of(problem.bundles.begin(), problem.bundles.end(), [](const Bundle& bundle) {
      return bundle.kind == RegisterKind::agpr || bundle.kind == RegisterKind::avgpr;
    });
    matrices_.assign(uses_second ? 2 : 1, LiveRegMatrix{problem.columns, lesser(registers, most_tracked)});
  }

  // Assigns the fixed bundles, and then those of `order`. A bundle follows a copy hint if the footprint stays within
  // `goal`, or within what its lowest free registers would give.
  const RegMap& fit(std::span<const BundleId> order, BankChoice choice, u32 goal) {
    clashes();
    for (const BundleId id : order) assign_to(id, choose(id, choice, goal));
    return map_;
  }

  // Begins a new map with only the fixed bundles. Returns those that interfere with another.
  std::vector<BundleId> clashes() {
    for (LiveRegMatrix& matrix : matrices_) matrix.clear();
    map_ = {std::vector<PhysReg>(problem_->bundles.size()), {}, {}};
    std::vector<BundleId> found;
    for (const BundleId id : fixed_) {
      const Bundle& bundle = (*problem_)[id];
      const PhysReg reg{bank_of(bundle.kind), *bundle.fixed};
      if (bundle.named != 0 && has(matrices_[reg.bank].blocked(problem_->segments[id.index]), reg.first))
        found.push_back(id);
      assign_to(id, reg);
    }
    return found;
  }

  // Recolours bundles to satisfy more copy hints, without using more registers than `map` does.
  RegMap save_copies(RegMap map) {
    if (missed_hints(map) == 0) return map;
    if (map.regs != map_.regs) {
      for (LiveRegMatrix& matrix : matrices_) matrix.clear();
      for (const BundleId id : problem_->ids()) assign_to(id, map.regs[id.index]);
    }
    map_ = std::move(map);
    constexpr u32 most_passes = 8;
    bool has_moved = true;
    for (u32 pass = 0; pass < most_passes && std::exchange(has_moved, false); ++pass) {
      for (const BundleId id : problem_->ids()) has_moved = move_to_hint(id) || has_moved;
    }
    return with_counts(*problem_, std::move(map_.regs));
  }

  // The total weight of the copy hints that `map` does not satisfy.
  [[nodiscard]] u64 missed_hints(const RegMap& map) const {
    u64 weight = 0;
    for (const CopyHint& hint : problem_->hints.all())
      weight += hinted(hint, map) == map.regs[hint.bundle.index] ? 0 : hint.weight;
    // Each copy has two hints.
    return weight / 2;
  }

  [[nodiscard]] std::span<const PhysReg> reserved() const { return reserved_; }

  ByBank least_used{};
  u32 least = 0;

 private:
  [[nodiscard]] PhysReg reg_of(BundleId id) const { return map_.regs[id.index]; }

  // Where the hint wants its bundle, given where the other one is.
  static PhysReg hinted(const CopyHint& hint, const RegMap& map) {
    const PhysReg other = map.regs[hint.other.index];
    const long long first = static_cast<long long>(other.first) + hint.distance;
    return {other.bank, other.first == none || first < 0 ? none : static_cast<u32>(first)};
  }

  void assign_to(BundleId id, PhysReg reg) {
    const Bundle& bundle = (*problem_)[id];
    map_.regs[id.index] = reg;
    matrices_[reg.bank].add(problem_->segments[id.index], reg.first);
    map_.count(bundle, reg);
  }

  RegisterWords blocked(BundleId id, u32 bank) {
    const RegisterWords set = matrices_[bank].blocked(problem_->segments[id.index]);
    for (const PhysReg kept : reserved_) {
      const u32 reach = kept.bank == bank ? (*problem_)[id].width : 0;
      for (u32 first = saturating_sub(kept.first + 1, reach); first <= kept.first; ++first)
        set[first / 64] |= u64{1} << (first % 64);
    }
    return set;
  }

  [[nodiscard]] bool is_free(const Bundle& bundle, PhysReg reg, RegisterWords set) const {
    return reg.first < bundle.first_below && reg.first % bundle.alignment == 0 &&
           reg.first + bundle.width <= matrices_[reg.bank].registers() && !has(set, reg.first);
  }

  [[nodiscard]] PhysReg lowest(const Bundle& bundle, u32 bank, RegisterWords set) const {
    // Ones at the multiples of the alignment.
    const u64 aligned = ~u64{0} / ((u64{1} << bundle.alignment) - 1);
    const u32 tracked = matrices_[bank].registers();
    for (u32 word = 0; word < set.size(); ++word) {
      const u64 open = ~set[word] & aligned;
      if (open != 0 && (64 * word) + lowest_bit(open) + bundle.width <= tracked)
        return {bank, (64 * word) + lowest_bit(open)};
    }
    return {bank, saturate(round_up(greater(tracked, map_.spans[bank]), bundle.alignment))};
  }

  [[nodiscard]] u64 weight_at(BundleId id, PhysReg reg) const {
    u64 weight = 0;
    for (const CopyHint& hint : problem_->hints[id.index]) weight += hinted(hint, map_) == reg ? hint.weight : 0;
    return weight;
  }

  // A value with thousands of copies would otherwise weigh each against all the others.
  [[nodiscard]] std::span<const CopyHint> first_hints(BundleId id) const {
    const std::span<const CopyHint> hints = problem_->hints[id.index];
    return hints.first(lesser<std::size_t>(hints.size(), 16));
  }

  // How far `reg` overflows its bank, and then the footprint with it, counted as at least `goal`. Lower is better.
  [[nodiscard]] std::pair<u32, u32> price(const Bundle& bundle, PhysReg reg, u32 goal) const {
    ByBank used{greater(map_.used[0], least_used[0]), greater(map_.used[1], least_used[1])};
    used[reg.bank] = greater(used[reg.bank], reg.first + bundle.named);
    return {saturating_sub(reg.first + bundle.width, banks_->sizes[reg.bank]), greater(banks_->cost(used), goal)};
  }

  PhysReg best_in_bank(BundleId id, u32 bank, u32 goal) {
    const Bundle& bundle = (*problem_)[id];
    const RegisterWords set = blocked(id, bank);
    const PhysReg low = lowest(bundle, bank, set);
    PhysReg best = low;
    u64 heaviest = 0;
    for (const CopyHint& hint : first_hints(id)) {
      const PhysReg reg = hinted(hint, map_);
      if (reg.bank != bank || !is_free(bundle, reg, set) || price(bundle, reg, goal) > price(bundle, low, goal))
        continue;
      if (const u64 weight = weight_at(id, reg); weight > heaviest) {
        heaviest = weight;
        best = reg;
      }
    }
    return best;
  }

  PhysReg choose(BundleId id, BankChoice choice, u32 goal) {
    const Bundle& bundle = (*problem_)[id];
    if (bundle.kind != RegisterKind::avgpr) return best_in_bank(id, bank_of(bundle.kind), goal);
    const PhysReg first = best_in_bank(id, 0, goal);
    const bool is_unbeatable = problem_->hints[id.index].empty() && price(bundle, first, goal) == std::pair{0U, goal};
    if (is_unbeatable && choice != BankChoice::cheaper_then_second) return first;
    const PhysReg second = best_in_bank(id, 1, goal);
    const auto rating = [&](PhysReg reg) {
      const auto [overflow, cost] = price(bundle, reg, goal);
      return std::tuple{overflow, choice == BankChoice::first_until_full ? 0 : cost, ~weight_at(id, reg)};
    };
    if (rating(first) == rating(second)) return choice == BankChoice::cheaper_then_second ? second : first;
    return rating(first) < rating(second) ? first : second;
  }

  bool move_to_hint(BundleId id) {
    const Bundle& bundle = (*problem_)[id];
    const PhysReg old = reg_of(id);
    for (const CopyHint& hint : bundle.fixed ? std::span<const CopyHint>{} : first_hints(id)) {
      const PhysReg reg = hinted(hint, map_);
      if (reg.first == none || (bundle.kind != RegisterKind::avgpr && reg.bank != old.bank) ||
          reg.first + bundle.named > map_.used[reg.bank] || reg.first + bundle.width > map_.spans[reg.bank] ||
          weight_at(id, reg) <= weight_at(id, old))
        continue;
      matrices_[old.bank].remove(problem_->segments[id.index], old.first);
      const bool moves = is_free(bundle, reg, blocked(id, reg.bank));
      assign_to(id, moves ? reg : old);
      if (moves) return true;
    }
    return false;
  }

  const Problem* problem_;
  const Banks* banks_;
  std::vector<PhysReg> reserved_;
  // Each must keep out of those before it.
  std::vector<BundleId> fixed_;
  std::vector<LiveRegMatrix> matrices_;
  RegMap map_;
};

}  // namespace regbudget::detail
