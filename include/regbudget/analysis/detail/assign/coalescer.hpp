// Merges bundles, so that the moves between them vanish.
//
// Idea: Chaitin's test, for each register. Two may become one unless either is written while the other is live. A move
// that vanishes with the merge is no write, so a copy or a slice shares the registers of a source that lives on. Nor
// are two moves that bring the same bits at once. Invariant: wherever two members of a group are live in one register,
// they hold the same bits. Cost: a merge visits the intervals and writes of the smaller side. A bundle that no move
// names costs nothing.
#pragma once

#include <array>
#include <functional>
#include <ranges>
#include <regbudget/analysis/detail/assign/bundle.hpp>
#include <regbudget/analysis/detail/assign/intervals.hpp>
#include <utility>
#include <vector>

namespace regbudget::detail {

struct BundleWrite {
  BundleId bundle{};
  ProgPoint point = 0;
  RegisterMask registers = 0;
  // For a move, where the lowest of them comes from. The others follow.
  Maybe<BundleRegister> source{};
};

// Its arguments name the bundles as they were given.
class Coalescer {
 public:
  // It keeps a reference to `live`.
  Coalescer(const LiveBundles& live, std::span<const BundleWrite> writes)
      : given_(&live),
        bundles_(live.bundles),
        segments_(size_of(bundles_), live.segments, bundle_index, std::identity{}),
        writes_(size_of(bundles_), writes, bundle_index, std::identity{}),
        groups_(bundles_.size()) {
    positions_.reserve(groups_.size());
    for (u32 index = 0; index < groups_.size(); ++index) positions_.push_back({{index}, 0});
  }

  // The same register, in the bundle that leads its group.
  [[nodiscard]] BundleRegister position(BundleRegister own) const { return positions_[own.bundle.index] + own.offset; }
  [[nodiscard]] const Bundle& merged(BundleId id) const { return bundles_[positions_[id.index].bundle.index]; }

  [[nodiscard]] bool is_live(BundleRegister own, ProgPoint point) { return track(own).live.contains(point); }

  // Keeps every other value out of that register for a while.
  void occupy(BundleRegister own, Interval interval) {
    Track added{{}, {{interval.start}}};
    added.live.add(interval);
    track(own).add(added);
    groups_[position(own).bundle.index].has_changed = true;
    if (const Bundle& bundle = merged(own.bundle); bundle.fixed && has_physical_)
      physical(bundle, position(own).offset).add(added);
  }

  // True if the two are one register afterwards. A free bundle that joins a fixed one is fixed too.
  bool merge(BundleRegister a, BundleRegister b) {
    Merge merge{position(a), position(b)};
    if (merge.lower.bundle == merge.upper.bundle) return merge.lower == merge.upper;
    if (merge.lower.offset < merge.upper.offset) std::swap(merge.lower, merge.upper);
    const Bundle lower = merged(merge.lower.bundle);
    const Bundle upper = merged(merge.upper.bundle);
    const Maybe<Bundle> both = joined(lower, upper, merge.offset());
    if (!both) return false;
    std::vector<Track>& low = load(merge.lower.bundle).tracks;
    std::vector<Track>& high = load(merge.upper.bundle).tracks;
    if (lower.fixed.has_value() != upper.fixed.has_value()) {
      if (!(lower.fixed ? fix(high, merge.offset(), *both, merge) : fix(low, 0, *both, merge))) return false;
    } else {
      for (u32 number = merge.offset(); number < lesser(lower.width, merge.offset() + upper.width); ++number) {
        if (interfere(low[number], high[number - merge.offset()], merge, number)) return false;
      }
    }
    unite(merge, *both);
    return true;
  }

  // The groups as bundles. `new_ids` gets, for each old bundle, where it begins now.
  LiveBundles finish(std::vector<BundleRegister>& new_ids) const {
    LiveBundles result{{}, {}, given_->of_value};
    result.segments.reserve(given_->segments.size());
    new_ids.resize(groups_.size());
    for (u32 index = 0; index < groups_.size(); ++index) {
      if (positions_[index].bundle.index != index) continue;
      const BundleId id = new_ids[index].bundle = {size_of(result.bundles)};
      result.bundles.push_back(bundles_[index]);
      add_segments(index, id, result.segments);
    }
    for (u32 index = 0; index < groups_.size(); ++index)
      new_ids[index] = {new_ids[positions_[index].bundle.index].bundle, positions_[index].offset};
    for (Maybe<BundleRegister>& own : result.of_value) {
      if (own) own = new_ids[own->bundle.index] + own->offset;
    }
    return result;
  }

 private:
  static constexpr auto bundle_index = [](const auto& item) { return item.bundle.index; };

  struct Write {
    ProgPoint point = 0;
    Maybe<BundleRegister> source{};
  };

  // What happens in one register.
  struct Track {
    Intervals live;
    // In order.
    std::vector<Write> writes;

    [[nodiscard]] std::size_t size() const { return live.all().size() + writes.size(); }

    void add(const Write& write) {
      writes.insert(std::ranges::upper_bound(writes, write.point, {}, &Write::point), write);
    }

    void add(const Track& other) {
      for (const Interval interval : other.live.all()) live.add(interval);
      for (const Write& write : other.writes) add(write);
    }
  };

  // Both lists are empty until the group is needed.
  struct Group {
    std::vector<BundleId> members;
    std::vector<Track> tracks;
    // Whether its tracks differ from the segments that were given.
    bool has_changed = false;
  };

  // Two registers that are to be one. The group of `lower` begins no higher than the other.
  struct Merge {
    BundleRegister lower;
    BundleRegister upper;

    [[nodiscard]] u32 offset() const { return lower.offset - upper.offset; }
  };

  Group& load(BundleId leader) {
    Group& group = groups_[leader.index];
    if (!group.members.empty()) return group;
    group.members = {leader};
    group.tracks.resize(bundles_[leader.index].width);
    // The segments were found from the end.
    for (const BundleSegment& segment : segments_[leader.index] | std::views::reverse) {
      for (RegisterMask rest = segment.registers; rest != 0; rest &= rest - 1)
        group.tracks[lowest_bit(rest)].live.add({segment.start, segment.stop});
    }
    for (const BundleWrite& write : writes_[leader.index]) {
      for (RegisterMask rest = write.registers; rest != 0; rest &= rest - 1) {
        const u32 distance = lowest_bit(rest) - lowest_bit(write.registers);
        group.tracks[lowest_bit(rest)].add(Write{write.point, write.source ? *write.source + distance : write.source});
      }
    }
    return group;
  }

  Track& track(BundleRegister own) { return load(position(own).bundle).tracks[position(own).offset]; }

  // All that is fixed to register `number` of a fixed bundle.
  Track& physical(const Bundle& bundle, u32 number) {
    if (!std::exchange(has_physical_, true)) {
      for (u32 index = 0; index < groups_.size(); ++index) {
        const Bundle& other = bundles_[index];
        for (u32 own = 0; other.fixed && positions_[index].bundle.index == index && own < other.width; ++own)
          physical_track(other, own).add(load({index}).tracks[own]);
      }
    }
    return physical_track(bundle, number);
  }

  Track& physical_track(const Bundle& bundle, u32 number) {
    std::vector<Track>& bank = physical_[bundle.kind == RegisterKind::agpr ? 1 : 0];
    bank.resize(greater(size_of(bank), *bundle.fixed + bundle.width));
    return bank[*bundle.fixed + number];
  }

  // Puts free tracks at their physical registers, from number `offset` of `both` on, if nothing is in the way there.
  bool fix(const std::vector<Track>& tracks, u32 offset, const Bundle& both, const Merge& merge) {
    for (u32 number = 0; number < tracks.size(); ++number) {
      if (interfere(tracks[number], physical(both, offset + number), merge, offset + number)) return false;
    }
    for (u32 number = 0; number < tracks.size(); ++number) physical(both, offset + number).add(tracks[number]);
    return true;
  }

  // The two would be register `number` of the merged group.
  [[nodiscard]] bool interfere(const Track& a, const Track& b, const Merge& merge, u32 number) const {
    const auto remains = [&](const Write& write, const Track& other) {
      if (!write.source) return true;
      const BundleRegister from = position(*write.source);
      const auto is_twin = [&](const Write& twin) { return twin.source && position(*twin.source) == from; };
      return from != BundleRegister{merge.lower.bundle, number} &&
             from + merge.offset() != BundleRegister{merge.upper.bundle, number} &&
             std::ranges::none_of(std::ranges::equal_range(other.writes, write.point, {}, &Write::point), is_twin);
    };
    const Track& shorter = a.size() < b.size() ? a : b;
    const Track& longer = a.size() < b.size() ? b : a;
    for (const Interval interval : shorter.live.all()) {
      for (auto write = std::ranges::lower_bound(longer.writes, interval.start, {}, &Write::point);
           write != longer.writes.end() && write->point < interval.stop; ++write) {
        if (remains(*write, shorter)) return true;
      }
    }
    return std::ranges::any_of(shorter.writes, [&](const Write& write) {
      return longer.live.contains(write.point) && remains(write, longer);
    });
  }

  void unite(const Merge& merge, const Bundle& both) {
    BundleId kept = merge.lower.bundle;
    BundleId dropped = merge.upper.bundle;
    if (merge.offset() != 0) {
      Group& upper = groups_[dropped.index];
      upper.tracks.insert(upper.tracks.begin(), merge.offset(), Track{});
      for (const BundleId member : upper.members) positions_[member.index].offset += merge.offset();
    }
    if (groups_[kept.index].members.size() < groups_[dropped.index].members.size()) std::swap(kept, dropped);
    Group& group = groups_[kept.index];
    Group other = std::move(groups_[dropped.index]);
    for (const BundleId member : other.members) positions_[member.index].bundle = kept;
    group.members.insert(group.members.end(), other.members.begin(), other.members.end());
    group.tracks.resize(both.width);
    for (u32 number = 0; number < other.tracks.size(); ++number) {
      if (group.tracks[number].size() < other.tracks[number].size())
        std::swap(group.tracks[number], other.tracks[number]);
      group.tracks[number].add(other.tracks[number]);
    }
    group.has_changed = true;
    bundles_[kept.index] = both;
  }

  void add_segments(u32 leader, BundleId id, std::vector<BundleSegment>& segments) const {
    const std::size_t first = segments.size();
    const Group& group = groups_[leader];
    if (!group.has_changed) {
      for (const BundleSegment& segment : segments_[leader]) (segments.emplace_back(segment)).bundle = id;
      return;
    }
    for (u32 number = 0; number < group.tracks.size(); ++number) {
      for (const Interval interval : group.tracks[number].live.all())
        segments.push_back({id, interval.start, interval.stop, 1U << number});
    }
    join_registers(segments, first);
  }

  const LiveBundles* given_;
  // A leader's stands for its whole group.
  std::vector<Bundle> bundles_;
  // By bundle.
  Lists<BundleSegment> segments_;
  Lists<BundleWrite> writes_;
  std::vector<BundleRegister> positions_;
  std::vector<Group> groups_;
  // By bank. They are filled when first needed.
  std::array<std::vector<Track>, 2> physical_;
  bool has_physical_ = false;
};

}  // namespace regbudget::detail
