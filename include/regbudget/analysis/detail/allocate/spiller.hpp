// Chooses the spans to spill, so that the pressure is within the budget at every point.
//
// Idea: a greedy cover, for the hottest blocks first. Spans are taken by their cost for each point of excess that they
// cover, and then given back wherever later ones made them needless. `place_spills` prices a unit that is live across
// blocks, and in the end puts its stores and reloads where they run least.
// Cost: for each factor of 8 between the blocks' frequencies, a sort of the spans and a minimum cut for each such unit.
#pragma once

#include <cmath>
#include <numeric>
#include <regbudget/analysis/detail/allocate/spans.hpp>
#include <regbudget/analysis/detail/range_min.hpp>
#include <regbudget/analysis/detail/sorting.hpp>
#include <regbudget/analysis/spill_placement.hpp>
#include <set>
#include <vector>

namespace regbudget::detail {

class Spiller {
 public:
  Spiller(const FileTask& task, const Variables& variables, Spans& spans)
      : task_(&task), variables_(&variables), spans_(&spans), points_(point_count(task.function())) {
    sizes_ = split_banks();
  }

  // Sets `is_spilled` afresh, so that `margins`, by point, registers stay free if they can.
  void run(std::span<const u32> margins) {
    for (u32 index = 0; index < spans_->size(); ++index) span({index}).is_chosen = span({index}).is_spilled = false;
    std::set<int, std::greater<>> tiers;
    for (const LoweredBlock& block : task_->lowered->blocks) tiers.insert(tier_of(block.weight));
    BySet room = slack(margins);
    for (const int tier : tiers) {
      if (relieve(tier, room) && tier != *tiers.rbegin()) room = slack(margins);
    }
    for (const UnitId id : spans_->units()) {
      if (std::ranges::any_of(spans_->of(id), [&](SpanId own) { return span(own).is_chosen; })) spill(id);
    }
  }

  // The point of `points` at which the least room is left.
  [[nodiscard]] ProgPoint tightest(Interval points) const {
    const BySet room = slack(std::vector<u32>(points_));
    return *std::ranges::min_element(std::views::iota(points.start, points.stop), {}, [&](ProgPoint point) {
      return lesser(lesser(room[0][point], room[1][point]), room[2][point]);
    });
  }

 private:
  // By point: for what is bound to the first bank, for what is bound to the second, and for all.
  using BySet = std::array<std::vector<int>, 3>;
  static constexpr u32 both_banks = 2;

  struct Candidate {
    double price;
    UnitId unit;
    SpanId span;
  };

  static int tier_of(double weight) { return std::ilogb(weight) / 3; }
  static IdRange<Id<ProgPoint>> range_of(const Span& span) { return {{span.start}, {span.stop}}; }

  [[nodiscard]] Span& span(SpanId id) const { return (*spans_)[id]; }

  [[nodiscard]] u32 set_of(BundleId id) const {
    const RegisterKind kind = variables_->live.bundles[id.index].kind;
    return kind == RegisterKind::avgpr ? both_banks : bank_of(kind);
  }

  // The registers that the rigid variables and the spans that `counts` take. Those past `sizes` are nobody's loss.
  [[nodiscard]] BySet pressure(const ByBank& sizes, auto counts) const {
    BySet changes;
    changes.fill(std::vector<int>(points_ + 1));
    const auto add = [&](u32 set, Interval points, int registers) {
      for (const u32 each : {set, both_banks}) {
        changes[each][points.start] += registers;
        changes[each][points.stop] -= registers;
        if (set == both_banks) break;
      }
    };
    for (const BundleSegment& segment : variables_->live.segments) {
      if (!variables_->is_rigid[segment.bundle.index]) continue;
      const u32 set = set_of(segment.bundle);
      const u32 within =
          lesser(saturating_sub(sizes[set % 2], variables_->live.bundles[segment.bundle.index].fixed.value_or(0)), 32U);
      add(set, {segment.start, segment.stop}, std::popcount(segment.registers & ((u64{1} << within) - 1)));
    }
    for (const UnitId id : spans_->units()) {
      for (const SpanId own : spans_->of(id)) {
        if (counts(span(own)))
          spans_->each_live_part(id, span(own), [&](Interval part) { add(set_of(spans_->owner(id).bundle), part, 1); });
      }
    }
    for (std::vector<int>& set : changes) std::partial_sum(set.begin(), set.end(), set.begin());
    return changes;
  }

  // On a shared file, the `accum_offset` at which the least is over.
  [[nodiscard]] ByBank split_banks() const {
    const Banks& banks = task_->banks;
    const auto with_first = [&](u32 first) { return ByBank{first, banks.most_at(banks.allowed, 1, {first, 0})}; };
    ByBank best = with_first(banks.most_at(banks.allowed, 0, {}));
    if (best[1] == banks.sizes[1]) return best;
    const BySet all = pressure({}, [](const Span&) { return true; });
    const BySet needed = pressure({}, [](const Span& own) { return own.is_needed; });
    const auto excess = [&](const ByBank& sizes) {
      std::pair<int, double> sums;
      for (ProgPoint point = 0; point < points_; ++point) {
        for (const u32 bank : {0U, 1U}) {
          sums.first = greater(sums.first, needed[bank][point] - static_cast<int>(sizes[bank]));
          sums.second += spans_->weight(point) * greater(all[bank][point] - static_cast<int>(sizes[bank]), 0);
        }
      }
      return sums;
    };
    auto least = excess(best);
    const auto most_agprs = static_cast<u32>(*std::ranges::max_element(all[1]));
    for (ByBank sizes = best; sizes[0] > accum_alignment && sizes[1] < most_agprs;) {
      sizes = with_first(round_down(sizes[0] - 1, accum_alignment));
      if (const auto now = excess(sizes); now < least) std::tie(least, best) = std::pair{now, sizes};
    }
    return best;
  }

  [[nodiscard]] BySet slack(std::span<const u32> margins) const {
    BySet room = pressure(sizes_, [](const Span& own) { return !own.is_chosen; });
    const std::array sizes{sizes_[0], sizes_[1], sizes_[0] + sizes_[1]};
    for (u32 set = 0; set < room.size(); ++set) {
      for (ProgPoint point = 0; point < points_; ++point)
        room[set][point] = static_cast<int>(saturating_sub(sizes[set], margins[point])) - room[set][point];
    }
    return room;
  }

  // False if no block of that tier is over.
  bool relieve(int tier, const BySet& room) {
    // By set, how many of the points before each one have an excess that a unit of that set would lower.
    std::array<std::vector<u32>, 3> over;
    for (u32 set = 0; set < over.size(); ++set) {
      over[set].push_back(0);
      for (ProgPoint point = 0; point < points_; ++point) {
        const bool is_over =
            lesser(room[set][point], room[both_banks][point]) < 0 && tier_of(spans_->weight(point)) == tier;
        over[set].push_back(over[set].back() + (is_over ? 1 : 0));
      }
    }
    if (over[0].back() == 0 && over[1].back() == 0) return false;
    std::vector<Candidate> candidates;
    for (const UnitId id : spans_->units()) add_candidates(id, over[set_of(spans_->owner(id).bundle)], candidates);
    sort_stably(candidates, &Candidate::price);

    std::array<RangeMin, 3> left{RangeMin{room[0]}, RangeMin{room[1]}, RangeMin{room[2]}};
    // Chooses the span if it has a point with less than `enough` room, and otherwise gives it back.
    const auto decide = [&](const Candidate& candidate, int enough) {
      Span& own = span(candidate.span);
      const u32 set = set_of(spans_->owner(candidate.unit).bundle);
      const bool helps = lesser(left[set].least(range_of(own)), left[both_banks].least(range_of(own))) < enough;
      if (std::exchange(own.is_chosen, helps) == helps) return;
      left[both_banks].add(range_of(own), helps ? 1 : -1);
      if (set != both_banks) left[set].add(range_of(own), helps ? 1 : -1);
    };
    for (const Candidate& candidate : candidates) decide(candidate, 0);
    for (const Candidate& candidate : candidates | std::views::reverse) {
      if (span(candidate.span).is_chosen) decide(candidate, 1);
    }
    return true;
  }

  // True if the span and its neighbours in the block reach no edge, so that its cost is a store and a reload.
  [[nodiscard]] bool is_local(SpanId id) const {
    const auto is_free_end = [&](u32 index) { return span({index}).is_at_block_end && !span({index}).is_needed; };
    const bool follows_one = span(id).follows && is_free_end(id.index - 1);
    const bool precedes_one =
        id.index + 1 < spans_->size() && span({id.index + 1}).follows && is_free_end(id.index + 1);
    return !span(id).is_at_block_end && !follows_one && !precedes_one;
  }

  void add_candidates(UnitId id, std::span<const u32> over, std::vector<Candidate>& candidates) {
    const auto covered = [&](SpanId own) { return over[span(own).stop] - over[span(own).start]; };
    std::vector<SpanId> local;
    std::vector<SpanId> global;
    double writes = 0;
    double covered_by_global = 0;
    for (const SpanId own : spans_->of(id)) {
      writes += span(own).is_written ? span(own).weight : 0;
      if (span(own).is_needed || span(own).is_chosen || covered(own) == 0) continue;
      (is_local(own) ? local : global).push_back(own);
      covered_by_global += is_local(own) ? 0 : covered(own);
    }
    // One store after each write can serve all of the unit's spills.
    const double stores = writes / static_cast<double>(local.size() + (global.empty() ? 0 : 1));
    for (const SpanId own : local)
      candidates.push_back({(span(own).weight + lesser(span(own).weight, stores)) / covered(own), id, own});
    if (global.empty()) return;
    const bool has_chosen = std::ranges::any_of(spans_->of(id), [&](SpanId own) { return span(own).is_chosen; });
    const double before = has_chosen ? place(id).cost : 0;
    for (const SpanId own : global) span(own).is_chosen = true;
    const double reloads = (place(id).cost - before) / 2;
    for (const SpanId own : global) {
      span(own).is_chosen = false;
      candidates.push_back({(reloads + lesser(reloads, stores)) / covered_by_global, id, own});
    }
  }

  // Each span of the unit is a block of this problem.
  [[nodiscard]] SpillPlacement place(UnitId id) const {
    const IdRange<SpanId> own = spans_->of(id);
    const auto block = [&](SpanId one) { return BlockId{one.index - own.first.index}; };
    std::vector<Edge> edges;
    for (const auto& [from, to] : spans_->edges(id)) edges.push_back({block(from), block(to)});
    std::vector<double> frequencies;
    std::vector<std::vector<Location>> needs(own.size());
    for (const SpanId one : own) {
      if (span(one).follows) edges.push_back({block({one.index - 1}), block(one)});
      // A span at the end of a block has no gap, so its two ends agree, and nothing outweighs its need.
      if (span(one).is_at_block_end) edges.push_back({block(one), block(one)});
      frequencies.push_back(span(one).is_at_block_end ? 4.0 * own.size() : span(one).weight);
      if (span(one).is_needed || span(one).is_chosen)
        needs[block(one).index] = {span(one).is_needed ? Location::in_register : Location::in_memory};
    }
    return *place_spills(*make_control_flow(own.size(), edges), frequencies, needs);
  }

  void spill(UnitId id) {
    const IdRange<SpanId> own = spans_->of(id);
    const bool crosses = std::ranges::any_of(own, [&](SpanId one) { return span(one).is_chosen && !is_local(one); });
    const SpillPlacement placement = crosses ? place(id) : SpillPlacement{};
    for (const SpanId one : own) {
      span(one).is_spilled = span(one).is_chosen;
      if (!crosses || span(one).is_needed || is_local(one)) continue;
      const auto [entry, exit] = placement.blocks[one.index - own.first.index];
      span(one).is_spilled |= entry == Location::in_memory || exit == Location::in_memory;
    }
  }

  const FileTask* task_;
  const Variables* variables_;
  Spans* spans_;
  ProgPoint points_;
  ByBank sizes_{};
};

}  // namespace regbudget::detail
