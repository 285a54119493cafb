// A chip in one mode: what every rule takes.
#pragma once

#include <cstdint>
#include <regbudget/base/maybe.hpp>
#include <regbudget/base/result.hpp>
#include <regbudget/detail/register_file.hpp>
#include <regbudget/detail/workgroup_slots.hpp>
#include <regbudget/hardware/count.hpp>
#include <regbudget/hardware/gpu.hpp>
#include <string_view>

namespace regbudget {

class Target;

/// `gpu` in `mode`. Fails if the chip lacks something that the mode asks for, or if its row is inconsistent.
constexpr Result<Target> make_target(const Gpu& gpu, const Mode& mode = {});

namespace detail {

// A handler for traps shares each wave's scalar file.
inline constexpr u32 trap_handler_sgprs = 16;
inline constexpr u32 dynamic_vgpr_blocks = 8;

struct Pools {
  RegisterFile vgprs;
  RegisterFile sgprs;
  WorkgroupSlots workgroups;
  // All ones where AGPRs follow the ArchVGPRs in one file, and 0 elsewhere.
  u32 stacked_agpr_mask = 0;
  Division hardware_vgprs;
  // The step in which the compiler counts LDS.
  u32 lds_granule = 1;
  // The compiler takes a smaller workgroup size to be this, or else the largest of the range.
  u32 least_size_counted = 1;
};

constexpr const Pools& pools(const Target& target);

constexpr bool compiler_knows_lds(const Gpu& gpu, const Mode& mode) {
  return gpu.addresses_all_lds && mode.rules == Rules::llvm24;
}

}  // namespace detail

/// A validated chip and mode, with lookup tables for the hot queries. It is about 1 KiB: pass it by reference.
class Target {
 public:
  /// The row that it was made from.
  [[nodiscard]] constexpr const Gpu& gpu() const { return gpu_; }
  /// The mode that it was made from, with its `wave_size` filled in.
  [[nodiscard]] constexpr const Mode& mode() const { return mode_; }
  /// The processor, such as "gfx942".
  [[nodiscard]] constexpr std::string_view name() const { return gpu_.name; }

  /// Threads in a wave: 32 or 64.
  [[nodiscard]] constexpr std::uint32_t wave_size() const { return mode_.wave_size; }
  /// Wave slots of a SIMD.
  [[nodiscard]] constexpr Waves max_waves() const { return gpu_.max_waves; }
  /// True if workgroups are placed on a WGP, and not on a CU.
  [[nodiscard]] constexpr bool wgp_mode() const { return gpu_.has_wgp && !mode_.cu_mode; }
  /// SIMDs of that CU or WGP.
  [[nodiscard]] constexpr std::uint32_t simds() const { return pools_.workgroups.simds(); }
  /// Its barriers, of which each workgroup of several waves needs one.
  [[nodiscard]] constexpr Workgroups barriers() const { return Workgroups{pools_.workgroups.barriers()}; }
  /// Its LDS as the compiler assumes it.
  [[nodiscard]] constexpr Bytes lds_bytes() const { return lds_bytes_; }

  /// Vector registers of a SIMD in this wave size.
  [[nodiscard]] constexpr TotalVgprs vgpr_file() const { return TotalVgprs{pools_.vgprs.size()}; }
  /// The step in which a wave gets vector registers.
  [[nodiscard]] constexpr TotalVgprs vgpr_granule() const { return TotalVgprs{pools_.vgprs.granule()}; }
  /// The largest footprint that a wave can address.
  [[nodiscard]] constexpr TotalVgprs addressable_vgprs() const {
    if (mode_.dynamic_vgpr_block != 0) return TotalVgprs{mode_.dynamic_vgpr_block * detail::dynamic_vgpr_blocks};
    return TotalVgprs{gpu_.bank_vgprs.value()} * (gpu_.agpr_file == AgprFile::shared ? 2 : 1);
  }
  /// The SGPRs that a wave can address, without the special ones.
  [[nodiscard]] constexpr Sgprs addressable_sgprs() const { return gpu_.addressable_sgprs; }

  friend constexpr bool operator==(const Target& a, const Target& b) { return a.gpu_ == b.gpu_ && a.mode_ == b.mode_; }

 private:
  friend constexpr Result<Target> make_target(const Gpu& gpu, const Mode& mode);
  friend constexpr const detail::Pools& detail::pools(const Target& target);
  friend class Result<Target>;

  constexpr Target() = default;
  constexpr Target(const Gpu& gpu, const Mode& mode) : gpu_(gpu), mode_(mode) {
    if (mode_.wave_size == 0) mode_.wave_size = gpu.has_wave32 ? 32 : 64;
    // On a wave32 chip, a wave64 takes two registers for each of its own.
    const detail::u32 width = gpu.has_wave32 && mode_.wave_size == 64 ? 2 : 1;
    const detail::u32 wave_slots = gpu.max_waves.value();
    const detail::u32 cus = wgp_mode() ? 2 : 1;
    lds_bytes_ = (detail::compiler_knows_lds(gpu, mode) ? gpu.hardware_lds : gpu.addressable_lds) * cus;
    const auto vector_division = [&](TotalVgprs file, TotalVgprs granule) {
      return detail::Division{file.value() / width,
                              mode.dynamic_vgpr_block != 0 ? mode.dynamic_vgpr_block : granule.value() / width, 0,
                              wave_slots};
    };
    pools_.vgprs = detail::RegisterFile{vector_division(gpu.vgpr_file, gpu.vgpr_granule)};
    pools_.hardware_vgprs = gpu.hardware_vgpr_file == TotalVgprs{}
                                ? pools_.vgprs.division()
                                : vector_division(gpu.hardware_vgpr_file, gpu.hardware_vgpr_granule);
    const detail::u32 for_traps = mode.trap_handler ? detail::trap_handler_sgprs : 0;
    pools_.sgprs = detail::RegisterFile{
        {gpu.sgpr_file.value(), gpu.sgpr_granule.value(), for_traps, wave_slots},
        detail::is_before_llvm23(mode.rules) ? gpu.llvm22_sgpr_steps : detail::RegisterFile::Steps{}};
    pools_.workgroups = {mode_.wave_size, gpu.has_wgp ? 2 * cus : 4, wave_slots, 16 * cus};
    if (!detail::is_before_llvm23(mode.rules))
      pools_.lds_granule = (detail::compiler_knows_lds(gpu, mode) ? gpu.hardware_lds_granule : gpu.lds_granule).value();
    pools_.least_size_counted = mode.rules == Rules::llvm19 ? detail::largest_workgroup : 1;
    pools_.stacked_agpr_mask = gpu.agpr_file == AgprFile::shared ? detail::u32_max : 0;
  }

  Gpu gpu_;
  Mode mode_;
  Bytes lds_bytes_;
  detail::Pools pools_;
};

namespace detail {

constexpr const Pools& pools(const Target& target) { return target.pools_; }

// The first field of `gpu` that would make a rule divide by zero, overflow or miss its table; or null.
constexpr const char* inconsistent_field(const Gpu& gpu) {
  constexpr u32 most = 1U << 24;
  const auto in = [](auto count, u32 low, u32 high) { return count.value() >= low && count.value() <= high; };
  const u32 vgpr_stride = RegisterFile::stride * (gpu.has_wave32 && gpu.has_wave64 ? 2 : 1);
  if (!in(gpu.max_waves, 1, WorkgroupSlots::most_slots_per_simd)) return "max_waves";
  if (!gpu.has_wave32 && !gpu.has_wave64) return "has_wave64";
  if (!in(gpu.vgpr_granule, 1, most) || gpu.vgpr_granule.value() % vgpr_stride != 0) return "vgpr_granule";
  if (!in(gpu.vgpr_file, gpu.vgpr_granule.value() * gpu.max_waves.value(), most)) return "vgpr_file";
  if (!in(gpu.vgpr_encoding_unit, 2, most)) return "vgpr_encoding_unit";
  if (!in(gpu.bank_vgprs, 1, most)) return "bank_vgprs";
  if (!in(gpu.sgpr_granule, 1, most) || gpu.sgpr_granule.value() % RegisterFile::stride != 0) return "sgpr_granule";
  for (const u32 step : gpu.llvm22_sgpr_steps) {
    if (step % RegisterFile::stride != 0) return "llvm22_sgpr_steps";
  }
  if (!in(gpu.addressable_lds, 1, most)) return "addressable_lds";
  if (!in(gpu.lds_granule, 1, most)) return "lds_granule";
  if (!in(gpu.hardware_lds, 1, most)) return "hardware_lds";
  if (!in(gpu.hardware_lds_granule, 1, most)) return "hardware_lds_granule";
  if (gpu.hardware_vgpr_file != TotalVgprs{} && !in(gpu.hardware_vgpr_granule, 2, most)) return "hardware_vgpr_granule";
  if (gpu.nop_wait_states == 0) return "nop_wait_states";
  return nullptr;
}

constexpr bool is_dynamic_vgpr_block(const Gpu& gpu, u32 block) {
  return gpu.has_dynamic_vgprs && (block == 16 || block == 32);
}

}  // namespace detail

constexpr Result<Target> make_target(const Gpu& gpu, const Mode& mode) {
  if (const char* field = detail::inconsistent_field(gpu)) return Error{ErrorCode::bad_gpu_description, field};
  const bool runs = (mode.wave_size == 32 && gpu.has_wave32) || (mode.wave_size == 64 && gpu.has_wave64);
  if (mode.wave_size != 0 && !runs) {
    return Error{.code = ErrorCode::unsupported_wave_size, .subject = gpu.name, .value = mode.wave_size};
  }
  if (mode.dynamic_vgpr_block != 0 && !detail::is_dynamic_vgpr_block(gpu, mode.dynamic_vgpr_block)) {
    return Error{.code = ErrorCode::unsupported_dynamic_vgprs, .subject = gpu.name, .value = mode.dynamic_vgpr_block};
  }
  if (mode.xnack != Feature::any && !gpu.has_xnack) return Error{ErrorCode::bad_target_feature, "xnack"};
  if (mode.sramecc != Feature::any && !gpu.has_sramecc) return Error{ErrorCode::bad_target_feature, "sramecc"};
  return Target{gpu, mode};
}

}  // namespace regbudget
