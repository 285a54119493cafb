// The register fields of a kernel descriptor, both ways.
#pragma once

#include <cstdint>
#include <regbudget/base/maybe.hpp>
#include <regbudget/base/result.hpp>
#include <regbudget/hardware/usage.hpp>

namespace regbudget {

/// The special registers that a kernel's code uses. XNACK comes from the target.
struct SpecialSgprs {
  bool vcc = false;           ///< It uses VCC.
  bool flat_scratch = false;  ///< It uses FLAT_SCRATCH.

  friend constexpr bool operator==(const SpecialSgprs&, const SpecialSgprs&) = default;
};

namespace detail {

inline constexpr SpecialSgprs every_special_sgpr{.vcc = true, .flat_scratch = true};

constexpr bool has_flat_scratch_sgprs(const Gpu& gpu) { return gpu.reserved_sgprs > Sgprs{2}; }

// The pairs sit at fixed places (VCC, XNACK, flat scratch), so the furthest one in use decides.
constexpr Sgprs special_sgprs(const Target& target, SpecialSgprs used) {
  const Gpu& gpu = target.gpu();
  Sgprs special{used.vcc ? 2 : 0};
  if (gpu.sgpr_file == Sgprs{}) return special;
  if (gpu.has_xnack && target.mode().xnack != Feature::off) special = Sgprs{4};
  if (used.flat_scratch || gpu.has_architected_flat_scratch) special = greater(gpu.reserved_sgprs, Sgprs{4});
  return special;
}

}  // namespace detail

/// A finished kernel's SGPR count, from the `sgprs` that its code names.
constexpr Sgprs with_special_sgprs(const Target& target, Sgprs sgprs, SpecialSgprs used = {}) {
  const Gpu& gpu = target.gpu();
  if (gpu.has_fixed_sgprs) return detail::greater(sgprs, gpu.allocatable_sgprs);
  return sgprs + detail::special_sgprs(target, used);
}

/// The encoded counts, each shifted down to bit 0.
struct DescriptorFields {
  /// COMPUTE_PGM_RSRC1, bits 0 to 5.
  std::uint32_t vgpr_field = 0;
  /// COMPUTE_PGM_RSRC1, bits 6 to 9; 0 from gfx10 on.
  std::uint32_t sgpr_field = 0;
  /// COMPUTE_PGM_RSRC3, bits 0 to 5; 0 without a shared file.
  std::uint32_t accum_field = 0;

  friend constexpr bool operator==(const DescriptorFields&, const DescriptorFields&) = default;
};

/// What a descriptor asks for, in whole encoding units. The hardware then rounds up to its granules.
struct Allocation {
  /// The footprint of both vector banks.
  TotalVgprs total_vgprs{};
  /// With the special SGPRs. Absent from gfx10 on, where every wave gets the same.
  Maybe<Sgprs> sgprs{};
  /// Only on a shared file.
  Maybe<Vgprs> accum_offset{};

  friend constexpr bool operator==(const Allocation&, const Allocation&) = default;
};

namespace detail {

inline constexpr u32 sgpr_encoding_unit = 8;

constexpr u32 vgpr_encoding_unit(const Target& target) {
  return target.gpu().vgpr_encoding_unit.value() / (target.gpu().has_wave32 && target.wave_size() == 64 ? 2 : 1);
}

constexpr u32 encode_field(u32 count, u32 unit) { return divide_up(greater(count, 1U), unit) - 1; }
constexpr u64 decode_field(u32 field, u32 unit) { return (u64{field} + 1) * unit; }

}  // namespace detail

/// The fields for `usage`. Fails if a count is more than a wave can address.
constexpr Result<DescriptorFields> encode_descriptor(const Target& target, const Usage& usage) {
  if (const auto error = validate(target, usage)) return *error;
  if (!detail::vectors_addressable(target, usage)) {
    return Error{.code = ErrorCode::too_many_registers,
                 .subject = "total_vgprs",
                 .value = total_vgprs(target, usage.vgprs, usage.agprs).value()};
  }
  const Gpu& gpu = target.gpu();
  if (usage.sgprs > gpu.allocatable_sgprs)
    return Error{.code = ErrorCode::too_many_registers, .subject = "sgprs", .value = usage.sgprs.value()};
  DescriptorFields fields;
  fields.vgpr_field =
      detail::encode_field(total_vgprs(target, usage.vgprs, usage.agprs).value(), detail::vgpr_encoding_unit(target));
  if (gpu.sgpr_file != Sgprs{})
    fields.sgpr_field = detail::encode_field(usage.sgprs.value(), detail::sgpr_encoding_unit);
  if (gpu.agpr_file == AgprFile::shared)
    fields.accum_field = detail::encode_field(usage.vgprs.value(), detail::accum_alignment);
  return fields;
}

/// The counts that `fields` stand for.
constexpr Allocation decode_descriptor(const Target& target, const DescriptorFields& fields) {
  Allocation allocation{TotalVgprs{detail::decode_field(fields.vgpr_field, detail::vgpr_encoding_unit(target))}};
  if (target.gpu().sgpr_file != Sgprs{})
    allocation.sgprs = Sgprs{detail::decode_field(fields.sgpr_field, detail::sgpr_encoding_unit)};
  if (target.gpu().agpr_file == AgprFile::shared) {
    allocation.accum_offset = Vgprs{detail::decode_field(fields.accum_field, detail::accum_alignment)};
  }
  return allocation;
}

}  // namespace regbudget
