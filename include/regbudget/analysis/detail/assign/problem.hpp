// What the assigner needs to know of one register file of a function: bundles, their live segments and copy hints.
//
// A bundle is a value, or several that ties have coalesced, and gets one run of registers for its whole life.
// A column is a run of program points in which no segment begins after another has ended. Two segments overlap in
// columns just if they overlap in points, and there are about half as many columns.
#pragma once

#include <array>
#include <functional>
#include <regbudget/alignment.hpp>
#include <regbudget/analysis/assignment.hpp>
#include <regbudget/analysis/detail/assign/coalescer.hpp>
#include <vector>

namespace regbudget::detail {

using BundleId = Id<struct BundleKind>;
using Column = u32;

// A `LiveSegment` in columns.
struct ColumnSegment {
  Column start = 0;
  Column stop = 0;
  RegisterMask registers = 0;
};

struct Bundle {
  RegisterKind kind = RegisterKind::avgpr;
  u32 width = 0;
  u32 alignment = 1;
  // One more than its highest register that an operand names. The kernel's count leaves out the rest of a tuple.
  u32 named = 0;
  Maybe<u32> fixed{};
  ProgPoint start = u32_max;
  ProgPoint stop = 0;
  // The sum over its registers of the program points at which each is live.
  u64 area = 0;
};

// A copy disappears if `bundle` begins `distance` registers above `other`, in the same bank.
struct CopyHint {
  BundleId bundle{};
  BundleId other{};
  int distance = 0;
  // Higher in a deeper loop.
  u32 weight = 1;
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
  // If `banks` is 1, an AVGPR has no choice of bank. TieCoalescer explains `spreads_fixed`.
  Problem(const Target& target, const Liveness& liveness, File file, u32 banks, bool spreads_fixed = true)
      : bundle_of(liveness.function().values().size()) {
    const Function& function = liveness.function();
    std::vector<LiveSegment> live = SegmentFinder{liveness, file}.find();
    TieCoalescer tied{function, file, spreads_fixed, live};
    overwritten = tied.overwritten;
    make_bundles(target, function, file, banks, tied);
    make_segments(point_count(function), live);
    make_hints(liveness);
  }

  [[nodiscard]] IdRange<BundleId> ids() const { return {{0}, {size_of(bundles)}}; }
  [[nodiscard]] const Bundle& operator[](BundleId id) const { return bundles[id.index]; }

  // By value. Nothing for a value of the other file.
  std::vector<Maybe<BundleId>> bundle_of;
  std::vector<Bundle> bundles;
  // By bundle.
  Lists<ColumnSegment> segments;
  Lists<CopyHint> hints;
  Column columns = 0;
  // A lower bound on the registers of each bank, and the most that are live at once in both.
  ByBank least_used{};
  u32 max_pressure = 0;
  // See `TieCoalescer::overwritten`. If there is one, no assignment is correct.
  Maybe<ValueId> overwritten;

 private:
  void make_bundles(const Target& target, const Function& function, File file, u32 banks, TieCoalescer& tied) {
    for (const ValueId id : function.values()) {
      const Value& value = function.value(id);
      if (file_of(value.kind) != file) continue;
      Maybe<BundleId>& shared = bundle_of[tied.leader(id).index];
      if (!shared) {
        shared = BundleId{size_of(bundles)};
        bundles.emplace_back();
      }
      Bundle& bundle = bundles[(bundle_of[id.index] = shared)->index];
      if (value.kind != RegisterKind::avgpr) bundle.kind = value.kind;
      if (bundle.kind == RegisterKind::avgpr && (value.fixed || banks == 1)) bundle.kind = RegisterKind::vgpr;
      bundle.width = greater(bundle.width, width_of(value));
      bundle.alignment = alignment(target, bundle.kind, bundle.width);
      if (value.fixed) bundle.fixed = value.fixed;
      if (value.argument) bundle.named = greater(bundle.named, width_of(value));
    }
    for (const InstructionId id : function.instructions()) {
      for (const Operand& operand : function.operands(id)) {
        if (const Maybe<BundleId>& bundle = bundle_of[operand.value.index]) {
          bundles[bundle->index].named =
              greater(bundles[bundle->index].named, divide_up(bits_needed(operand.parts.mask), 2));
        }
      }
    }
  }

  void make_segments(ProgPoint points, const std::vector<LiveSegment>& live) {
    constexpr u8 starts = 1;
    constexpr u8 stops = 2;
    std::vector<u8> events(u64{points} + 2);
    for (const LiveSegment& segment : live) {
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
    const auto in_columns = [&](const LiveSegment& segment) {
      return ColumnSegment{column_at[segment.start], column_at[segment.stop - 1] + 1, segment.registers};
    };
    segments = {size_of(bundles), live,
                [&](const LiveSegment& segment) { return bundle_of[segment.value.index]->index; }, in_columns};
    std::vector<RegisterCounts> changes(u64{columns} + 1);
    for (const LiveSegment& segment : live) {
      Bundle& bundle = bundles[bundle_of[segment.value.index]->index];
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

  void make_hints(const Liveness& liveness) {
    const Function& function = liveness.function();
    std::vector<CopyHint> all;
    each_move(function, [&](InstructionId id, u32 /*number*/, const Operand& input, const Operand& result) {
      const Maybe<BundleId> from = bundle_of[input.value.index];
      const Maybe<BundleId> to = bundle_of[result.value.index];
      const Maybe<int> distance = distance_to_coincide(input, result);
      if (!from || !to || from == to || !distance || input.tied_to) return;
      const u32 depth = liveness.loops().depth(input.from.value_or(function.instruction(id).block));
      const u32 weight = input.parts.register_count() << (3 * lesser(depth, 5U));
      all.push_back({*to, *from, *distance, weight});
      all.push_back({*from, *to, -*distance, weight});
    });
    hints = {size_of(bundles), all, [](const CopyHint& hint) { return hint.bundle.index; },
             [](const CopyHint& hint) { return hint; }};
  }
};

}  // namespace regbudget::detail
