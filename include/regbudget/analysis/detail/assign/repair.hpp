// Lowers the top of a packing by eviction, where no order of first fit does.
//
// The webs above the new top are taken off. Each in turn goes where the webs in its way weigh least, and those are
// taken off instead. A web weighs more each time that it is evicted, so the hard ones settle and the easy ones go
// around them. Work is counted, so that the cost stays in proportion to the function.
#pragma once

#include <regbudget/analysis/detail/assign/fitter.hpp>
#include <vector>

namespace regbudget::detail {

class Repair {
 public:
  explicit Repair(const Problem& problem)
      : problem_(&problem), neighbours_(problem.webs.size()), is_known_(problem.webs.size()) {}

  // True, with `packing` changed, if every web then lies within `room`. It takes what it does off `work`.
  bool lower(Packing& packing, const Room& room, u64& work) {
    spots_ = packing.spots;
    weights_.resize(spots_.size());
    waiting_.clear();
    for (const WebId id : problem_->ids()) {
      const Web& web = (*problem_)[id];
      weights_[id.index] = web.width;
      if (web.named == 0 || spots_[id.index].first < room.starts(web, spots_[id.index].bank)) continue;
      if (web.fixed) return false;
      take_off(id);
    }
    spent_ = spots_.size();
    bool is_stuck = false;
    for (std::size_t next = 0; next < waiting_.size() && !is_stuck; ++next)
      is_stuck = spent_ > work || !put_back(waiting_[next], room);
    work = over(work, spent_);
    if (is_stuck) return false;
    packing = measured(*problem_, std::move(spots_));
    return true;
  }

 private:
  // Bit d says that the two collide if `web` begins d - 31 registers below the web whose neighbour it is.
  struct Neighbour {
    WebId web;
    u64 distances;
  };

  static constexpr u32 furthest = 31;
  static constexpr u64 immovable = u64{1} << 48;

  [[nodiscard]] u64 collisions(WebId own, WebId other) {
    u64 distances = 0;
    for (const Piece& theirs : problem_->pieces[other.index]) {
      RegisterMask meeting = 0;
      for (const Piece& ours : problem_->pieces[own.index])
        meeting |= ours.start < theirs.stop && theirs.start < ours.stop ? ours.registers : 0;
      for (; meeting != 0; meeting &= meeting - 1)
        distances |= u64{theirs.registers} << (furthest - lowest_bit(meeting));
      spent_ += problem_->pieces[own.index].size();
    }
    return distances;
  }

  // Most webs are never evicted, so their neighbours are never looked for.
  const std::vector<Neighbour>& neighbours(WebId id) {
    std::vector<Neighbour>& found = neighbours_[id.index];
    if (is_known_[id.index]) return found;
    is_known_[id.index] = true;
    const Web& web = (*problem_)[id];
    for (const WebId other : problem_->ids()) {
      if (other == id || (*problem_)[other].stop <= web.start || web.stop <= (*problem_)[other].start) continue;
      if (const u64 distances = collisions(id, other); distances != 0) found.push_back({other, distances});
    }
    spent_ += problem_->webs.size();
    return found;
  }

  void take_off(WebId id) {
    spots_[id.index].first = none;
    waiting_.push_back(id);
  }

  // By bank and first register, the weight of what is in the way of `id`.
  void weigh_places(WebId id, const Room& room) {
    const Web& web = (*problem_)[id];
    for (const u32 bank : {0U, 1U}) {
      const bool may_use = web.kind == RegisterKind::avgpr || bank_of(web.kind) == bank;
      in_the_way_[bank].assign(may_use ? room.starts(web, bank) : 0, 0);
      spent_ += in_the_way_[bank].size();
    }
    const auto block = [&](Spot at, u64 distances, u64 weight) {
      for (; distances != 0; distances &= distances - 1) {
        const u64 first = u64{at.first} + lowest_bit(distances) - furthest;
        if (first < in_the_way_[at.bank].size()) in_the_way_[at.bank][first] += weight;
        ++spent_;
      }
    };
    for (const Neighbour& other : neighbours(id)) {
      const Spot at = spots_[other.web.index];
      if (at.first != none)
        block(at, other.distances, (*problem_)[other.web].fixed ? immovable : weights_[other.web.index]);
    }
    for (const Spot kept : room.reserved)
      block(kept, (~u64{0} >> (64 - web.width)) << (furthest + 1 - web.width), immovable);
  }

  // Up to twice as much, by a fixed sequence, so that the same webs do not evict each other for ever.
  u64 shaken(u64 weight) {
    noise_ = (noise_ * 1'664'525) + 1'013'904'223;
    return weight + (weight * (noise_ >> 24) / 256);
  }

  bool put_back(WebId id, const Room& room) {
    weigh_places(id, room);
    Spot best;
    u64 lightest = immovable;
    for (const u32 bank : {0U, 1U}) {
      for (u32 first = 0; first < in_the_way_[bank].size(); first += (*problem_)[id].alignment) {
        const u64 weight = shaken(in_the_way_[bank][first]);
        if (weight >= lightest) continue;
        lightest = weight;
        best = {bank, first};
      }
    }
    if (best.first == none) return false;
    for (const Neighbour& other : lightest == 0 ? std::span<const Neighbour>{} : neighbours(id)) {
      const Spot at = spots_[other.web.index];
      const u64 distance = u64{best.first} + furthest - at.first;
      if (at.first == none || at.bank != best.bank || distance > u64{2} * furthest ||
          ((other.distances >> distance) & 1) == 0)
        continue;
      weights_[other.web.index] += (*problem_)[other.web].width;
      take_off(other.web);
    }
    spots_[id.index] = best;
    return true;
  }

  const Problem* problem_;
  // By web.
  std::vector<std::vector<Neighbour>> neighbours_;
  std::vector<bool> is_known_;
  std::vector<Spot> spots_;
  std::vector<u64> weights_;
  std::vector<WebId> waiting_;
  std::array<std::vector<u64>, 2> in_the_way_;
  u64 spent_ = 0;
  u32 noise_ = 0;
};

}  // namespace regbudget::detail
