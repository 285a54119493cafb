// Profilers and drivers work their figures out by rules of their own, which are wrong for some GPUs.
#pragma once

#include <span>
#include <string_view>

#include "model/kernel.hpp"

namespace regbudget::tool {

// True for the counts that a profiler took from a descriptor.
inline bool has_profiler_counts(const Kernel& kernel) { return kernel.dispatches && !kernel.total_vgprs; }

// Sets `halved` of the kernels of one profile, wherever any row for that GPU shows it.
void find_halving(std::span<Kernel> profile);

// These correct the figures of `kernel`, and take out those that cannot be known. They return what would make its
// waves known, to end a message with, or nothing. `gpu` is null if it is unknown.
std::string_view settle_profiler_counts(const Gpu* gpu, Maybe<bool> told_halved, Kernel& kernel);
std::string_view settle_driver_waves(const Gpu* gpu, std::uint32_t told_wave_size, Kernel& kernel);

}  // namespace regbudget::tool
