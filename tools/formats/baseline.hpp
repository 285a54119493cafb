// The output of `inspect --json`, read back. Users store these, so format 1 must always open.
#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "model/collection.hpp"
#include "support/input_file.hpp"

namespace regbudget::tool {

// A kernel's key `stated` has what its file says and the other keys do not show: those are worked out under the flags
// of one run. With it the reader gives the kernel that the file's own reader gave, so any flags get the same verdict.
using StoredFigure = std::pair<std::string_view, MaybeNumber Kernel::*>;

inline constexpr auto stated_figures = std::to_array<StoredFigure>({{"vgprs", &Kernel::vgprs},
                                                                    {"dynamic_lds", &Kernel::dynamic_lds},
                                                                    {"max_workgroup", &Kernel::max_workgroup},
                                                                    {"required_workgroup", &Kernel::required_workgroup},
                                                                    {"printed_waves", &Kernel::printed_waves}});

// What the code showed, where it was read. No flag changes these.
inline constexpr auto code_figures =
    std::to_array<StoredFigure>({{"callee_vgpr_spills", &Kernel::callee_vgpr_spills},
                                 {"callee_sgpr_spills", &Kernel::callee_sgpr_spills},
                                 {"loop_spills", &Kernel::loop_spills},
                                 {"uses_undeclared_lds", &Kernel::uses_undeclared_lds}});

// These are shown as they are, unless `stated.counts` has them together with the target.
inline constexpr auto shown_counts = std::to_array<StoredFigure>({{"total_vgprs", &Kernel::total_vgprs},
                                                                  {"agprs", &Kernel::agprs},
                                                                  {"sgprs", &Kernel::sgprs},
                                                                  {"lds", &Kernel::lds},
                                                                  {"wave_size", &Kernel::wave_size}});

// By `Driver`.
inline constexpr std::array<std::string_view, 3> driver_names{"", "radv", "radeonsi"};

bool is_baseline(const InputFile& file);

Collection read_baseline(std::string_view text);

}  // namespace regbudget::tool
