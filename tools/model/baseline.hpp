// An earlier `inspect --json`, as far as `check` compares it.
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/kernel.hpp"

namespace regbudget::tool {

struct GuardedFigure {
  std::string_view key;
  std::string_view words;
  bool more_is_better;
};

inline constexpr std::array<GuardedFigure, 5> guarded_figures{{{"waves", "waves", true},
                                                               {"workgroups", "resident workgroups", true},
                                                               {"vgpr_spills", "spilled VGPRs", false},
                                                               {"sgpr_spills", "spilled SGPRs", false},
                                                               {"scratch", "bytes of scratch", false}}};

// In the order of `guarded_figures`.
using Figures = std::array<Figure, guarded_figures.size()>;

// By name and target. A library may hold several kernels under both.
using KernelKey = std::pair<std::string, std::string>;
using Baseline = std::map<KernelKey, std::vector<Figures>>;

}  // namespace regbudget::tool
