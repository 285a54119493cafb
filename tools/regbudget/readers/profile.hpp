// The file of measured wave counts that `plan --profile` takes. docs/plan.md gives its format.
#pragma once

#include <cstdint>
#include <map>
#include <regbudget/analysis/wave_profile.hpp>
#include <string>

#include "readers/mir/machine_function.hpp"

namespace regbudget::tool {

struct FunctionProfile {
  std::uint64_t entry_waves = 0;
  // By the name of the source block, as it was written.
  std::map<std::string, std::uint64_t> waves;
};

// By function name.
std::map<std::string, FunctionProfile> read_profile(std::string_view text);

// A function's counts on the graph of its source blocks.
struct MappedProfile {
  WaveProfile profile;
  // For each machine block, its source block.
  std::vector<Maybe<BlockId>> sources;
  // For each source block that was measured, its name as it was written.
  std::vector<std::string> names;
};

// Without IR `blocks`, the machine blocks that have a name stand in for them.
MappedProfile map_profile(const FunctionProfile& counts, std::vector<mir::IrBlock> blocks, const mir::Sources& machine,
                          const ControlFlow& flow);

}  // namespace regbudget::tool
