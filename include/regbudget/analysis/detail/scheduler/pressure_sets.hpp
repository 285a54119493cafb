// The four counts that an order must keep within their limits, like LLVM's pressure sets.
#pragma once

#include <array>
#include <regbudget/rules/forecast.hpp>

namespace regbudget::detail {

// SGPRs, the values bound to ArchVGPRs, those bound to AGPRs, and all vector values. A difference may be negative.
struct PressureSets {
  static constexpr u32 scalars = 0;
  static constexpr u32 all_vectors = 3;
  static constexpr u32 count = 4;

  std::array<int, count> in{};

  static constexpr PressureSets of(RegisterKind kind, u32 registers) {
    PressureSets sets;
    sets.in[static_cast<u8>(kind)] = static_cast<int>(registers);
    if (kind != RegisterKind::sgpr) sets.in[all_vectors] = static_cast<int>(registers);
    return sets;
  }

  static constexpr PressureSets of(const Pressure& pressure) {
    using enum RegisterKind;
    return of(sgpr, pressure.sgprs.value()) + of(vgpr, pressure.vgprs.value()) + of(agpr, pressure.agprs.value()) +
           of(avgpr, pressure.avgprs.value());
  }

  constexpr PressureSets& operator+=(const PressureSets& other) {
    for (u32 set = 0; set < count; ++set) in[set] += other.in[set];
    return *this;
  }

  constexpr PressureSets& operator-=(const PressureSets& other) {
    for (u32 set = 0; set < count; ++set) in[set] -= other.in[set];
    return *this;
  }

  friend constexpr PressureSets operator+(PressureSets a, const PressureSets& b) { return a += b; }

  constexpr void raise_to(const PressureSets& other) {
    for (u32 set = 0; set < count; ++set) in[set] = greater(in[set], other.in[set]);
  }

  // Squares tell a high peak from a long plateau. A value that its own bank lacks room for may still find a register in
  // the other one.
  [[nodiscard]] constexpr u64 excess_over(const PressureSets& limit) const {
    constexpr std::array<u64, count> weights{8, 1, 1, 8};
    // Past this the sums could overflow, and no order would fit anyway.
    constexpr int highest = 1 << 15;
    u64 sum = 0;
    for (u32 set = 0; set < count; ++set) {
      const auto over = static_cast<u64>(within(in[set] - limit.in[set], 0, highest));
      sum += weights[set] * over * over;
    }
    return sum;
  }
};

// The limits for a function with these `peaks`, whose SGPRs may stay as they are. A shared file has one accum_offset,
// so one bank keeps its peak and the other gets the rest.
constexpr PressureSets pressure_limits(const Target& target, const Budget& budget, const Pressure& peaks,
                                       RegisterKind keeps_peak) {
  const Vgprs lanes = spill_vgprs(target, peaks.sgprs - budget.sgprs);
  Margin room = capacity(target, budget);
  if (target.gpu().agpr_file == AgprFile::shared && peaks.agprs != Agprs{}) {
    const Margin kept = keeps_peak == RegisterKind::agpr ? Margin{.agprs = peaks.agprs} : Margin{peaks.vgprs + lanes};
    const Margin rest = beside_each_other(room, kept);
    room = beside_each_other(
        room, keeps_peak == RegisterKind::agpr ? Margin{rest.vgprs, peaks.agprs} : Margin{kept.vgprs, rest.agprs});
  }
  const auto signed_count = [](auto registers) { return static_cast<int>(lesser(registers.value(), u32_max / 4)); };
  return {{signed_count(greater(budget.sgprs, peaks.sgprs)), signed_count(room.vgprs - lanes), signed_count(room.agprs),
           signed_count(room.total_vgprs - TotalVgprs{lanes.value()})}};
}

}  // namespace regbudget::detail
