#pragma once

#include <array>
#include <regbudget/detail/arithmetic.hpp>

namespace regbudget::detail {

inline constexpr u32 largest_workgroup = 1024;

// How a CU's or WGP's wave slots and barriers divide among workgroups.
class WorkgroupSlots {
 public:
  static constexpr u32 most_slots_per_simd = 32;

  constexpr WorkgroupSlots() = default;

  constexpr WorkgroupSlots(u32 wave_size, u32 simds, u32 slots_per_simd, u32 barriers)
      : wave_shift_(wave_size == 32 ? 5 : 6),
        last_simd_(simds - 1),
        slots_(simds * slots_per_simd),
        barriers_(barriers) {
    Row* const rows = rows_.data();
    rows[0].shown = 1;
    for (u32 parts = 1; parts < slots_ + simds; ++parts) {
      const u32 share = slots_ / parts;
      // A single wave needs no barrier.
      const u32 groups = parts == 1 || share < barriers ? share : barriers;
      rows[parts] = {static_cast<u8>(share), static_cast<u8>((slots_ + parts - 1) / parts), static_cast<u8>(groups),
                     static_cast<u8>(parts < simds ? 1 : parts / simds)};
    }
  }

  [[nodiscard]] constexpr u32 wave_size() const { return 1U << wave_shift_; }
  [[nodiscard]] constexpr u32 simds() const { return last_simd_ + 1; }
  [[nodiscard]] constexpr u32 wave_slots() const { return slots_; }
  [[nodiscard]] constexpr u32 barriers() const { return barriers_; }

  // The waves of a workgroup, whose size is held within the legal ones.
  [[nodiscard]] constexpr u32 waves_of(u32 threads) const {
    return waves_of_legal(within(threads, 1U, largest_workgroup));
  }
  [[nodiscard]] constexpr u32 waves_of_legal(u32 threads) const { return ((threads - 1) >> wave_shift_) + 1; }

  [[nodiscard]] constexpr u32 per_simd_up(u32 waves) const { return divide_up(waves, simds()); }

  // Waves per SIMD as a compiler shows them, which is never 0, for up to all the slots.
  [[nodiscard]] constexpr u32 shown(u32 waves) const { return rows_[waves].shown; }
  [[nodiscard]] constexpr u32 shown_up(u32 waves) const { return shown(waves + last_simd_); }

  // The slots divided by `parts`, which is at most the slots plus 1 or the waves of a workgroup.
  [[nodiscard]] constexpr u32 share(u32 parts) const { return rows_[parts].share; }
  [[nodiscard]] constexpr u32 share_up(u32 parts) const { return rows_[parts].share_up; }

  // Workgroups of `waves` each that slots and barriers allow.
  [[nodiscard]] constexpr u32 groups(u32 waves) const { return rows_[waves].groups; }

 private:
  struct Row {
    u8 share;
    u8 share_up;
    u8 groups;
    u8 shown;
  };

  u32 wave_shift_ = 6;
  u32 last_simd_ = 3;
  u32 slots_ = 0;
  u32 barriers_ = 0;
  std::array<Row, (4 * most_slots_per_simd) + 4> rows_{};
};

}  // namespace regbudget::detail
