// The dependence graph of one scheduling region, with the live ranges that an order of it lengthens or shortens.
#pragma once

#include <regbudget/analysis/detail/scheduler/pressure_sets.hpp>
#include <regbudget/analysis/detail/table.hpp>
#include <span>
#include <vector>

namespace regbudget::detail {

// An instruction of the region, numbered in the given order.
using SUnitId = Id<struct SUnitKind>;
// A place in some order.
using Slot = Id<struct SlotKind>;
using RangeId = Id<struct RangeKind>;

using Order = std::vector<SUnitId>;

struct SDep {
  SUnitId unit;
  u32 latency = 0;
};

// Registers of one definition that have the same readers. The graph fixes those, whatever the order.
struct LiveRange {
  PressureSets size;
  // Absent if it is live into the region.
  Maybe<SUnitId> def;
  bool is_live_out = false;
};

struct SUnit {
  // Its results that something reads, those that nothing does, and those that it writes before it has read its inputs.
  PressureSets defined;
  PressureSets dead;
  PressureSets clobbered;
  // The cycles from its issue until the code after the region can start.
  u32 exit_latency = 1;

  [[nodiscard]] PressureSets pressure(const PressureSets& before, const PressureSets& after) const {
    PressureSets most = after + dead;
    most.raise_to(before + clobbered);
    return most;
  }
};

struct ScheduleDag {
  Table<SUnitId, SUnit> units;
  Table<RangeId, LiveRange> ranges;
  // By unit. `uses` has only the ranges that end in the region.
  Lists<SDep> preds;
  Lists<SDep> succs;
  Lists<RangeId> defs;
  Lists<RangeId> uses;
  // By range.
  Lists<SUnitId> users;
  PressureSets live_out;

  [[nodiscard]] u32 size() const { return units.ids().size(); }
  [[nodiscard]] Order given_order() const { return {units.ids().begin(), units.ids().end()}; }

  // One instruction issues in each cycle, and waits for the latencies of what it depends on.
  [[nodiscard]] u64 cycles(std::span<const SUnitId> order) const {
    Table<SUnitId, u64> issued{size()};
    u64 now = 0;
    u64 end = 0;
    for (const SUnitId unit : order) {
      for (const SDep& pred : preds[unit.index]) now = greater(now, issued[pred.unit] + pred.latency);
      end = greater(end, now + units[unit].exit_latency);
      issued[unit] = now++;
    }
    return end;
  }
};

}  // namespace regbudget::detail
