// Fits an assignment into fewer registers by eviction, where no order of first fit does.
//
// Idea: unassign the bundles that lie above the new limit. Each in turn takes the registers whose interfering bundles
// weigh least, and evicts those. An eviction raises a bundle's weight, so bundles that are hard to place end up
// staying.
// Invariant: assigned bundles never interfere, and the caller's map changes only on success.
// Cost: the caller gives a number of steps, and the search gives up when they are spent.
#pragma once

#include <regbudget/analysis/detail/assign/first_fit.hpp>
#include <vector>

namespace regbudget::detail {

class Evictor {
 public:
  explicit Evictor(const Problem& problem)
      : problem_(&problem), interferences_(problem.bundles.size()), is_known_(problem.bundles.size()) {}

  // True, with `map` changed, if every bundle could be brought within `limits`. Subtracts its steps from `work`.
  bool lower(RegMap& map, const BankLimits& limits, u64& work) {
    regs_ = map.regs;
    weights_.resize(regs_.size());
    waiting_.clear();
    for (const BundleId id : problem_->ids()) {
      const Bundle& bundle = (*problem_)[id];
      weights_[id.index] = bundle.width;
      if (bundle.named == 0 || regs_[id.index].first < limits.starts(bundle, regs_[id.index].bank)) continue;
      if (bundle.fixed) return false;
      unassign(id);
    }
    spent_ = regs_.size();
    bool is_stuck = false;
    for (std::size_t next = 0; next < waiting_.size() && !is_stuck; ++next)
      is_stuck = spent_ > work || !reassign(waiting_[next], limits);
    work = saturating_sub(work, spent_);
    if (is_stuck) return false;
    map = with_counts(*problem_, std::move(regs_));
    return true;
  }

 private:
  // A bundle that is live at the same time as a given one. Bit d of `distances` is set if the two would share a
  // register when the given bundle begins d - 31 registers above `bundle`.
  struct Interference {
    BundleId bundle;
    u64 distances;
  };

  static constexpr u32 furthest = 31;
  static constexpr u64 immovable = u64{1} << 48;

  [[nodiscard]] u64 conflicts(BundleId own, BundleId other) {
    u64 distances = 0;
    for (const ColumnSegment& theirs : problem_->segments[other.index]) {
      RegisterMask meeting = 0;
      for (const ColumnSegment& ours : problem_->segments[own.index])
        meeting |= ours.start < theirs.stop && theirs.start < ours.stop ? ours.registers : 0;
      for (; meeting != 0; meeting &= meeting - 1)
        distances |= u64{theirs.registers} << (furthest - lowest_bit(meeting));
      spent_ += problem_->segments[own.index].size();
    }
    return distances;
  }

  // Most bundles are never evicted, so their interferences are never looked for.
  const std::vector<Interference>& interferences(BundleId id) {
    std::vector<Interference>& found = interferences_[id.index];
    if (is_known_[id.index]) return found;
    is_known_[id.index] = true;
    const Bundle& bundle = (*problem_)[id];
    for (const BundleId other : problem_->ids()) {
      if (other == id || (*problem_)[other].stop <= bundle.start || bundle.stop <= (*problem_)[other].start) continue;
      if (const u64 distances = conflicts(id, other); distances != 0) found.push_back({other, distances});
    }
    spent_ += problem_->bundles.size();
    return found;
  }

  void unassign(BundleId id) {
    regs_[id.index].first = none;
    waiting_.push_back(id);
  }

  // For each bank and first register, sums the weights of the bundles that `id` would evict there.
  void weigh_interference(BundleId id, const BankLimits& limits) {
    const Bundle& bundle = (*problem_)[id];
    for (const u32 bank : {0U, 1U}) {
      const bool may_use = bundle.kind == RegisterKind::avgpr || bank_of(bundle.kind) == bank;
      eviction_cost_[bank].assign(may_use ? limits.starts(bundle, bank) : 0, 0);
      spent_ += eviction_cost_[bank].size();
    }
    const auto block = [&](PhysReg at, u64 distances, u64 weight) {
      for (; distances != 0; distances &= distances - 1) {
        const u64 first = u64{at.first} + lowest_bit(distances) - furthest;
        if (first < eviction_cost_[at.bank].size()) eviction_cost_[at.bank][first] += weight;
        ++spent_;
      }
    };
    for (const Interference& other : interferences(id)) {
      const PhysReg at = regs_[other.bundle.index];
      if (at.first != none)
        block(at, other.distances, (*problem_)[other.bundle].fixed ? immovable : weights_[other.bundle.index]);
    }
    for (const PhysReg kept : limits.reserved)
      block(kept, (~u64{0} >> (64 - bundle.width)) << (furthest + 1 - bundle.width), immovable);
  }

  // Scales `weight` by a repeatable random factor from 1 to 2, so that two bundles do not evict each other for ever.
  u64 with_jitter(u64 weight) {
    noise_ = (noise_ * 1'664'525) + 1'013'904'223;
    return weight + (weight * (noise_ >> 24) / 256);
  }

  bool reassign(BundleId id, const BankLimits& limits) {
    weigh_interference(id, limits);
    PhysReg best;
    u64 lightest = immovable;
    for (const u32 bank : {0U, 1U}) {
      for (u32 first = 0; first < eviction_cost_[bank].size(); first += (*problem_)[id].alignment) {
        const u64 weight = with_jitter(eviction_cost_[bank][first]);
        if (weight >= lightest) continue;
        lightest = weight;
        best = {bank, first};
      }
    }
    if (best.first == none) return false;
    for (const Interference& other : lightest == 0 ? std::span<const Interference>{} : interferences(id)) {
      const PhysReg at = regs_[other.bundle.index];
      const u64 distance = u64{best.first} + furthest - at.first;
      if (at.first == none || at.bank != best.bank || distance > u64{2} * furthest ||
          ((other.distances >> distance) & 1) == 0)
        continue;
      weights_[other.bundle.index] += (*problem_)[other.bundle].width;
      unassign(other.bundle);
    }
    regs_[id.index] = best;
    return true;
  }

  const Problem* problem_;
  // By bundle.
  std::vector<std::vector<Interference>> interferences_;
  std::vector<bool> is_known_;
  std::vector<PhysReg> regs_;
  std::vector<u64> weights_;
  std::vector<BundleId> waiting_;
  std::array<std::vector<u64>, 2> eviction_cost_;
  u64 spent_ = 0;
  u32 noise_ = 0;
};

}  // namespace regbudget::detail
