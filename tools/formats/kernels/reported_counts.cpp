#include "formats/kernels/reported_counts.hpp"

#include <map>

namespace regbudget::tool {
namespace {

// The profilers read 5 of the 6 bits of accum_offset, so of more than 128 ArchVGPRs they count 128 as AGPRs.
bool is_split_known(std::uint32_t vgprs, std::uint32_t agprs) { return agprs < 128 || (vgprs > 128 && agprs <= 256); }

}  // namespace

void find_halving(std::span<Kernel> profile) {
  std::map<std::string_view, bool> shown;
  for (const Kernel& kernel : profile) {
    // A halved count has no AGPRs, and a whole one comes in steps of 8.
    if (kernel.agprs.value_or(0) != 0) {
      shown[kernel.target] = false;
    } else if (!kernel.agprs || kernel.vgprs.value_or(0) % 8 != 0) {
      shown.try_emplace(kernel.target, true);
    }
  }
  for (Kernel& kernel : profile) {
    if (const auto found = shown.find(kernel.target); found != shown.end()) kernel.halved = found->second;
  }
}

std::string_view settle_profiler_counts(const Gpu* gpu, Maybe<bool> told_halved, Kernel& kernel) {
  if (gpu == nullptr) {
    if (kernel.halved != false) kernel.vgprs = {};
    return "";
  }
  if (gpu->sgpr_file == Sgprs{}) kernel.sgprs = {};
  // The profilers know these two only as they know older GPUs, whose descriptors count in steps of half the size.
  Maybe<bool> is_halved = false;
  if (gpu->name == "gfx950") is_halved = kernel.halved ? kernel.halved : told_halved;
  if (gpu->name.starts_with("gfx125")) is_halved = told_halved.value_or(true);
  if (is_halved != false) {
    if (is_halved && kernel.vgprs) kernel.total_vgprs = saturate(std::uint64_t{*kernel.vgprs} * 2);
    kernel.vgprs = kernel.agprs = {};
    return is_halved ? "" : "; older profilers halve the VGPRs of gfx950, so give --halved-vgprs yes or no";
  }
  if (gpu->agpr_file == AgprFile::shared && !kernel.agprs) {
    kernel.vgprs = {};
    return "; the profile has no column for AGPRs, so inspect the binary or profile with a newer ROCm";
  }
  if (gpu->agpr_file == AgprFile::shared && kernel.vgprs && !is_split_known(*kernel.vgprs, *kernel.agprs)) {
    kernel.total_vgprs = saturate(std::uint64_t{*kernel.vgprs} + *kernel.agprs);
    kernel.vgprs = kernel.agprs = {};
  }
  if (gpu->agpr_file == AgprFile::none || (gpu->agpr_file == AgprFile::separate && kernel.agprs == kernel.vgprs))
    kernel.agprs = {};
  return "";
}

std::string_view settle_driver_waves(const Gpu* gpu, std::uint32_t told_wave_size, Kernel& kernel) {
  if (gpu == nullptr || !gpu->has_wave32 || !kernel.printed_waves) return "";
  const std::uint32_t printed = *kernel.printed_waves;
  // RADV counts in waves of 32 lanes, and RadeonSI as if every wave had 64.
  const bool is_radv = kernel.driver == Driver::radv;
  if (is_radv && printed > gpu->max_waves.value()) kernel.wave_size = 64U;
  if (is_radv && printed % 2 != 0) kernel.wave_size = 32U;
  const std::uint32_t size = kernel.wave_size.value_or(told_wave_size);
  if (size == 0) {
    kernel.printed_waves = {};
    return "; the driver does not give the wave size, so give --wave-size";
  }
  if (is_radv) kernel.printed_waves = printed / (size / 32);
  if (!is_radv && size == 32) kernel.printed_waves = {};
  return "";
}

}  // namespace regbudget::tool
