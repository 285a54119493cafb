// Real functions for the benchmarks, and the time that llc spends on them.
#pragma once

#include <regbudget/analysis/ir/function.hpp>
#include <vector>

#include "comparison.hpp"

namespace bench {

// A kernel of scripts/make-sweep.
inline constexpr const char* attention_mir =
    REGBUDGET_BINARY_DIR "/corpus/sweep/attention_HEAD128_ROWS2_WAVES1-gfx942.mir";

std::vector<regbudget::Function> read_functions(const char* path);

// `times` copies of `function` in a row, each with values of its own.
regbudget::Function chained(const regbudget::Function& function, std::uint32_t times);

// The wall time that llc reports for the passes whose names match the pattern `passes`. It needs `manual_time`.
Body llc_passes(const std::string& arguments, const std::string& passes);

}  // namespace bench
