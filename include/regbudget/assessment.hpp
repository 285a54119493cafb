// What a finished kernel gets, from its counts and its descriptor.
#pragma once

#include <regbudget/descriptor.hpp>
#include <regbudget/launch.hpp>

namespace regbudget {

/// What a file says of a compiled kernel.
struct FinishedKernel {
  /// The counts of its metadata, and the sizes that it is launched with.
  Launch launch{};
  /// What its descriptor asks for, which can be more.
  Maybe<Allocation> allocation{};
  /// The occupancy that its compiler printed.
  Maybe<Waves> printed_waves{};
  /// The most threads that it was compiled for.
  Maybe<Threads> launch_bound{};
  /// True if the launch size is only the largest that it allows, so that a smaller one may be meant.
  bool size_assumed = false;

  friend constexpr bool operator==(const FinishedKernel&, const FinishedKernel&) = default;
};

/// The verdicts on a finished kernel.
struct Assessment {
  /// The printed occupancy over its workgroup sizes.
  Range<Waves> waves{};
  /// The waves that the counts alone would allow, if padding in the descriptor costs some.
  Maybe<Waves> unpadded_waves{};
  ResourceSet limited_by{};
  Maybe<NextStep> next{};
  /// Absent while the launch size is open.
  Maybe<Residency> resident{};
  /// The waves to hold against a minimum: the printed ones, or the resident ones of the fullest SIMD where the compiler
  /// could not know better, which is with dynamic LDS and for a launch that fails at a size that is known.
  Waves assured_waves{};
  AdviceList advice{};

  friend constexpr bool operator==(const Assessment&, const Assessment&) = default;
};

/// `mode` with the WGP bit of a kernel's descriptor, on a GPU whose descriptors have that bit.
constexpr Mode with_wgp_bit(const Gpu& gpu, Mode mode, bool wgp_bit) {
  if (gpu.has_wgp_bit) mode.cu_mode = !wgp_bit;
  return mode;
}

namespace detail {

// The hardware reads the descriptor, and not the metadata.
constexpr Usage as_allocated(const Target& target, const FinishedKernel& kernel) {
  const Usage& counted = kernel.launch.usage;
  if (const auto& allocation = kernel.allocation) {
    Usage usage = with_total_vgprs(target, counted,
                                   greater(allocation->total_vgprs, total_vgprs(target, counted.vgprs, counted.agprs)));
    usage.sgprs = allocation->sgprs.value_or(usage.sgprs);
    return usage;
  }
  // Remarks do not show the descriptor, but only padding prints less than the counts allow.
  const bool is_padded = kernel.printed_waves && *kernel.printed_waves < occupancy(target, counted).waves.min;
  return is_padded ? with_total_vgprs(target, counted, limits(target, *kernel.printed_waves).total_vgprs) : counted;
}

// A compiler raises the descriptor only to the least count that allows no more than some number of waves.
constexpr bool disagrees_with_metadata(const Target& target, const FinishedKernel& kernel) {
  if (!kernel.allocation) return false;
  const auto field = [&](TotalVgprs count) { return encode_field(count.value(), vgpr_encoding_unit(target)); };
  const u32 asked = field(kernel.allocation->total_vgprs);
  if (asked <= field(total_vgprs(target, kernel.launch.usage.vgprs, kernel.launch.usage.agprs))) return false;
  for (const Waves most : each(Range{Waves{1}, target.max_waves()})) {
    if (asked == field(least_vgprs(target, most))) return false;
  }
  return true;
}

constexpr Maybe<Threads> largest_launch(const Target& target, const Usage& usage) {
  for (u32 size = round_down(lesser(usage.workgroup.max, any_workgroup.max).value(), target.wave_size()); size > 0;
       size -= target.wave_size()) {
    if (residency(target, launched_with(usage, Threads{size})).workgroups != Workgroups{}) return Threads{size};
  }
  return {};
}

constexpr void assess_launch(const Target& target, const FinishedKernel& kernel, const Usage& allocated,
                             Assessment& result) {
  if (allocated.workgroup.max > kernel.launch_bound.value_or(Threads{u32_max})) {
    result.resident = Residency{.limited_by = {Resource::workgroup}};
    result.advice.push_back({.code = AdviceCode::above_launch_bound, .threads = kernel.launch_bound});
  } else {
    result.resident = residency(target, allocated);
    if (result.resident->workgroups == Workgroups{}) add_launch_failure(target, {allocated, true}, result.advice);
  }
  Waves resident = result.resident->waves;
  if (const auto size =
          kernel.size_assumed && resident == Waves{} ? largest_launch(target, allocated) : Maybe<Threads>{}) {
    result.advice.push_back({.code = AdviceCode::largest_launch, .threads = size});
    resident = residency(target, launched_with(allocated, *size)).waves;
  }
  const bool has_dynamic_lds = allocated.dynamic_lds != Bytes{};
  if (has_dynamic_lds || resident == Waves{})
    result.assured_waves = lesser(result.assured_waves, Waves{pools(target).workgroups.per_simd_up(resident.value())});
  if (!has_dynamic_lds || !result.resident->limited_by.contains(Resource::lds)) return;
  if (const Maybe<NextStep> step = next_workgroup(target, allocated))
    result.advice.push_back(advice_for_step(AdviceCode::next_workgroup, target, allocated, *step));
}

}  // namespace detail

/// The occupancy that the compiler printed or would print for `kernel`, what is resident, and what to change.
constexpr Assessment assess(const Target& target, const FinishedKernel& kernel) {
  const Usage allocated = detail::as_allocated(target, kernel);
  // The compiler prints the occupancy of the descriptor's VGPRs and the metadata's SGPRs.
  Usage printed = allocated;
  printed.sgprs = kernel.launch.usage.sgprs;
  const bool disagrees = detail::disagrees_with_metadata(target, kernel);
  Launch launch = kernel.launch;
  if (disagrees) launch.usage = printed;
  const Usage& counted = launch.usage;
  const Waves unpadded = occupancy(target, counted).waves.max;

  Assessment result{.waves = occupancy(target, printed).waves};
  if (result.waves.max < unpadded) result.unpadded_waves = unpadded;
  if (const auto& waves = kernel.printed_waves) result.waves = {detail::lesser(result.waves.min, *waves), *waves};
  result.limited_by = limited_by(target, result.unpadded_waves ? printed : counted);
  if (unpadded == result.waves.max) result.next = next_wave(target, counted);
  result.assured_waves = result.waves.max;

  if (kernel.launch.has_size) detail::assess_launch(target, kernel, allocated, result);
  if (disagrees)
    result.advice.push_back({.code = AdviceCode::metadata_disagrees, .total_vgprs = kernel.allocation->total_vgprs});
  if (result.unpadded_waves)
    result.advice.push_back({.code = AdviceCode::padded, .waves = result.waves.max, .wanted = unpadded});
  if (result.next) detail::add_next_wave(target, launch, *result.next, result.advice);
  if (launch.compute_units) detail::add_grid_advice(target, launch, result.advice);
  return result;
}

}  // namespace regbudget
