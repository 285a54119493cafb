// Looks for the packing with the fewest registers, in three stages that share the effort.
//
// 1. First fit in each packing order.
// 2. First fit again and again in the best order, where each web that ended above the lower bound moves halfway to the
// front.
// 3. Repair by eviction, a register at a time.
#pragma once

#include <regbudget/analysis/detail/assign/fitter.hpp>
#include <regbudget/analysis/detail/assign/orders.hpp>
#include <regbudget/analysis/detail/assign/repair.hpp>
#include <tuple>

namespace regbudget::detail {

class Search {
 public:
  Search(const Problem& problem, const Banks& banks, Fitter& fitter)
      : problem_(&problem), banks_(&banks), fitter_(&fitter) {}

  // Stops at a cost of `enough`, or after about the work of `effort` first fits.
  Packing run(u32 enough, u32 effort) && {
    enough_ = greater(enough, fitter_->least);
    // Repair gains more for its work, so it gets most of the effort.
    const u32 rounds = divide_up(effort, 6);
    const auto goes_on = [&] { return fits_ == 0 || (fits_ < rounds && !is_done()); };
    const bool has_choice = std::any_of(problem_->webs.begin(), problem_->webs.end(),
                                        [](const Web& web) { return web.kind == RegisterKind::avgpr; });
    for (u32 number = 0; number < packing_orders && goes_on(); ++number) {
      const WebOrder order = packing_order(*problem_, number);
      attempt(order, BankChoice::cheaper_then_first);
      if (has_choice && goes_on()) attempt(order, BankChoice::cheaper_then_second);
    }
    for (WebOrder order = best_order_; goes_on();) promote(order, attempt(order, best_choice_));
    // One piece of a first fit takes about as long as this many steps of repair.
    constexpr u64 steps_for_a_piece = 64;
    repair(over(effort, fits_) * steps_for_a_piece * problem_->pieces.all().size());
    return fitter_->save_copies(std::move(best_));
  }

 private:
  [[nodiscard]] u32 overflow(const Packing& packing) const {
    return over(packing.spans[0], banks_->sizes[0]) + over(packing.spans[1], banks_->sizes[1]);
  }

  [[nodiscard]] bool is_done() const { return overflow(best_) == 0 && banks_->cost(best_.tops) <= enough_; }

  const Packing& attempt(const WebOrder& order, BankChoice choice) {
    const Packing& packing = fitter_->fit(order, choice, fitter_->least);
    const std::tuple rating{overflow(packing), banks_->cost(packing.tops), most_first(fitter_->granted(packing))};
    if (fits_++ == 0 || rating < best_rating_) {
      best_rating_ = rating;
      best_ = packing;
      best_order_ = order;
      best_choice_ = choice;
    }
    return packing;
  }

  void promote(WebOrder& order, const Packing& packing) const {
    std::vector<std::pair<u64, WebId>> ranked;
    ranked.reserve(order.size());
    for (const WebId id : order) {
      const Spot spot = packing.spots[id.index];
      const u32 top = greater(fitter_->least_tops[spot.bank], banks_->most_at(fitter_->least, spot.bank, packing.tops));
      const u64 place = ranked.size();
      ranked.emplace_back(spot.first + (*problem_)[id].named > top ? place : (2 * place) + 1, id);
    }
    std::sort(ranked.begin(), ranked.end());
    for (std::size_t place = 0; place < order.size(); ++place) order[place] = ranked[place].second;
  }

  // The few ways to share a cost of `goal` between the banks that are nearest to the best packing's.
  [[nodiscard]] std::vector<ByBank> shares(u32 goal) const {
    const ByBank& least = fitter_->least_tops;
    std::vector<std::pair<u32, ByBank>> all;
    for (u32 second = least[1]; second <= lesser(goal, banks_->sizes[1]); ++second) {
      const u32 first = banks_->most_at(goal, 0, {0, second});
      const ByBank tops{first, banks_->most_at(goal, 1, {first, 0})};
      if (first >= least[0] && tops[1] == second && first + second >= problem_->most)
        all.emplace_back(over(best_.tops[0], first) + over(best_.tops[1], second), tops);
    }
    std::sort(all.begin(), all.end());
    std::vector<ByBank> nearest(lesser<std::size_t>(all.size(), 4));
    for (std::size_t i = 0; i < nearest.size(); ++i) nearest[i] = all[i].second;
    return nearest;
  }

  void repair(u64 work) {
    if (is_done() || fitter_->least > banks_->allowed) return;
    Repair evictions{*problem_};
    for (bool has_gained = true; has_gained && !is_done();) {
      const u32 goal = lesser(banks_->cost(best_.tops) - (overflow(best_) == 0 ? 1 : 0), banks_->allowed);
      const std::vector<ByBank> ways = shares(goal);
      has_gained = false;
      for (std::size_t way = 0; way < ways.size() && !has_gained; ++way) {
        u64 share = work / (ways.size() - way);
        work -= share;
        has_gained = evictions.lower(best_, {ways[way], banks_->sizes, fitter_->reserved()}, share);
        work += share;
      }
    }
  }

  const Problem* problem_;
  const Banks* banks_;
  Fitter* fitter_;
  u32 enough_ = 0;
  u32 fits_ = 0;
  Packing best_;
  std::tuple<u32, u32, u64> best_rating_;
  WebOrder best_order_;
  BankChoice best_choice_{};
};

}  // namespace regbudget::detail
