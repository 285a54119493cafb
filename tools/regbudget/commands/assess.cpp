#include "commands/assess.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "arguments.hpp"
#include "readers/text.hpp"
#include "render/words.hpp"

namespace regbudget::tool {
namespace {

// Kernels come in long runs on one target, and making a target builds its tables.
class TargetCache {
 public:
  const Result<Target>& find(const Kernel& kernel, const KernelOptions& options) {
    const std::string_view gpu = before_any(kernel.target, ":+");
    // The compiler assumes WGP mode on gfx13, although the descriptor's bit is 0.
    Mode mode = options.mode({.rules = kernel.rules.value_or(Mode{}.rules)});
    if (kernel.wave_size) mode.wave_size = *kernel.wave_size;
    if (kernel.wgp_mode && !gpu.starts_with("gfx13")) mode.cu_mode = !*kernel.wgp_mode;
    if (gpu != gpu_ || mode != mode_) target_ = find_target(gpu_ = gpu, mode_ = mode);
    return target_;
  }

 private:
  std::string gpu_;
  Mode mode_;
  Result<Target> target_ = Error{};
};

Figure footprint(const Kernel& kernel, const Result<Target>& target) {
  if (!kernel.vgprs) return kernel.total_vgprs;
  if (target) return total_vgprs(*target, Vgprs{*kernel.vgprs}, Agprs{kernel.agprs.value_or(0)}).value();
  return kernel.agprs.value_or(0) == 0 ? kernel.vgprs : Figure{};
}

// The usage that the hardware sees, which is the descriptor's.
Usage as_allocated(const Target& target, const Kernel& kernel, const Usage& counted) {
  const Maybe<Allocation> allocation = kernel.fields ? decode_descriptor(target, *kernel.fields) : kernel.allocation;
  if (allocation) {
    Usage usage = with_total_vgprs(
        target, counted, std::max(allocation->total_vgprs, total_vgprs(target, counted.vgprs, counted.agprs)));
    usage.sgprs = allocation->sgprs.value_or(usage.sgprs);
    return usage;
  }
  // Remarks do not show the descriptor, but only padding prints less than the counts allow.
  const Waves printed{kernel.printed_waves.value_or(UINT32_MAX)};
  return printed < occupancy(target, counted).waves.min
             ? with_total_vgprs(target, counted, limits(target, printed).total_vgprs)
             : counted;
}

void add_occupancy(const Target& target, Range<Threads> sizes, Assessment& row) {
  const Kernel& kernel = *row.kernel;
  const Usage counted = with_total_vgprs(target,
                                         {.sgprs = Sgprs{*kernel.sgprs},
                                          .lds = Bytes{*kernel.lds},
                                          .dynamic_lds = Bytes{row.dynamic_lds.value_or(0)},
                                          .workgroup = sizes},
                                         TotalVgprs{*row.total_vgprs});
  const Usage allocated = as_allocated(target, kernel, counted);
  // The compiler prints the occupancy of the descriptor's VGPRs and the metadata's SGPRs.
  Usage printed = allocated;
  printed.sgprs = counted.sgprs;
  Range<Waves> waves = occupancy(target, printed).waves;
  if (row.waves) waves = {std::min(waves.min, row.waves->max), row.waves->max};
  row.waves = waves;
  const Waves unpadded = occupancy(target, counted).waves.max;
  if (occupancy(target, printed).waves.max < unpadded) row.unpadded_waves = unpadded;
  row.limited_by = limited_by(target, row.unpadded_waves ? printed : counted);
  if (unpadded == waves.max) row.next = next_wave(target, counted);
  if (!row.workgroup) return;
  // A launch above the kernel's own bound is refused.
  row.resident = *row.workgroup > kernel.max_workgroup.value_or(UINT32_MAX) ? Residency{{}, {}, {Resource::workgroup}}
                                                                            : residency(target, allocated);
  row.lds_for_next_workgroup = next_workgroup(target, allocated).value_or({}).lds;
  row.resident_per_simd = Waves{detail::pools(target).workgroups.per_simd_up(row.resident->waves.value())};
}

// Remarks name no GPU, so a log for another one shows only in its figures.
void require_possible(const Kernel& kernel, const Target& target) {
  if (kernel.printed_waves && (validate(target, Waves{*kernel.printed_waves}) ||
                               validate(target, Usage{.agprs = Agprs{kernel.agprs.value_or(0)}}))) {
    refuse("the remarks of {} cannot be for {}: they have more waves or AGPRs than it does", kernel_words(kernel.name),
           target.name());
  }
}

Assessment assess(const Kernel& kernel, const Result<Target>& target, const KernelOptions& options) {
  Assessment row;
  row.kernel = &kernel;
  row.total_vgprs = footprint(kernel, target);
  row.dynamic_lds = options.dynamic_lds ? options.dynamic_lds->value() : kernel.dynamic_lds;
  Maybe<Range<Threads>> sizes = options.workgroup;
  if (!sizes && kernel.required_workgroup.value_or(0) != 0) sizes = exactly(Threads{*kernel.required_workgroup});
  if (!sizes && kernel.max_workgroup.value_or(0) != 0) {
    sizes = Range<Threads>{Threads{1}, Threads{*kernel.max_workgroup}};
    row.workgroup_assumed = true;
  }
  if (sizes) row.workgroup = sizes->max.value();
  if (kernel.printed_waves) row.waves = exactly(Waves{*kernel.printed_waves});
  if (target && row.total_vgprs && kernel.sgprs && kernel.lds)
    add_occupancy(*target, sizes.value_or(any_workgroup), row);
  return row;
}

std::vector<std::string> parts_of(std::string_view id) {
  std::string folded{detail::bare_name(id)};
  std::ranges::transform(folded, folded.begin(), detail::lower_case);
  std::vector<std::string> parts;
  for (std::string_view rest = folded; !rest.empty();) parts.emplace_back(detail::take_until(rest, ':'));
  // A name that the table lacks can still pick kernels.
  if (!parts.empty() && (!parts.front().starts_with("gfx") || find_target(parts.front())))
    parts.front() = choose_target(id, {}).name();
  return parts;
}

}  // namespace

KernelSet::KernelSet(const KernelOptions& options) : options_(&options), target_parts_(parts_of(options.target)) {
  if (options.workgroup) require_valid(validate(gfx900, Usage{.workgroup = *options.workgroup}));
  collection_ = collect_kernels(options.paths);
  for (const std::string& error : errors()) report_error(error);
  TargetCache targets;
  rows.reserve(collection_.kernels.size());
  for (Kernel& kernel : collection_.kernels) {
    if (kernel.target.empty() && !target_parts_.empty()) {
      require_possible(kernel, choose_target(options.target, options.mode()));
      kernel.target = fmt::format("{}", fmt::join(target_parts_, ":"));
    }
    if (selects(kernel.name, kernel.target)) rows.push_back(assess(kernel, targets.find(kernel, options), options));
  }
  if (rows.empty() && errors().empty()) {
    if (!options.target.empty()) choose_target(options.target, {});
    refuse("none of the {} found matches the filters", counted(collection_.kernels.size(), "kernel"));
  }
}

bool KernelSet::selects(std::string_view name, std::string_view target) const {
  if (!target_parts_.empty() && before_any(target, ":+") != target_parts_.front()) return false;
  if (!std::ranges::all_of(target_parts_, [&](const std::string& part) { return contains(target, part); }))
    return false;
  return contains(name, options_->name) || contains(demangled(name), options_->name);
}

}  // namespace regbudget::tool
