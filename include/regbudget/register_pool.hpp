// Opt-in: registers for a generator that emits code as it goes. One that has its whole function first does better with
// analysis/assign.hpp.
#pragma once

#include <array>
#include <cstdint>
#include <regbudget/alignment.hpp>
#include <regbudget/hardware/descriptor.hpp>
#include <regbudget/rules/forecast.hpp>

namespace regbudget {

/// Hands out the lowest free registers that a budget allows. Running out is an answer, and changes nothing. A copy is
/// independent, so a generator can try something and go back. `RegisterKind::avgpr` names no bank, and is a caller's
/// bug.
class RegisterPool {
 public:
  /// With all that a wave can address.
  constexpr explicit RegisterPool(const Target& target) : RegisterPool{target, budget(target, Waves{1})} {}

  /// A pool of the registers that `allowed` has.
  constexpr RegisterPool(const Target& target, const Budget& allowed)
      : target_(target), most_(allowed.total_vgprs), base_{.lds = allowed.lds, .workgroup = allowed.workgroup} {
    Margin room = detail::capacity(target, allowed);
    // The VGPR that a compiler keeps back for copies between two files is the generator's to use.
    if (target.gpu().agpr_file == AgprFile::separate) ++room.vgprs;
    banks_[index(RegisterKind::sgpr)].size = detail::lesser(allowed.sgprs.value(), largest_bank);
    banks_[index(RegisterKind::vgpr)].size = detail::lesser(room.vgprs.value(), largest_bank);
    banks_[index(RegisterKind::agpr)].size = detail::lesser(room.agprs.value(), largest_bank);
  }

  /// Takes `count` consecutive registers with the target's alignment, and gives the first. Nothing if there is no room.
  [[nodiscard]] constexpr Maybe<std::uint32_t> take(RegisterKind kind, std::uint32_t count = 1) {
    const std::uint32_t step = alignment(target_, kind, count);
    for (std::uint32_t first = 0; first < banks_[index(kind)].size; first += step) {
      if (take_at(kind, first, count)) return first;
    }
    return {};
  }

  /// Takes those very registers, such as the ones that the hardware preloads. False unless they are free and allowed.
  [[nodiscard]] constexpr bool take_at(RegisterKind kind, std::uint32_t first, std::uint32_t count = 1) {
    Bank& bank = banks_[index(kind)];
    if (!bank.all_are(false, first, count) || !footprint_allows(kind, first + count)) return false;
    bank.flip(first, count);
    bank.high_water = detail::greater(bank.high_water, first + count);
    return true;
  }

  /// Gives registers back, which may be a part of a tuple. One that is not taken is a caller's bug.
  constexpr void release(RegisterKind kind, std::uint32_t first, std::uint32_t count = 1) {
    if (!is_taken(kind, first, count)) detail::fail("a register that is not taken cannot be released");
    banks_[index(kind)].flip(first, count);
  }

  /// True if all of them are.
  [[nodiscard]] constexpr bool is_taken(RegisterKind kind, std::uint32_t first, std::uint32_t count = 1) const {
    return banks_[index(kind)].all_are(true, first, count);
  }

  /// One more than the highest register that was ever taken, which is what the kernel pays for.
  [[nodiscard]] constexpr std::uint32_t high_water(RegisterKind kind) const { return banks_[index(kind)].high_water; }

  /// The kernel so far, with the budget's LDS and workgroup, and the special SGPRs that are `used`: by default, all.
  [[nodiscard]] constexpr Usage usage(SpecialSgprs used = detail::every_special_sgpr) const {
    if (!detail::has_flat_scratch_sgprs(target_.gpu())) used.flat_scratch = false;
    Usage result = base_;
    result.agprs = Agprs{high_water(RegisterKind::agpr)};
    result.vgprs = paid_vgprs(high_water(RegisterKind::vgpr), result.agprs);
    result.sgprs = with_special_sgprs(target_, Sgprs{high_water(RegisterKind::sgpr)}, used);
    return result;
  }

 private:
  static constexpr std::uint32_t largest_bank = 1024;

  struct Bank {
    std::array<std::uint64_t, largest_bank / 64> taken{};
    std::uint32_t size = 0;
    std::uint32_t high_water = 0;

    [[nodiscard]] constexpr bool all_are(bool wanted, std::uint32_t first, std::uint32_t count) const {
      if (count == 0) detail::fail("a tuple has at least one register");
      if (std::uint64_t{first} + count > size) return false;
      for (std::uint32_t at = first; at < first + count; ++at) {
        if (((taken[at / 64] >> (at % 64) & 1) != 0) != wanted) return false;
      }
      return true;
    }

    constexpr void flip(std::uint32_t first, std::uint32_t count) {
      for (std::uint32_t at = first; at < first + count; ++at) taken[at / 64] ^= std::uint64_t{1} << (at % 64);
    }
  };

  static constexpr std::uint8_t index(RegisterKind kind) {
    if (kind >= RegisterKind::avgpr) detail::fail("a pool has SGPRs, VGPRs and AGPRs");
    return static_cast<std::uint8_t>(kind);
  }

  [[nodiscard]] constexpr Vgprs paid_vgprs(std::uint32_t high_water, Agprs agprs) const {
    return detail::beside_agprs(target_.gpu().agpr_file, Vgprs{high_water}, agprs);
  }

  [[nodiscard]] constexpr bool footprint_allows(RegisterKind kind, std::uint32_t end) const {
    const auto top = [&](RegisterKind bank) { return detail::greater(high_water(bank), bank == kind ? end : 0); };
    const Agprs agprs{top(RegisterKind::agpr)};
    return total_vgprs(target_, paid_vgprs(top(RegisterKind::vgpr), agprs), agprs) <= most_;
  }

  Target target_;
  TotalVgprs most_;
  Usage base_;
  std::array<Bank, 3> banks_{};
};

}  // namespace regbudget
