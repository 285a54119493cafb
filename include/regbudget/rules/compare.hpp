// Which of two pressures is better.
#pragma once

#include <array>
#include <compare>
#include <regbudget/rules/excess.hpp>

namespace regbudget {

/// The `max_waves` that caps nothing.
inline constexpr Waves no_wave_cap{detail::u32_max};

namespace detail {

constexpr u64 vector_tuples(const Pressure& pressure) {
  return greater<u64>(u64{pressure.vgpr_tuples.value()} + pressure.avgpr_tuples.value(), pressure.agpr_tuples.value());
}

constexpr u64 vector_excess(const Excess& excess) {
  return u64{excess.vgprs.value()} + excess.agprs.value() + excess.total_vgprs.value();
}

struct RankKey;

// One side of LLVM's comparison.
class LlvmView {
 public:
  constexpr LlvmView(const Target& target, const Pressure& pressure, Waves max_waves)
      : footprint_(total_vgprs(target, pressure).value()),
        larger_bank_(greater(arch_vgprs(pressure).value(), pressure.agprs.value())),
        by_sgprs_(lesser(waves_by_sgprs(target, pressure.sgprs).value(), max_waves.value())),
        by_vgprs_(lesser(waves_by_vgprs(target, TotalVgprs{footprint_}).value(), max_waves.value())) {}

  [[nodiscard]] constexpr u32 footprint() const { return footprint_; }
  [[nodiscard]] constexpr u32 waves() const { return lesser(by_sgprs_, by_vgprs_); }
  [[nodiscard]] constexpr bool sgprs_are_tighter() const { return by_sgprs_ < by_vgprs_; }

  [[nodiscard]] constexpr u64 vgpr_excess(const Target& target, const Budget& budget, Vgprs spills) const {
    return saturating_sub<u64>(u64{footprint_} + spills.value(), budget.total_vgprs.value()) +
           saturating_sub<u64>(u64{larger_bank_} + spills.value(), target.gpu().bank_vgprs.value());
  }

 private:
  u32 footprint_;
  u32 larger_bank_;
  u32 by_sgprs_;
  u32 by_vgprs_;
};

}  // namespace detail

/// True if LLVM's scheduler prefers `a` to `b`, counting no waves above `max_waves`.
/// This relation has cycles, so sorting by it is undefined behaviour: sort by `rank`.
constexpr bool less(const Target& target, const Budget& budget, const Pressure& a, const Pressure& b,
                    Waves max_waves = no_wave_cap) {
  const detail::LlvmView left{target, a, max_waves};
  const detail::LlvmView right{target, b, max_waves};
  if (left.waves() != right.waves()) return left.waves() > right.waves();

  const bool shared = target.gpu().agpr_file == AgprFile::shared;
  const Agprs agpr_limit{shared ? target.gpu().bank_vgprs.value() : budget.total_vgprs.value()};
  const Sgprs a_spills = a.sgprs - budget.sgprs;
  const Sgprs b_spills = b.sgprs - budget.sgprs;
  const detail::u64 a_excess =
      left.vgpr_excess(target, budget, spill_vgprs(target, a_spills)) + (a.agprs - agpr_limit).value();
  const detail::u64 b_excess =
      right.vgpr_excess(target, budget, spill_vgprs(target, b_spills)) + (b.agprs - agpr_limit).value();
  if (a_excess != b_excess) return a_excess < b_excess;

  if (a_spills != b_spills) {
    // At equal excess, LLVM would rather that it came from spilled SGPRs.
    const bool vectors_differ = left.vgpr_excess(target, budget, {}) != right.vgpr_excess(target, budget, {});
    return vectors_differ ? a_spills > b_spills : a_spills < b_spills;
  }

  const bool sgprs_first = left.sgprs_are_tighter() && right.sgprs_are_tighter();
  const detail::u64 a_tuples = detail::vector_tuples(a);
  const detail::u64 b_tuples = detail::vector_tuples(b);
  if (a.sgpr_tuples != b.sgpr_tuples && (sgprs_first || a_tuples == b_tuples)) return a.sgpr_tuples < b.sgpr_tuples;
  if (a_tuples != b_tuples) return a_tuples < b_tuples;
  return sgprs_first ? a.sgprs < b.sgprs : left.footprint() < right.footprint();
}

class Rank;

/// A key that is safe to sort by: the lower is the better, and freeing a register never raises it. It weighs waves up
/// to `max_waves` (spill VGPRs and special SGPRs counted), vector excess, SGPR excess, tuple weights and counts, in
/// that order.
constexpr Rank rank(const Target& target, const Budget& budget, const Pressure& pressure,
                    Waves max_waves = no_wave_cap);

/// A pressure's place in a total order. Compare only ranks made with the same target, budget and cap.
class Rank {
 public:
  friend constexpr auto operator<=>(const Rank&, const Rank&) = default;

 private:
  friend constexpr Rank rank(const Target& target, const Budget& budget, const Pressure& pressure, Waves max_waves);
  friend struct detail::RankKey;
  using Key = std::array<detail::u64, 8>;

  constexpr explicit Rank(const Key& key) : key_(key) {}

  Key key_;
};

constexpr Rank rank(const Target& target, const Budget& budget, const Pressure& pressure, Waves max_waves) {
  const Excess over = excess(target, budget, pressure);
  const TotalVgprs total = total_vgprs(target, arch_vgprs(pressure) + over.spill_vgprs, pressure.agprs);
  const Sgprs held = detail::with_reserved_sgprs(target, pressure.sgprs - over.sgprs);
  const Waves waves =
      detail::lesser(detail::lesser(waves_by_sgprs(target, held), waves_by_vgprs(target, total)), max_waves);
  return Rank{{detail::u32_max - waves.value(), detail::vector_excess(over), over.sgprs.value(),
               detail::vector_tuples(pressure), pressure.sgpr_tuples.value(), total.value(), pressure.sgprs.value(),
               detail::u64{arch_vgprs(pressure).value()} + pressure.agprs.value()}};
}

}  // namespace regbudget
