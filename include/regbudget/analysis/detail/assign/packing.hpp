// A place for every web.
#pragma once

#include <regbudget/analysis/detail/assign/problem.hpp>
#include <span>
#include <vector>

namespace regbudget::detail {

struct Spot {
  u32 bank = 0;
  u32 first = none;

  friend constexpr bool operator==(Spot, Spot) = default;
};

struct Packing {
  // By web.
  std::vector<Spot> spots;
  // The registers that each bank is charged, and those that its whole tuples span.
  ByBank tops{};
  ByBank spans{};

  void count(const Web& web, Spot spot) {
    if (web.named == 0) return;
    tops[spot.bank] = greater(tops[spot.bank], spot.first + web.named);
    spans[spot.bank] = greater(spans[spot.bank], spot.first + web.width);
  }
};

inline Packing measured(const Problem& problem, std::vector<Spot> spots) {
  Packing packing{std::move(spots)};
  for (const WebId id : problem.ids()) packing.count(problem[id], packing.spots[id.index]);
  return packing;
}

// Limits on the tops and the spans of a packing.
struct Room {
  ByBank tops{};
  ByBank spans{};
  std::span<const Spot> reserved{};

  // How many first registers leave `web` within the limits.
  [[nodiscard]] u32 starts(const Web& web, u32 bank) const {
    return lesser(over(tops[bank] + 1, web.named), over(spans[bank] + 1, web.width));
  }
};

}  // namespace regbudget::detail
