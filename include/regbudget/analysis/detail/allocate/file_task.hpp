#pragma once

#include <regbudget/analysis/detail/allocate/lowered.hpp>
#include <regbudget/analysis/detail/assign/banks.hpp>

namespace regbudget::detail {

// All that the allocation of one file starts from.
struct FileTask {
  const Target* target;
  const AllocateOptions* options;
  const LoweredFunction* lowered;
  // Along the edges of this file.
  const Liveness* liveness;
  Banks banks;
  // The VGPRs that must be set aside for spilled SGPRs.
  u32 lane_vgprs = 0;

  [[nodiscard]] const Function& function() const { return liveness->function(); }
  [[nodiscard]] const LoweredInstruction& operator[](InstructionId id) const { return lowered->instructions[id.index]; }
  [[nodiscard]] ProgPoint reads(InstructionId id) const { return read_point(function().instruction(id).block, id); }
  [[nodiscard]] double weight(InstructionId id) const {
    return lowered->blocks[function().instruction(id).block.index].weight;
  }
};

}  // namespace regbudget::detail
