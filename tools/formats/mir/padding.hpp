// Wait states before every instruction of a MIR function.
#pragma once

#include <regbudget/hardware/nop_padding.hpp>

#include "formats/mir/machine_function.hpp"

namespace regbudget::tool::mir {

struct PaddingSize {
  // The instructions that get padding.
  std::uint64_t sites = 0;
  // About the bytes of text that it takes.
  std::uint64_t text = 0;
};

PaddingSize padding_size(const MachineFunction& machine, const Nops& padding);

void pad(MachineFunction& machine, const Nops& padding);

}  // namespace regbudget::tool::mir
