// Where the pressure is highest, and which values make it so.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <regbudget/analysis/demand.hpp>
#include <regbudget/analysis/liveness.hpp>
#include <string_view>
#include <tuple>
#include <vector>

namespace regbudget {

/// What a peak counts: one `RegisterKind`, or the footprint.
enum class PeakKind : std::uint8_t {
  sgpr,        ///< The SGPRs.
  vgpr,        ///< The ArchVGPRs. As in LLVM, AVGPRs are left out.
  agpr,        ///< The AGPRs.
  avgpr,       ///< Those that may be in either bank.
  total_vgpr,  ///< The footprint of both banks.
};

/// The enumerator's name, which is also its spelling in flags and JSON.
constexpr std::string_view name(PeakKind kind) {
  return kind == PeakKind::total_vgpr ? "total_vgpr" : name(static_cast<RegisterKind>(kind));
}

/// The registers of `kind` in `pressure`.
constexpr std::uint32_t register_count(const Target& target, const Pressure& pressure, PeakKind kind) {
  if (kind == PeakKind::total_vgpr) return total_vgprs(target, pressure).value();
  return std::array{pressure.sgprs.value(), pressure.vgprs.value(), pressure.agprs.value(),
                    pressure.avgprs.value()}[static_cast<std::uint8_t>(kind)];
}

/// An instruction, with its block and innermost loop.
struct Place {
  InstructionId instruction{};   ///< The instruction.
  BlockId block{};               ///< The block that holds it.
  Maybe<BlockId> loop_header{};  ///< Absent outside loops.
  std::uint32_t loop_depth = 0;  ///< The number of loops around it.

  friend constexpr bool operator==(const Place&, const Place&) = default;
};

/// The place of `id`.
inline Place place_of(const Liveness& liveness, InstructionId id) {
  const BlockId block = liveness.function().instruction(id).block;
  return {id, block, liveness.loops().header(block), liveness.loops().depth(block)};
}

/// A value that is live at a peak.
struct PeakValue {
  /// The value.
  ValueId value{};
  /// Those of its parts that are live there.
  Parts parts{};
  /// What it adds to the count.
  std::uint32_t registers = 0;
  /// True if each of its parts has one definition, which makes it easy to move or recompute.
  bool single_def = true;
  /// Over the whole function, in order. An argument's definition on entry has no place, so `defs` can be empty.
  std::vector<Place> defs{};
  /// Over the whole function, in order.
  std::vector<Place> uses{};
};

/// The registers of one kind at one instruction.
struct Peak {
  /// What is counted.
  PeakKind kind{};
  /// The 32-bit registers that are live.
  std::uint32_t count = 0;
  /// Absent if there is no instruction.
  Maybe<Place> place{};
  /// The registers in values with a single definition. With `multi_def` they add up to `count`.
  std::uint32_t single_def = 0;
  /// In values with several definitions.
  std::uint32_t multi_def = 0;
  /// How many of the rest are in no value, but pad the ArchVGPRs up to `accum_offset`.
  std::uint32_t padding = 0;
  /// Those with a single definition first, and in each group those with the fewest uses.
  std::vector<PeakValue> values{};
};

namespace detail {

inline bool counts_toward(const Target& target, const Pressure& pressure, PeakKind peak, RegisterKind kind) {
  if (peak != PeakKind::total_vgpr) return kind == static_cast<RegisterKind>(peak);
  if (kind == RegisterKind::sgpr) return false;
  const bool agprs_lead = pressure.agprs.value() > arch_vgprs(pressure).value();
  return target.gpu().agpr_file == AgprFile::shared || agprs_lead == (kind == RegisterKind::agpr);
}

// The values at `id`, each kind taken at its larger moment. A tie goes to the later one, as in LLVM.
inline std::vector<PeakValue> values_at(const Liveness& liveness, InstructionId id) {
  const Function& function = liveness.function();
  LiveSet live{function};
  move_to(live, liveness, function.instruction(id).block, {id.index + 1});
  const std::span<const Access> here = accesses(liveness, id);
  const Moments moments = look_up(ties_of(liveness), id, here, live.parts(), live.counts());
  // The copy of a tied use is in the result's register, so it counts as the result.
  std::vector<u32> copies(function.values().size());
  ties_of(liveness).each_result(
      id, here, [&](const Access& input) { return live.parts(input.value); },
      [&](const Access& result, u32 registers) { copies[result.value] = registers; });
  std::vector<PeakValue> values;
  for (const Access& access : here) {
    const u64 after = live.parts(access.value);
    const bool reading = moments.reading.figures[access.kind] > moments.writing.figures[access.kind];
    const u64 held = reading ? live_before(access, after) : after & ~access.written;
    const u32 results = reading ? access.clobbered_registers + copies[access.value] : access.defined_registers;
    values.push_back({{access.value}, {held | (results != 0 ? access.written : 0)}, registers_in(held) + results});
    live.set(access, 0);
  }
  for (const u32 value : live.touched())
    values.push_back({{value}, {live.parts(value)}, registers_in(live.parts(value))});
  std::erase_if(values, [](const PeakValue& value) { return value.registers == 0; });
  return values;
}

inline void add_defs_and_uses(const Liveness& liveness, std::vector<PeakValue>& values) {
  const Function& function = liveness.function();
  std::vector<u32> slot_of(function.values().size(), none);
  std::vector<u64> defined(values.size());
  for (u32 i = 0; i < values.size(); ++i) {
    slot_of[values[i].value.index] = i;
    if (function.value(values[i].value).argument) defined[i] = Parts::all().mask;
  }
  for (const InstructionId id : function.instructions()) {
    for (const Access& access : accesses(liveness, id)) {
      const u32 slot = slot_of[access.value];
      if (slot == none) continue;
      if ((defined[slot] & access.written) != 0) values[slot].single_def = false;
      defined[slot] |= access.written;
    }
    for (const Operand& operand : function.operands(id)) {
      const u32 slot = slot_of[operand.value.index];
      if (slot == none) continue;
      std::vector<Place>& places = operand.is_def ? values[slot].defs : values[slot].uses;
      if (places.empty() || places.back().instruction != id) places.push_back(place_of(liveness, id));
    }
  }
}

}  // namespace detail

/// The report for one instruction, whether or not it is a maximum.
inline Peak peak_at(const Target& target, const Liveness& liveness, PeakKind kind, InstructionId id) {
  const Pressure pressure = liveness.pressure(id);
  Peak report{kind, register_count(target, pressure, kind), place_of(liveness, id)};
  report.values = detail::values_at(liveness, id);
  std::erase_if(report.values, [&](const PeakValue& live) {
    return !detail::counts_toward(target, pressure, kind, liveness.function().value(live.value).kind);
  });
  detail::add_defs_and_uses(liveness, report.values);
  std::sort(report.values.begin(), report.values.end(), [](const PeakValue& a, const PeakValue& b) {
    return std::tuple{!a.single_def, a.uses.size(), a.value} < std::tuple{!b.single_def, b.uses.size(), b.value};
  });
  report.padding = report.count;
  for (const PeakValue& value : report.values) {
    report.padding -= value.registers;
    if (value.single_def) report.single_def += value.registers;
  }
  report.multi_def = report.count - report.single_def;
  return report;
}

/// Every instruction of `region` that reaches its maximum, in order.
inline std::vector<InstructionId> peak_places(const Target& target, const Liveness& liveness, PeakKind kind,
                                              Region region) {
  std::vector<InstructionId> places;
  std::uint32_t most = 0;
  for (const InstructionId id : region) {
    const std::uint32_t count = register_count(target, liveness.pressure(id), kind);
    if (count > most) places.clear();
    if (count >= most) places.push_back(id);
    most = detail::greater(most, count);
  }
  return places;
}

/// The report for the maximum of `region`. Of places that tie it takes LLVM's: the last in the first block.
inline Peak peak(const Target& target, const Liveness& liveness, PeakKind kind, Region region) {
  const std::vector<InstructionId> places = peak_places(target, liveness, kind, region);
  if (places.empty()) return {kind};
  const Function& function = liveness.function();
  const Region first_block = function.instructions(function.instruction(places.front()).block);
  return peak_at(target, liveness, kind, *(std::lower_bound(places.begin(), places.end(), first_block.last) - 1));
}

/// `PeakKind::sgpr` if SGPRs allow fewer waves than the footprint does, and otherwise `PeakKind::total_vgpr`.
constexpr PeakKind limiting_kind(const Target& target, const Demand& needed) {
  const Occupancy limits = occupancy(target, needed.usage);
  return limits.by_sgprs < limits.by_vgprs ? PeakKind::sgpr : PeakKind::total_vgpr;
}

}  // namespace regbudget
