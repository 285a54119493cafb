// A chip as plain data, and the modes that it can be compiled for.
#pragma once

#include <array>
#include <cstdint>
#include <regbudget/hardware/count.hpp>
#include <string_view>

namespace regbudget {

/// Where a chip keeps its AGPRs.
enum class AgprFile : std::uint8_t {
  none,      ///< It has no AGPRs.
  separate,  ///< A second file as large as the first (gfx908).
  shared,    ///< One file, with the AGPRs from `accum_offset` on (gfx90a and later).
};

/// The enumerator's name, which is also its spelling in JSON.
constexpr std::string_view name(AgprFile file) {
  if (file == AgprFile::none) return "none";
  return file == AgprFile::separate ? "separate" : "shared";
}

/// One row of the GPU table. To describe a new chip, copy a row, change it and call `make_target`.
struct Gpu {
  /// LLVM's processor name. The text must outlive every target made from this row.
  std::string_view name{};
  /// The low byte of a code object's ELF flags.
  std::uint8_t elf_machine = 0;

  /// Wave slots of a SIMD, from 1 to 32.
  Waves max_waves{10};
  /// Wave sizes that it runs. Wave32 is the default where it exists.
  bool has_wave32 = false;
  /// It runs wave64.
  bool has_wave64 = true;
  /// Two CUs pool their LDS and barriers, unless CU mode is chosen.
  bool has_wgp = false;

  /// Vector registers of a SIMD, and the step of their allocation (a multiple of 4), at the default wave size.
  TotalVgprs vgpr_file{256};
  /// The step of `vgpr_file`.
  TotalVgprs vgpr_granule{4};
  /// The step of the descriptor's VGPR field at the default wave size.
  TotalVgprs vgpr_encoding_unit{4};
  /// What a wave addresses in one vector bank.
  Vgprs bank_vgprs{256};
  /// Where its AGPRs are, if it has any.
  AgprFile agpr_file = AgprFile::none;
  /// A wave can take its VGPRs in blocks at run time.
  bool has_dynamic_vgprs = false;

  /// Scalar registers of a SIMD, or 0 where they never limit occupancy; and their step (a multiple of 4).
  Sgprs sgpr_file{800};
  /// The step of `sgpr_file`.
  Sgprs sgpr_granule{16};
  /// What a wave addresses, without the special SGPRs.
  Sgprs addressable_sgprs{102};
  /// The most that a wave is given, with the special SGPRs.
  Sgprs allocatable_sgprs{112};
  /// The special SGPRs at their worst: VCC, XNACK and flat scratch.
  Sgprs reserved_sgprs{6};
  /// Under `Rules::llvm22`, each of these counts that is exceeded costs one of 10 waves. Zeros are unused.
  std::array<std::uint8_t, 5> llvm22_sgpr_steps{80, 88, 100};
  /// A hardware bug makes every wave take `allocatable_sgprs`.
  bool has_fixed_sgprs = false;
  /// The hardware sets up flat scratch itself, so its SGPRs always count.
  bool has_architected_flat_scratch = false;

  /// The most LDS that a workgroup gets, and the step that the compiler assumes.
  Bytes addressable_lds{65536};
  /// The step of `addressable_lds`.
  Bytes lds_granule{512};
  /// A CU's LDS and its step in the hardware.
  Bytes hardware_lds{65536};
  /// The step of `hardware_lds`.
  Bytes hardware_lds_granule{512};

  /// Features that a target ID may name.
  bool has_xnack = false;
  /// A target ID may name `sramecc`.
  bool has_sramecc = false;

  /// The most wait states that one `s_nop` gives.
  std::uint32_t nop_wait_states = 16;

  /// The descriptor says whether a kernel runs in WGP mode. Without the bit, the compiler's choice stands.
  bool has_wgp_bit = true;

  /// The vector file and its step, where the hardware's differ from what compilers assume; otherwise 0.
  TotalVgprs hardware_vgpr_file{};
  /// The step of `hardware_vgpr_file`.
  TotalVgprs hardware_vgpr_granule{};

  /// A tuple of vector registers must begin at an even number.
  bool aligns_vector_tuples = false;

  /// A workgroup may take all the hardware's LDS of its CU or WGP. Compilers know that from LLVM 24 on.
  bool addresses_all_lds = false;

  /// It has `v_swap_b32`, which came with gfx9.
  bool has_vgpr_swap = true;

  friend constexpr bool operator==(const Gpu&, const Gpu&) = default;
};

/// Whose occupancy arithmetic to follow.
enum class Rules : std::uint8_t {
  llvm23,  ///< As 22, but it counts the trap handler's SGPRs and rounds LDS up.
  llvm22,  ///< It takes the range over all workgroup sizes.
  llvm19,  ///< As 22, but it looks only at the largest workgroup size.
  llvm24,  ///< As 23, but it knows the LDS of gfx13. It follows the LLVM of Triton 3.9, and not the main branch.
};

/// The enumerator's name, which is also its spelling in flags and JSON.
constexpr std::string_view name(Rules rules) {
  if (rules == Rules::llvm19) return "llvm19";
  if (rules == Rules::llvm24) return "llvm24";
  return rules == Rules::llvm22 ? "llvm22" : "llvm23";
}

/// The rules of the LLVM release with that major version. Only 19, 22, 23 and an early 24 were tried.
constexpr Rules rules_of_llvm(std::uint32_t version) {
  if (version < 20) return Rules::llvm19;
  if (version < 23) return Rules::llvm22;
  return version < 24 ? Rules::llvm23 : Rules::llvm24;
}

namespace detail {

constexpr bool is_before_llvm23(Rules rules) { return rules == Rules::llvm22 || rules == Rules::llvm19; }

}  // namespace detail

/// A feature of a target ID.
enum class Feature : std::uint8_t {
  any,  ///< It is left out.
  on,   ///< It has a `+`.
  off,  ///< It has a `-`.
};

/// The choices that a compilation makes for a chip.
struct Mode {
  /// The compiler whose arithmetic to follow.
  Rules rules = Rules::llvm23;
  /// 32 or 64, or 0 for the chip's default.
  std::uint32_t wave_size = 0;
  /// Schedule on one CU instead of a WGP. It changes nothing on a chip without WGPs.
  bool cu_mode = false;
  /// 16 or 32, or 0 for static allocation.
  std::uint32_t dynamic_vgpr_block = 0;
  /// As in the target ID.
  Feature xnack = Feature::any;
  /// As in the target ID.
  Feature sramecc = Feature::any;
  /// Compute runtimes give each wave 16 more SGPRs for a trap handler. A graphics driver may have none.
  bool trap_handler = true;

  friend constexpr bool operator==(const Mode&, const Mode&) = default;
};

}  // namespace regbudget
