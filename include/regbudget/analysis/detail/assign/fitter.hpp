// First fit: each web in turn takes the lowest aligned place that is free for all of its pieces.
#pragma once

#include <regbudget/analysis/detail/assign/banks.hpp>
#include <regbudget/analysis/detail/assign/board.hpp>
#include <regbudget/analysis/detail/assign/packing.hpp>
#include <tuple>
#include <vector>

namespace regbudget::detail {

// How a web that may go in either bank chooses.
enum class BankChoice : u8 {
  first_until_full,  // As LLVM does.
  cheaper_then_first,
  cheaper_then_second,
};

class Fitter {
 public:
  Fitter(const Problem& problem, const Banks& banks, std::span<const Reserved> kept_back)
      : problem_(&problem), banks_(&banks) {
    std::tie(least_tops, least) = banks.lower_bound(problem);
    // A board grows with its registers. Far past any GPU's, webs are simply stacked.
    constexpr u32 most_tracked = 2048;
    u32 registers = greater(problem.most + (problem.most / 2), greater(least_tops[0], least_tops[1])) + 32;
    for (const Reserved& kept : kept_back) {
      if ((kept.from.kind == RegisterKind::sgpr) != (banks.sort == Sort::scalars)) continue;
      const u32 stop = lesser(saturate(u64{kept.from.first} + kept.count), most_tracked);
      for (u32 number = kept.from.first; number < stop; ++number)
        reserved_.push_back({bank_of(kept.from.kind), number});
      registers = greater(registers + (stop - lesser(stop, kept.from.first)), stop);
    }
    const bool uses_second = std::any_of(problem.webs.begin(), problem.webs.end(), [](const Web& web) {
      return web.kind == RegisterKind::agpr || web.kind == RegisterKind::avgpr;
    });
    boards_.assign(uses_second ? 2 : 1, Board{problem.columns, lesser(registers, most_tracked)});
  }

  // Places the fixed webs, and then those of `order`. A web goes where it saves a copy if that costs at most `goal`.
  const Packing& fit(std::span<const WebId> order, BankChoice choice, u32 goal) {
    start();
    for (const WebId id : order) put(id, choose(id, choice, goal));
    return packing_;
  }

  // The first fixed web that runs into another, or nothing.
  Maybe<WebId> start() {
    for (Board& board : boards_) board.clear();
    packing_ = {std::vector<Spot>(problem_->webs.size()), {}, {}};
    Maybe<WebId> clash;
    for (const WebId id : problem_->ids()) {
      const Web& web = (*problem_)[id];
      if (!web.fixed) continue;
      const Spot spot{bank_of(web.kind), *web.fixed};
      if (!clash && web.named != 0 && has(boards_[spot.bank].blocked(problem_->pieces[id.index]), spot.first))
        clash = id;
      put(id, spot);
    }
    return clash;
  }

  // Takes up `packing` again, and moves webs to where they save copies, within the registers that it has.
  Packing save_copies(Packing packing) {
    for (Board& board : boards_) board.clear();
    packing_ = std::move(packing);
    for (const WebId id : problem_->ids()) boards_[spot_of(id).bank].add(problem_->pieces[id.index], spot_of(id).first);
    constexpr u32 most_passes = 8;
    bool has_moved = true;
    for (u32 pass = 0; pass < most_passes && std::exchange(has_moved, false); ++pass) {
      for (const WebId id : problem_->ids()) has_moved = move_to_wish(id) || has_moved;
    }
    return measured(*problem_, std::move(packing_.spots));
  }

  // The weight of the wishes that `packing` grants.
  [[nodiscard]] u64 granted(const Packing& packing) const {
    u64 weight = 0;
    for (const Wish& wish : problem_->wishes.all())
      weight += wished(wish, packing) == packing.spots[wish.web.index] ? wish.weight : 0;
    return weight;
  }

  [[nodiscard]] std::span<const Spot> reserved() const { return reserved_; }

  ByBank least_tops{};
  u32 least = 0;

 private:
  static bool has(RegisterWords set, u32 number) { return ((set[number / 64] >> (number % 64)) & 1) != 0; }

  [[nodiscard]] Spot spot_of(WebId id) const { return packing_.spots[id.index]; }

  static Spot wished(const Wish& wish, const Packing& packing) {
    const Spot other = packing.spots[wish.other.index];
    const long long first = static_cast<long long>(other.first) + wish.distance;
    return {other.bank, other.first == none || first < 0 ? none : static_cast<u32>(first)};
  }

  void put(WebId id, Spot spot) {
    const Web& web = (*problem_)[id];
    packing_.spots[id.index] = spot;
    boards_[spot.bank].add(problem_->pieces[id.index], spot.first);
    packing_.count(web, spot);
  }

  RegisterWords blocked(WebId id, u32 bank) {
    const RegisterWords set = boards_[bank].blocked(problem_->pieces[id.index]);
    for (const Spot kept : reserved_) {
      const u32 reach = kept.bank == bank ? (*problem_)[id].width : 0;
      for (u32 first = over(kept.first + 1, reach); first <= kept.first; ++first)
        set[first / 64] |= u64{1} << (first % 64);
    }
    return set;
  }

  [[nodiscard]] bool is_free(const Web& web, Spot spot, RegisterWords set) const {
    return spot.first != none && spot.first % web.alignment == 0 &&
           spot.first + web.width <= boards_[spot.bank].registers() && !has(set, spot.first);
  }

  [[nodiscard]] Spot lowest(const Web& web, u32 bank, RegisterWords set) const {
    // Ones at the multiples of 1, 2 or 4.
    const u64 aligned = ~u64{0} / ((u64{1} << web.alignment) - 1);
    const u32 tracked = boards_[bank].registers();
    for (u32 word = 0; word < set.size(); ++word) {
      const u64 open = ~set[word] & aligned;
      if (open != 0 && (64 * word) + lowest_bit(open) + web.width <= tracked)
        return {bank, (64 * word) + lowest_bit(open)};
    }
    return {bank, saturate(round_up(greater(tracked, packing_.spans[bank]), web.alignment))};
  }

  [[nodiscard]] u64 weight_at(WebId id, Spot spot) const {
    u64 weight = 0;
    for (const Wish& wish : problem_->wishes[id.index]) weight += wished(wish, packing_) == spot ? wish.weight : 0;
    return weight;
  }

  // A value with thousands of copies would otherwise weigh each against all the others.
  [[nodiscard]] std::span<const Wish> first_wishes(WebId id) const {
    const std::span<const Wish> wishes = problem_->wishes[id.index];
    return wishes.first(lesser<std::size_t>(wishes.size(), 16));
  }

  // Lower is better: how far it overflows its bank, and then what the packing costs with it.
  [[nodiscard]] std::pair<u32, u32> price(const Web& web, Spot spot, u32 goal) const {
    ByBank tops{greater(packing_.tops[0], least_tops[0]), greater(packing_.tops[1], least_tops[1])};
    tops[spot.bank] = greater(tops[spot.bank], spot.first + web.named);
    return {over(spot.first + web.width, banks_->sizes[spot.bank]), greater(banks_->cost(tops), goal)};
  }

  Spot best_in_bank(WebId id, u32 bank, u32 goal) {
    const Web& web = (*problem_)[id];
    const RegisterWords set = blocked(id, bank);
    const Spot low = lowest(web, bank, set);
    Spot best = low;
    u64 most = 0;
    for (const Wish& wish : first_wishes(id)) {
      const Spot spot = wished(wish, packing_);
      if (spot.bank != bank || !is_free(web, spot, set) || price(web, spot, goal) > price(web, low, goal)) continue;
      if (const u64 weight = weight_at(id, spot); weight > most) {
        most = weight;
        best = spot;
      }
    }
    return best;
  }

  Spot choose(WebId id, BankChoice choice, u32 goal) {
    const Web& web = (*problem_)[id];
    if (web.kind != RegisterKind::avgpr) return best_in_bank(id, bank_of(web.kind), goal);
    const Spot first = best_in_bank(id, 0, goal);
    const Spot second = best_in_bank(id, 1, goal);
    const auto rating = [&](Spot spot) {
      const auto [overflow, cost] = price(web, spot, goal);
      return std::tuple{overflow, choice == BankChoice::first_until_full ? 0 : cost, ~weight_at(id, spot)};
    };
    if (rating(first) == rating(second)) return choice == BankChoice::cheaper_then_second ? second : first;
    return rating(first) < rating(second) ? first : second;
  }

  bool move_to_wish(WebId id) {
    const Web& web = (*problem_)[id];
    const Spot old = spot_of(id);
    for (const Wish& wish : web.fixed ? std::span<const Wish>{} : first_wishes(id)) {
      const Spot spot = wished(wish, packing_);
      if (spot.first == none || (web.kind != RegisterKind::avgpr && spot.bank != old.bank) ||
          spot.first + web.named > packing_.tops[spot.bank] || spot.first + web.width > packing_.spans[spot.bank] ||
          weight_at(id, spot) <= weight_at(id, old))
        continue;
      boards_[old.bank].remove(problem_->pieces[id.index], old.first);
      const bool moves = is_free(web, spot, blocked(id, spot.bank));
      put(id, moves ? spot : old);
      if (moves) return true;
    }
    return false;
  }

  const Problem* problem_;
  const Banks* banks_;
  std::vector<Spot> reserved_;
  std::vector<Board> boards_;
  Packing packing_;
};

}  // namespace regbudget::detail
