// What the chips of a family share. Each family states how it differs from an earlier one.
#pragma once

#include <regbudget/hardware/gpu.hpp>
#include <string_view>

namespace regbudget::detail {

template <class Change>
constexpr Gpu derive(Gpu gpu, Change change) {
  change(gpu);
  return gpu;
}

constexpr Gpu row(std::string_view name, u8 elf_machine, Gpu family) {
  family.name = name;
  family.elf_machine = elf_machine;
  return family;
}

// The defaults of `Gpu` describe gfx9, but for XNACK.
inline constexpr Gpu gfx9{.has_xnack = true};

inline constexpr Gpu gfx8{.has_vgpr_swap = false};
inline constexpr Gpu gfx8_xnack = derive(gfx8, [](Gpu& gpu) { gpu.has_xnack = true; });

inline constexpr Gpu gfx7 = derive(gfx8, [](Gpu& gpu) {
  gpu.sgpr_file = Sgprs{512};
  gpu.sgpr_granule = Sgprs{8};
  gpu.addressable_sgprs = gpu.allocatable_sgprs = Sgprs{104};
  gpu.reserved_sgprs = Sgprs{4};
  gpu.llvm22_sgpr_steps = {48, 56, 64, 72, 80};
  gpu.nop_wait_states = 8;
});

inline constexpr Gpu gfx6 = derive(gfx7, [](Gpu& gpu) {
  gpu.reserved_sgprs = Sgprs{2};
  gpu.addressable_lds = Bytes{32768};
  gpu.lds_granule = gpu.hardware_lds_granule = Bytes{256};
});

inline constexpr Gpu gfx8_fixed_sgprs = derive(gfx8, [](Gpu& gpu) {
  gpu.addressable_sgprs = gpu.allocatable_sgprs = Sgprs{96};
  gpu.has_fixed_sgprs = true;
});

inline constexpr Gpu vega20 = derive(gfx9, [](Gpu& gpu) { gpu.has_sramecc = true; });
inline constexpr Gpu cdna1 = derive(vega20, [](Gpu& gpu) { gpu.agpr_file = AgprFile::separate; });

inline constexpr Gpu cdna2 = derive(cdna1, [](Gpu& gpu) {
  gpu.max_waves = Waves{8};
  gpu.vgpr_file = TotalVgprs{512};
  gpu.vgpr_granule = gpu.vgpr_encoding_unit = TotalVgprs{8};
  gpu.agpr_file = AgprFile::shared;
  gpu.aligns_vector_tuples = true;
});

inline constexpr Gpu cdna3 = derive(cdna2, [](Gpu& gpu) { gpu.has_architected_flat_scratch = true; });

inline constexpr Gpu cdna4 = derive(cdna3, [](Gpu& gpu) {
  gpu.addressable_lds = gpu.hardware_lds = Bytes{163840};
  gpu.lds_granule = gpu.hardware_lds_granule = Bytes{1280};
});

inline constexpr Gpu rdna1 = derive(gfx9, [](Gpu& gpu) {
  gpu.max_waves = Waves{20};
  gpu.has_wave32 = gpu.has_wgp = true;
  gpu.vgpr_file = TotalVgprs{1024};
  gpu.vgpr_granule = gpu.vgpr_encoding_unit = TotalVgprs{8};
  gpu.sgpr_file = Sgprs{0};
  gpu.addressable_sgprs = Sgprs{106};
  gpu.allocatable_sgprs = Sgprs{108};
  gpu.reserved_sgprs = Sgprs{2};
});

inline constexpr Gpu rdna2_3 = derive(rdna1, [](Gpu& gpu) {
  gpu.max_waves = Waves{16};
  gpu.vgpr_granule = TotalVgprs{16};
  gpu.hardware_lds_granule = Bytes{1024};
  gpu.has_xnack = false;
});

inline constexpr Gpu rdna3_large = derive(rdna2_3, [](Gpu& gpu) {
  gpu.vgpr_file = TotalVgprs{1536};
  gpu.vgpr_granule = TotalVgprs{24};
});

inline constexpr Gpu rdna4 = derive(rdna3_large, [](Gpu& gpu) {
  gpu.has_dynamic_vgprs = true;
  gpu.nop_wait_states = 128;
});

// It changed after LLVM 23 branched (llvm/llvm-project#222615 and #214513).
inline constexpr Gpu gfx13 = derive(rdna4, [](Gpu& gpu) {
  gpu.has_wave64 = gpu.has_wgp_bit = false;
  gpu.hardware_vgpr_file = TotalVgprs{1024};
  gpu.hardware_vgpr_granule = TotalVgprs{16};
  gpu.hardware_lds = Bytes{98304};
  gpu.addresses_all_lds = true;
});

inline constexpr Gpu gfx125 = derive(rdna4, [](Gpu& gpu) {
  gpu.has_wave64 = gpu.has_wgp_bit = false;
  gpu.has_wgp = false;
  gpu.vgpr_file = TotalVgprs{1024};
  gpu.vgpr_granule = gpu.vgpr_encoding_unit = TotalVgprs{16};
  gpu.bank_vgprs = Vgprs{1024};
  gpu.aligns_vector_tuples = true;
  gpu.addressable_lds = gpu.hardware_lds = Bytes{327680};
  gpu.lds_granule = gpu.hardware_lds_granule = Bytes{2048};
  gpu.has_xnack = gpu.has_sramecc = true;
});

}  // namespace regbudget::detail
