// What a finished kernel gets, from its counts and its descriptor.
#pragma once

#include <regbudget/advice/launch_advice.hpp>
#include <regbudget/hardware/descriptor.hpp>
#include <regbudget/rules/pressure.hpp>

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
  /// The registers that it spills. 0 also stands for a count that is unknown.
  Vgprs vgpr_spills{};
  /// As `vgpr_spills`.
  Sgprs sgpr_spills{};
  /// How its author would spell a remedy.
  Dialect dialect = Dialect::attributes;
  /// One more than the highest register of each bank that its code names, where the code has been read.
  Maybe<Pressure> named{};
  /// True if its code uses LDS, it declares none, and the size that its launch adds is not known.
  bool has_unknown_lds = false;

  friend constexpr bool operator==(const FinishedKernel&, const FinishedKernel&) = default;
};

/// The verdicts on a finished kernel.
struct Assessment {
  /// The printed occupancy over its workgroup sizes.
  Range<Waves> waves{};
  /// The waves that the counts alone would allow, if padding in the descriptor costs some.
  Maybe<Waves> unpadded_waves{};
  /// What holds the printed occupancy where it is.
  ResourceSet limited_by{};
  /// The saving that raises the printed occupancy.
  Maybe<NextStep> next{};
  /// Absent while the launch size is open.
  Maybe<Residency> resident{};
  /// The waves to hold against a minimum: the resident ones of the fullest SIMD, at the launch size if that is known,
  /// and otherwise at the best size that the kernel allows.
  Waves assured_waves{};
  /// What should change, the most useful first.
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

// What a descriptor holds for `count`.
constexpr TotalVgprs encoded_vgprs(const Target& target, TotalVgprs count) {
  const u32 unit = vgpr_encoding_unit(target);
  return TotalVgprs{decode_field(encode_field(count.value(), unit), unit)};
}

// The AGPRs start at accum_offset, however few ArchVGPRs there are.
constexpr TotalVgprs reached_vgprs(const Target& target, const Allocation& given, const Pressure& named) {
  const Vgprs first_agpr = named.agprs != Agprs{} ? given.accum_offset.value_or({}) : Vgprs{};
  return total_vgprs(target, greater(named.vgprs, first_agpr), named.agprs);
}

// A compiler raises the descriptor only to the least count that allows no more than some number of waves.
constexpr bool disagrees_with_metadata(const Target& target, const FinishedKernel& kernel) {
  if (!kernel.allocation) return false;
  const TotalVgprs stated = total_vgprs(target, kernel.launch.usage.vgprs, kernel.launch.usage.agprs);
  const TotalVgprs asked = encoded_vgprs(target, kernel.allocation->total_vgprs);
  if (asked <= encoded_vgprs(target, stated)) return false;
  // Registers that the code uses are no padding.
  if (kernel.named && reached_vgprs(target, *kernel.allocation, *kernel.named) > stated) return true;
  for (const Waves most : each(Range{Waves{1}, target.max_waves()})) {
    if (asked == encoded_vgprs(target, least_vgprs(target, most))) return false;
  }
  return true;
}

constexpr bool is_above_bound(const FinishedKernel& kernel) {
  return kernel.launch.has_size && kernel.launch.usage.workgroup.max > kernel.launch_bound.value_or(Threads{u32_max});
}

}  // namespace detail

/// The vector registers to report for `kernel`: the metadata's count, or the descriptor's where the metadata
/// understates it. A compiler's rounding and padding are no understatement.
constexpr TotalVgprs allocated_vgprs(const Target& target, const FinishedKernel& kernel) {
  if (detail::disagrees_with_metadata(target, kernel)) return kernel.allocation->total_vgprs;
  return total_vgprs(target, kernel.launch.usage.vgprs, kernel.launch.usage.agprs);
}

/// The launch that the advice on `kernel` is for.
constexpr Launch launch_to_advise(const FinishedKernel& kernel) {
  Launch launch = kernel.launch;
  if (kernel.size_assumed) launch.has_size = launch_at_bound(launch.usage).has_size;
  return launch;
}

namespace detail {

constexpr Advice spill_advice(const Target& target, const FinishedKernel& kernel) {
  Usage usage = kernel.launch.usage;
  usage.workgroup = {Threads{1}, kernel.launch_bound.value_or(usage.workgroup.max)};
  const TotalVgprs now = total_vgprs(target, usage.vgprs, usage.agprs);
  // Without a bound on record, the kernel is taken to have one that allows its count.
  if (!kernel.launch.has_size && residency(target, usage).workgroups == Workgroups{})
    usage.workgroup.max = largest_launch(target, usage).value_or(Threads{1});
  return with_more_registers(target, usage, now, now + TotalVgprs{kernel.vgpr_spills.value()},
                             {.code = AdviceCode::spilled,
                              .spills = kernel.vgpr_spills == Vgprs{} ? Maybe<Vgprs>{} : kernel.vgpr_spills,
                              .dialect = kernel.dialect});
}

// What the code of a kernel shows, where it has been read.
struct CodeEvidence {
  Maybe<TotalVgprs> live{};
  bool spills = false;
};

// `counted` is the kernel as a saving would change it, and `allocated` as the hardware sees it.
constexpr void add_remedies(const Target& target, const FinishedKernel& kernel, const Launch& counted,
                            const Usage& allocated, const CodeEvidence& code, Assessment& result) {
  AdviceList& list = result.advice;
  if (code.spills || kernel.vgpr_spills != Vgprs{}) {
    list.push_back(spill_advice(target, kernel));
    return;
  }
  if (kernel.sgpr_spills != Sgprs{})
    list.push_back({.code = AdviceCode::spills_to_lanes, .saving = Saving{.sgprs = kernel.sgpr_spills}});
  Circumstances known{.dialect = kernel.dialect, .live = code.live, .spilled_sgprs = kernel.sgpr_spills};
  if (result.unpadded_waves) {
    known.most_waves = result.waves.max;
    if (resident_waves(target, counted) > resident_waves(target, {allocated, counted.has_size})) {
      list.push_back({.code = AdviceCode::padded, .waves = result.waves.max, .wanted = result.unpadded_waves});
      return;
    }
  }
  add_step(AdviceCode::next_wave, target, counted, known, list);
}

constexpr Assessment assess(const Target& target, const FinishedKernel& kernel, const CodeEvidence& code) {
  const Usage allocated = as_allocated(target, kernel);
  // The compiler prints the occupancy of the descriptor, but before LLVM 23 that of the metadata's SGPRs.
  Usage printed = allocated;
  if (is_before_llvm23(target.mode().rules)) printed.sgprs = kernel.launch.usage.sgprs;
  const bool disagrees = disagrees_with_metadata(target, kernel);
  Launch counted = launch_to_advise(kernel);
  if (disagrees) counted.usage = printed;
  const Waves unpadded = occupancy(target, counted.usage).waves.max;

  Assessment result{.waves = occupancy(target, printed).waves};
  if (result.waves.max < unpadded) result.unpadded_waves = unpadded;
  if (const auto& waves = kernel.printed_waves) result.waves = {lesser(result.waves.min, *waves), *waves};
  result.limited_by = limited_by(target, result.unpadded_waves ? printed : counted.usage);
  if (unpadded == result.waves.max) result.next = next_wave(target, counted.usage);

  if (disagrees)
    result.advice.push_back({.code = AdviceCode::metadata_disagrees, .total_vgprs = kernel.allocation->total_vgprs});
  if (is_above_bound(kernel)) {
    result.resident = Residency{.limited_by = {Resource::workgroup}};
    result.advice.push_back({.code = AdviceCode::above_launch_bound, .threads = kernel.launch_bound});
    return result;
  }
  const bool has_size = kernel.launch.has_size;
  if (has_size) result.resident = residency(target, allocated);
  result.assured_waves = per_simd(target, resident_waves(target, {allocated, has_size && !kernel.size_assumed}));
  if (result.assured_waves == Waves{} || (has_size && result.resident->workgroups == Workgroups{})) {
    add_launch_failure(target, {allocated, has_size}, result.advice);
  } else {
    if (kernel.has_unknown_lds) result.advice.push_back({.code = AdviceCode::dynamic_lds_unknown});
    add_remedies(target, kernel, counted, allocated, code, result);
    if (counted.compute_units) add_grid_advice(target, kernel.launch, result.advice);
  }
  return result;
}

}  // namespace detail

/// The occupancy that the compiler printed or would print for `kernel`, what is resident, and what to change.
constexpr Assessment assess(const Target& target, const FinishedKernel& kernel) {
  return detail::assess(target, kernel, {});
}

}  // namespace regbudget
