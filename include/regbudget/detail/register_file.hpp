#pragma once

#include <array>
#include <regbudget/detail/arithmetic.hpp>

namespace regbudget::detail {

// How the hardware divides a SIMD's registers of one sort among waves.
struct Division {
  // 0 for a file without limit.
  u32 size = 0;
  u32 granule = 1;
  // What is added to every wave.
  u32 overhead = 0;
  u32 wave_slots = 1;

  [[nodiscard]] constexpr u32 waves(u32 registers) const {
    if (size == 0) return wave_slots;
    return within(size / saturate(round_up(greater(registers, 1U), granule) + overhead), 1U, wave_slots);
  }

  // The inverse, for `count` waves of 1 or more.
  [[nodiscard]] constexpr u32 share(u32 count) const {
    return size == 0 ? u32_max : round_down(saturating_sub(size / count, overhead), granule);
  }
};

// The same as a compiler sees it, with a table for speed.
class RegisterFile {
 public:
  using Steps = std::array<u8, 5>;

  constexpr RegisterFile() = default;

  // `steps`, if any, replace the division.
  constexpr explicit RegisterFile(const Division& division, const Steps& steps = {})
      : division_(division), steps_(steps) {
    // Filled a step at a time, since every source file that includes the core builds these tables.
    u8* entry = table_.data();
    for (u32 registers = 0; registers <= tabled_registers;) {
      const u32 waves = compute_waves(registers);
      const u32 last = within(most_for(waves), registers, tabled_registers);
      for (; registers <= last; registers += stride) *entry++ = static_cast<u8>(waves);
    }
  }

  [[nodiscard]] constexpr u32 size() const { return division_.size; }
  [[nodiscard]] constexpr u32 granule() const { return division_.granule; }
  [[nodiscard]] constexpr const Division& division() const { return division_; }
  [[nodiscard]] constexpr u32 share(u32 waves) const { return division_.share(waves); }

  [[nodiscard]] constexpr u32 waves(u32 registers) const {
    if (registers > tabled_registers) [[unlikely]] {
      return compute_waves(registers);
    }
    return table_[(u64{registers} + stride - 1) / stride];
  }

  // The inverse of `waves`, for `waves` of 1 or more.
  [[nodiscard]] constexpr u32 most_for(u32 waves) const {
    if (!has_steps()) return share(waves);
    const u32 index = saturating_sub(stepped_slots, waves);
    return index < steps_.size() && steps_[index] != 0 ? steps_[index] : u32_max;
  }

  // Every granule and step is a multiple of this, so one table entry serves as many counts.
  static constexpr u32 stride = 4;

 private:
  static constexpr u32 tabled_registers = 512;
  static constexpr u32 stepped_slots = 10;

  [[nodiscard]] constexpr bool has_steps() const { return size() != 0 && steps_[0] != 0; }

  [[nodiscard]] constexpr u32 compute_waves(u32 registers) const {
    if (!has_steps()) return division_.waves(registers);
    u32 waves = stepped_slots;
    for (const u32 step : steps_) waves -= step != 0 && registers > step ? 1 : 0;
    return waves;
  }

  Division division_;
  Steps steps_{};
  // Schedulers ask for every candidate instruction, and a load is several times cheaper than two divisions.
  std::array<u8, (tabled_registers / stride) + 1> table_{};
};

}  // namespace regbudget::detail
