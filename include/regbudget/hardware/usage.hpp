// What a finished kernel takes, and how its two vector banks add up.
#pragma once

#include <regbudget/base/maybe.hpp>
#include <regbudget/base/result.hpp>
#include <regbudget/detail/bits.hpp>
#include <regbudget/hardware/count.hpp>
#include <regbudget/hardware/target.hpp>

namespace regbudget {

/// Every legal workgroup size, which is what the compiler assumes without launch bounds.
inline constexpr Range<Threads> any_workgroup{Threads{1}, Threads{detail::largest_workgroup}};

/// The resources of a finished kernel. A count may exceed what the GPU has.
struct Usage {
  /// One more than its highest ArchVGPR.
  Vgprs vgprs{};
  /// One more than its highest AGPR.
  Agprs agprs{};
  /// With the special SGPRs, as the compiler prints it.
  Sgprs sgprs{};
  /// Static LDS of a workgroup.
  Bytes lds{};
  /// LDS added at launch. The compiler cannot see it, so only residency counts it.
  Bytes dynamic_lds{};
  /// The sizes that it may be launched with. Residency is for the largest.
  Range<Threads> workgroup = any_workgroup;

  friend constexpr bool operator==(const Usage&, const Usage&) = default;
};

namespace detail {

inline constexpr u32 accum_alignment = 4;

constexpr TotalVgprs footprint(u32 stacked_agpr_mask, Vgprs vgprs, Agprs agprs) {
  const u32 stacked = agprs.value() & stacked_agpr_mask;
  const u64 first_file = align_unless_zero(vgprs.value(), accum_alignment, stacked) + stacked;
  return TotalVgprs{greater<u64>(first_file, agprs.value())};
}

constexpr bool is_workgroup_range(Range<Threads> sizes) {
  return any_workgroup.min <= sizes.min && sizes.min <= sizes.max && sizes.max <= any_workgroup.max;
}

}  // namespace detail

/// On a shared file, the register at which the AGPRs begin.
constexpr Vgprs accum_offset(Vgprs vgprs) {
  return Vgprs{detail::round_up(detail::greater(vgprs.value(), 1U), detail::accum_alignment)};
}

/// The footprint: on a shared file the AGPRs follow the ArchVGPRs rounded up to 4, elsewhere the larger bank counts.
constexpr TotalVgprs total_vgprs(const Target& target, Vgprs vgprs, Agprs agprs) {
  return detail::footprint(detail::pools(target).stacked_agpr_mask, vgprs, agprs);
}

namespace detail {

// A kernel's count if it needs every special SGPR.
constexpr Sgprs with_reserved_sgprs(const Target& target, Sgprs sgprs) {
  const Gpu& gpu = target.gpu();
  return greater(sgprs + gpu.reserved_sgprs, gpu.has_fixed_sgprs ? gpu.allocatable_sgprs : Sgprs{});
}

// accum_offset cannot be 0, so on a shared file AGPRs bring an ArchVGPR with them.
constexpr Vgprs beside_agprs(AgprFile file, Vgprs vgprs, Agprs agprs) {
  return file == AgprFile::shared && agprs != Agprs{} ? greater(vgprs, Vgprs{1}) : vgprs;
}

constexpr bool vectors_addressable(const Target& target, const Usage& usage) {
  return total_vgprs(target, usage.vgprs, usage.agprs) <= target.addressable_vgprs() &&
         greater(usage.vgprs.value(), usage.agprs.value()) <= target.gpu().bank_vgprs.value();
}

}  // namespace detail

/// `usage` with the footprint `total`, for a caller who knows only that. The ArchVGPRs fill first.
constexpr Usage with_total_vgprs(const Target& target, Usage usage, TotalVgprs total) {
  usage.vgprs = Vgprs{total.value()};
  if (target.gpu().agpr_file == AgprFile::shared) usage.vgprs = detail::lesser(usage.vgprs, target.gpu().bank_vgprs);
  usage.agprs = Agprs{total.value() - usage.vgprs.value()};
  return usage;
}

/// An error if `usage` makes no sense on `target`: AGPRs where there are none, or illegal workgroup sizes.
/// Being too big is no error. The rules answer for any usage, holding the sizes within the legal ones.
[[nodiscard]] constexpr Maybe<Error> validate(const Target& target, const Usage& usage) {
  if (usage.agprs != Agprs{} && target.gpu().agpr_file == AgprFile::none) {
    return Error{.code = ErrorCode::unsupported_agprs, .subject = target.name(), .value = usage.agprs.value()};
  }
  if (!detail::is_workgroup_range(usage.workgroup)) {
    const Threads wrong = usage.workgroup.max > any_workgroup.max ? usage.workgroup.max : usage.workgroup.min;
    return Error{.code = ErrorCode::bad_workgroup, .subject = "workgroup", .value = wrong.value()};
  }
  return {};
}

/// An error unless `waves` is from 1 to the target's slots. The rules hold any other count within those.
[[nodiscard]] constexpr Maybe<Error> validate(const Target& target, Waves waves) {
  if (waves == Waves{} || waves > target.max_waves())
    return Error{.code = ErrorCode::bad_waves, .subject = target.name(), .value = waves.value()};
  return {};
}

}  // namespace regbudget
