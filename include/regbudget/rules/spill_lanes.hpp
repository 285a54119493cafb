// A VGPR holds one spilled SGPR in each of its lanes.
#pragma once

#include <cstdint>
#include <regbudget/hardware/count.hpp>
#include <regbudget/hardware/target.hpp>

namespace regbudget {

/// Where one spilled SGPR sits.
struct SpillSlot {
  /// Which of the spill VGPRs, from 0.
  std::uint32_t vgpr = 0;
  /// Which lane of that VGPR, from 0.
  std::uint32_t lane = 0;

  friend constexpr bool operator==(const SpillSlot&, const SpillSlot&) = default;
};

/// The lanes that spilled SGPRs take in a wave of `WaveSize` threads. They are packed, so a tuple may straddle VGPRs.
template <std::uint32_t WaveSize>
  requires(WaveSize == 32 || WaveSize == 64)
class SpillLanes {
 public:
  constexpr SpillLanes() = default;
  /// The lanes for `spilled` SGPRs.
  constexpr explicit SpillLanes(Sgprs spilled) : sgprs_(spilled) {}

  /// The SGPRs held.
  [[nodiscard]] constexpr Sgprs sgprs() const { return sgprs_; }
  /// The VGPRs that hold them.
  [[nodiscard]] constexpr Vgprs vgprs() const { return Vgprs{(detail::u64{sgprs_.value()} + WaveSize - 1) / WaveSize}; }
  /// How many more SGPRs can spill without another VGPR.
  [[nodiscard]] constexpr Sgprs free_lanes() const {
    return Sgprs{(WaveSize - (sgprs_.value() % WaveSize)) % WaveSize};
  }
  /// The place of the spilled SGPR number `index`, from 0.
  [[nodiscard]] static constexpr SpillSlot slot(std::uint32_t index) { return {index / WaveSize, index % WaveSize}; }

  /// With `more` SGPRs spilled.
  friend constexpr SpillLanes operator+(SpillLanes lanes, Sgprs more) { return SpillLanes{lanes.sgprs_ + more}; }
  friend constexpr bool operator==(SpillLanes, SpillLanes) = default;

 private:
  Sgprs sgprs_;
};

/// The VGPRs that hold `spilled` SGPRs, for a wave size known at run time.
constexpr Vgprs spill_vgprs(const Target& target, Sgprs spilled) {
  return target.wave_size() == 32 ? SpillLanes<32>{spilled}.vgprs() : SpillLanes<64>{spilled}.vgprs();
}

}  // namespace regbudget
