// Looks for the assignment with the fewest registers, in three stages that share the effort.
//
// 1. First fit, in each order of orders.hpp.
// 2. First fit again in the best order, where each bundle that ended above the lower bound moves halfway to the front.
// 3. Eviction, which lowers the footprint by one register at a time.
#pragma once

#include <regbudget/analysis/detail/assign/evictor.hpp>
#include <regbudget/analysis/detail/assign/first_fit.hpp>
#include <regbudget/analysis/detail/assign/orders.hpp>
#include <tuple>

namespace regbudget::detail {

class Search {
 public:
  Search(const Problem& problem, const Banks& banks, FirstFit& first_fit)
      : problem_(&problem), banks_(&banks), first_fit_(&first_fit) {}

  // Stops at a footprint of `enough`, or after about the work of `effort` first fits.
  // A copy hint is worth any footprint up to `free`.
  RegMap run(u32 enough, u32 effort, u32 free = 0) && {
    free_ = greater(free, first_fit_->least);
    enough_ = greater(enough, first_fit_->least);
    // Eviction gains more for its work, so it gets most of the effort.
    const u32 rounds = divide_up(effort, 6);
    const auto goes_on = [&] { return fits_ == 0 || (fits_ < rounds && !is_done()); };
    const bool has_choice = std::any_of(problem_->bundles.begin(), problem_->bundles.end(),
                                        [](const Bundle& bundle) { return bundle.kind == RegisterKind::avgpr; });
    for (u32 number = 0; number < first_fit_orders && goes_on(); ++number) {
      const BundleOrder order = first_fit_order(*problem_, number);
      attempt(order, BankChoice::cheaper_then_first);
      if (has_choice && goes_on()) attempt(order, BankChoice::cheaper_then_second);
    }
    for (BundleOrder order = best_order_; goes_on();) promote(order, attempt(order, best_choice_));
    // One segment of a first fit takes about as long as this many steps of eviction.
    constexpr u64 steps_for_a_segment = 64;
    evict(saturating_sub(effort, fits_) * steps_for_a_segment * problem_->segments.all().size());
    return first_fit_->save_copies(std::move(best_));
  }

 private:
  [[nodiscard]] bool is_done() const { return banks_->overflow(best_) == 0 && banks_->cost(best_.used) <= enough_; }

  const RegMap& attempt(const BundleOrder& order, BankChoice choice) {
    const RegMap& map = first_fit_->fit(order, choice, free_);
    const std::tuple rating{banks_->overflow(map), banks_->cost(map.used), first_fit_->missed_hints(map)};
    if (fits_++ == 0 || rating < best_rating_) {
      best_rating_ = rating;
      best_ = map;
      best_order_ = order;
      best_choice_ = choice;
    }
    return map;
  }

  // Moves each bundle that lies above the lower bound halfway to the front.
  void promote(BundleOrder& order, const RegMap& map) const {
    std::vector<std::pair<u64, BundleId>> ranked;
    ranked.reserve(order.size());
    for (const BundleId id : order) {
      const PhysReg reg = map.regs[id.index];
      const u32 limit =
          greater(first_fit_->least_used[reg.bank], banks_->most_at(first_fit_->least, reg.bank, map.used));
      const u64 place = ranked.size();
      ranked.emplace_back(reg.first + (*problem_)[id].named > limit ? place : (2 * place) + 1, id);
    }
    std::sort(ranked.begin(), ranked.end());
    for (std::size_t place = 0; place < order.size(); ++place) order[place] = ranked[place].second;
  }

  // Up to four ways to divide a footprint of `goal` between the banks, the nearest to the best map so far first.
  [[nodiscard]] std::vector<ByBank> bank_splits(u32 goal) const {
    const ByBank& least = first_fit_->least_used;
    std::vector<std::pair<u32, ByBank>> all;
    for (u32 second = least[1]; second <= lesser(goal, banks_->sizes[1]); ++second) {
      const u32 first = banks_->most_at(goal, 0, {0, second});
      const ByBank used{first, banks_->most_at(goal, 1, {first, 0})};
      if (first >= least[0] && used[1] == second && first + second >= problem_->max_pressure)
        all.emplace_back(saturating_sub(best_.used[0], first) + saturating_sub(best_.used[1], second), used);
    }
    std::sort(all.begin(), all.end());
    std::vector<ByBank> nearest(lesser<std::size_t>(all.size(), 4));
    for (std::size_t i = 0; i < nearest.size(); ++i) nearest[i] = all[i].second;
    return nearest;
  }

  void evict(u64 work) {
    if (work == 0 || is_done() || first_fit_->least > banks_->allowed) return;
    Evictor evictor{*problem_};
    for (bool has_gained = true; has_gained && !is_done();) {
      const u32 goal = lesser(banks_->cost(best_.used) - (banks_->overflow(best_) == 0 ? 1 : 0), banks_->allowed);
      const std::vector<ByBank> ways = bank_splits(goal);
      has_gained = false;
      for (std::size_t way = 0; way < ways.size() && !has_gained; ++way) {
        u64 share = work / (ways.size() - way);
        work -= share;
        has_gained = evictor.lower(best_, {ways[way], banks_->sizes, first_fit_->reserved()}, share);
        work += share;
      }
    }
  }

  const Problem* problem_;
  const Banks* banks_;
  FirstFit* first_fit_;
  u32 enough_ = 0;
  u32 free_ = 0;
  u32 fits_ = 0;
  RegMap best_;
  std::tuple<u32, u32, u64> best_rating_;
  BundleOrder best_order_;
  BankChoice best_choice_{};
};

}  // namespace regbudget::detail
