// Ties the block names of a profile to the graphs of a MIR function.
#pragma once

#include <regbudget/analysis/wave_profile.hpp>

#include "formats/mir/ir_module.hpp"
#include "model/listing.hpp"
#include "model/profile.hpp"

namespace regbudget::tool::mir {

// A function's counts on the graph of its source blocks.
struct MappedProfile {
  WaveProfile profile;
  // For each machine block, its source block.
  std::vector<Maybe<BlockId>> sources;
  // For each source block that was measured, its name as it was written.
  std::vector<std::string> names;
};

// Without IR `blocks`, the machine blocks that have a name stand in for them.
MappedProfile map_profile(const FunctionProfile& counts, std::vector<IrBlock> blocks, const Legend& machine,
                          const ControlFlow& flow);

}  // namespace regbudget::tool::mir
