// What the search needs to know of one register file: bundles, their live segments and copy hints.
//
// A column is a run of program points in which no segment begins after another has ended. Two segments overlap in
// columns just if they overlap in points, and there are about half as many columns.
#pragma once

#include <array>
#include <functional>
#include <regbudget/analysis/detail/assign/bundle.hpp>
#include <vector>

namespace regbudget::detail {

using Column = u32;

// A `LiveSegment` in columns.
struct ColumnSegment {
  Column start = 0;
  Column stop = 0;
  RegisterMask registers = 0;
};

// The first bank is that of the SGPRs or of the ArchVGPRs, and the second that of the AGPRs.
using ByBank = std::array<u32, 2>;

constexpr u32 bank_of(RegisterKind kind) { return kind == RegisterKind::agpr ? 1 : 0; }

// The registers that are live in one column.
struct RegisterCounts {
  u32 all = 0;
  // By bank, those that cannot go in the other one; and of these, those that alignment forces to an even or an odd
  // number.
  ByBank bound{};
  ByBank even{};
  ByBank odd{};

  static RegisterCounts of(const Bundle& bundle, RegisterMask registers) {
    RegisterCounts counts{count_of(registers)};
    if (bundle.kind == RegisterKind::avgpr) return counts;
    const u32 bank = bank_of(bundle.kind);
    counts.bound[bank] = counts.all;
    if (bundle.alignment == 1) return counts;
    counts.even[bank] = count_of(registers & 0x5555'5555);
    counts.odd[bank] = counts.all - counts.even[bank];
    return counts;
  }

  // A difference may wrap below zero, since only the running sum is read.
  void add(const RegisterCounts& other) { combine(other, std::plus{}); }
  void subtract(const RegisterCounts& other) { combine(other, std::minus{}); }

  void combine(const RegisterCounts& other, auto operation) {
    all = operation(all, other.all);
    for (const u32 bank : {0U, 1U}) {
      bound[bank] = operation(bound[bank], other.bound[bank]);
      even[bank] = operation(even[bank], other.even[bank]);
      odd[bank] = operation(odd[bank], other.odd[bank]);
    }
  }

  // The fewest registers of `bank` that can hold them. n even registers reach up to 2n - 1, and n odd ones up to 2n.
  [[nodiscard]] u32 least_used(u32 bank) const {
    return greater(bound[bank], greater(saturating_sub(2 * even[bank], 1U), 2 * odd[bank]));
  }
};

class Problem {
 public:
  // Each of `copies` becomes a hint for both of its bundles. If `banks` is 1, an AVGPR has no choice of bank.
  Problem(std::vector<Bundle> given, std::span<const BundleSegment> live, std::span<const CopyHint> copies,
          ProgPoint points, u32 banks)
      : bundles(std::move(given)) {
    for (Bundle& bundle : bundles) {
      if (bundle.kind == RegisterKind::avgpr && banks == 1) bundle.kind = RegisterKind::vgpr;
    }
    make_segments(points, live);
    std::vector<CopyHint> all;
    for (const CopyHint& hint : copies)
      all.insert(all.end(), {hint, {hint.other, hint.bundle, -hint.distance, hint.weight}});
    hints = {size_of(bundles), all, [](const CopyHint& hint) { return hint.bundle.index; }, std::identity{}};
  }

  [[nodiscard]] IdRange<BundleId> ids() const { return {{0}, {size_of(bundles)}}; }
  [[nodiscard]] const Bundle& operator[](BundleId id) const { return bundles[id.index]; }

  std::vector<Bundle> bundles;
  // By bundle.
  Lists<ColumnSegment> segments;
  Lists<CopyHint> hints;
  Column columns = 0;
  // A lower bound on the registers of each bank, and the most that are live at once in both.
  ByBank least_used{};
  u32 max_pressure = 0;

 private:
  void make_segments(ProgPoint points, std::span<const BundleSegment> live) {
    constexpr u8 starts = 1;
    constexpr u8 stops = 2;
    std::vector<u8> events(u64{points} + 2);
    for (const BundleSegment& segment : live) {
      events[segment.start] |= starts;
      events[segment.stop] |= stops;
    }
    std::vector<Column> column_at(events.size());
    bool has_stopped = false;
    for (ProgPoint point = 0; point < events.size(); ++point) {
      has_stopped = has_stopped || (events[point] & stops) != 0;
      if (has_stopped && (events[point] & starts) != 0) {
        ++columns;
        has_stopped = false;
      }
      column_at[point] = columns;
    }
    ++columns;
    const auto in_columns = [&](const BundleSegment& segment) {
      return ColumnSegment{column_at[segment.start], column_at[segment.stop - 1] + 1, segment.registers};
    };
    segments = {size_of(bundles), live, [](const BundleSegment& segment) { return segment.bundle.index; }, in_columns};
    std::vector<RegisterCounts> changes(u64{columns} + 1);
    for (const BundleSegment& segment : live) {
      Bundle& bundle = bundles[segment.bundle.index];
      bundle.start = lesser(bundle.start, segment.start);
      bundle.stop = greater(bundle.stop, segment.stop);
      bundle.area += u64{count_of(segment.registers)} * (segment.stop - segment.start);
      if (!segment.is_certain) continue;
      const RegisterCounts own = RegisterCounts::of(bundle, segment.registers);
      changes[in_columns(segment).start].add(own);
      changes[in_columns(segment).stop].subtract(own);
    }
    RegisterCounts now;
    for (const RegisterCounts& change : changes) {
      now.add(change);
      for (const u32 bank : {0U, 1U}) least_used[bank] = greater(least_used[bank], now.least_used(bank));
      max_pressure = greater(max_pressure, now.all);
    }
  }
};

}  // namespace regbudget::detail
